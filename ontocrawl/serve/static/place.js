// Keeps the user's place, which is the scroll position, the focus and what is unfolded, while a view is drawn anew.

const main = document.querySelector("main");
let pressed = Promise.resolve();

/** What makes an element the same one in another drawing of its view. */
const keyOf = (element) => element.dataset.key ?? element.getAttribute("href");
const withKey = (key) => [...main.querySelectorAll("[data-key], [href]")].find((each) => keyOf(each) === key);

export function currentPlace() {
  const focused = document.activeElement;
  const folds = [...main.querySelectorAll("details[data-key]")].map((each) => [keyOf(each), each.open]);
  return { top: scrollY, focus: main.contains(focused) && keyOf(focused), open: folds };
}

export function restorePlace({ top, focus, open }) {
  const wasOpen = new Map(open);
  for (const each of main.querySelectorAll("details[data-key]")) each.open = wasOpen.get(keyOf(each)) ?? each.open;
  if (focus) (withKey(focus) ?? main).focus({ preventScroll: true });
  scrollTo(0, top);
}

/** A part of a view that outlasts its drawings, such as a box that is being typed in. It must be a child of main. */
export function kept(key, make) {
  const element = main.querySelector(`:scope > [data-kept="${key}"]`) ?? make();
  element.dataset.kept = key;
  return element;
}

/** Children that stay are not moved, which would take the focus from them. */
export function replaceContent(parent, content) {
  const children = [content].flat(Infinity).filter(Boolean);
  for (const old of [...parent.childNodes]) if (!children.includes(old)) old.remove();
  children.forEach((child, at) => parent.childNodes[at] === child || parent.insertBefore(child, parent.childNodes[at]));
}

/** True while drawing anew would close a menu or drop a selection. */
export function isBeingUsed() {
  const isChoosing = CSS.supports("selector(:open)") && main.querySelector("select:open");
  return Boolean(isChoosing) || (getSelection().type === "Range" && main.contains(getSelection().anchorNode));
}

/** A click is lost if its element is replaced while the button is down. */
export const pointerReleased = () => pressed;

addEventListener("pointerdown", () => {
  pressed = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve, 50), { once: true });
    setTimeout(resolve, 600);
  });
});
