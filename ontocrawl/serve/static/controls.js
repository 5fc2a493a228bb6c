// The controls of a list: search, filters and paging. What they choose is kept in the address, and only there.

import { address, h, route } from "./parts.js";
import { kept } from "./place.js";
import { state, view } from "./store.js";
import { count } from "./wording.js";

const TYPING_MS = 200;

/** The address as it is now, with some choices changed. A new choice starts at the first page. */
function changed(choices) {
  const { path, parameters } = address();
  return route(path, { ...parameters, page: null, ...choices });
}

/** Its target is worked out again when it is clicked, since a search may have been typed in the meantime. */
export function choiceLink(description, key, choices, attributes, ...content) {
  const onclick = (event) => (event.currentTarget.href = changed(choices));
  return h(description, { href: changed(choices), "data-key": key, onclick, ...attributes }, content);
}

/** A row of alternatives, each a label and a value of the parameter. */
export function toggle(name, chosen, ...options) {
  const option = ([label, value]) =>
    choiceLink("a.chip", `${name} ${value}`, { [name]: value }, { "aria-current": value === chosen && "true" }, label);
  return h("div.switch", options.map(option));
}

/** `options` are values, each with how many things have it and perhaps a label. `any` is the label of no choice. */
export function menu(name, title, any, options, chosen = address().parameters[name]) {
  const missing = chosen && !options.some(([value]) => value === chosen) ? [[chosen, 0]] : [];
  const option = ([value, number, label = value]) =>
    h("option", { value, selected: value === chosen }, label, number != null && ` (${count(number)})`);
  const onchange = ({ target }) => (location.hash = changed({ [name]: target.value }));
  return h(
    "select",
    { "aria-label": title, "data-key": name, class: any && chosen && "chosen", onchange },
    any && h("option", { value: "" }, any),
    [...missing, ...options].map(option),
  );
}

/** It searches as the user types. */
export function searchBox(kind, placeholder) {
  const box = kept(`search-${kind}`, () => {
    let timer;
    const oninput = ({ target }) => {
      history.replaceState(history.state, "", changed({ search: target.value.trim() }));
      clearTimeout(timer);
      timer = setTimeout(() => target.isConnected && dispatchEvent(new Event("typed")), TYPING_MS);
    };
    const onfocus = () => state.live || view("index", { kind }).catch(() => {}); // A search would say what is wrong.
    const wait = h("small", "The first search of a large store builds its index, which can take some minutes.");
    return h(
      "div.search",
      h("input", { type: "search", "aria-label": `Search ${kind}s`, "data-key": "search", oninput, onfocus }),
      wait,
    );
  });
  const input = box.firstChild;
  const { search = "" } = address().parameters;
  if (input.value.trim() !== search) input.value = search;
  input.placeholder = placeholder;
  return box;
}

export function pager({ page, size, total }) {
  const last = Math.ceil(total / size);
  if (last < 2) return null;
  const step = (label, to) =>
    to < 1 || to > last || to === page
      ? h("a.button", { "data-key": label, tabindex: -1, "aria-disabled": "true" }, label)
      : choiceLink("a.button", label, { page: to }, {}, label);
  const range = `${count((page - 1) * size + 1)} to ${count(Math.min(total, page * size))} of ${count(total)}`;
  const steps = [step("First", 1), step("Previous", page - 1), step("Next", page + 1), step("Last", last)];
  return h("nav.pager", { "aria-label": "Pages of the list" }, h("span", range), steps);
}
