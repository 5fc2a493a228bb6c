// What the views are made of. Strings only ever become text nodes, so nothing from the web is read as markup.

import { isNumber, prefixed, queryString } from "./store.js";

const SVG = new Set(["svg", "g", "path", "line", "rect", "circle", "text", "title"]);
const unfolded = new Set(); // The keys of the lists that the user has asked to see in full.

/** An element from "tag.class.class", optional attributes and children. A function under "onclick" listens. */
export function h(description, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity))
    if (child != null && child !== false && child !== "") element.append(child);
  return element;
}

export function route(view, parameters = {}) {
  const search = queryString(parameters);
  return `#/${view}${search.size ? `?${search}` : ""}`;
}

/** What `route` made the page's address from. */
export function address() {
  const [, path, search] = location.hash.match(/^(?:#\/)?([^?]*)\??(.*)/s);
  return { path, parameters: Object.fromEntries(new URLSearchParams(search)) };
}

/** Crawled text, kept from reordering what stands around it. */
export const text = (value) => h("bdi", value ?? "");

/** A link to the page that describes an IRI. */
export function thing(value, label) {
  return h(
    "a.thing",
    { href: route("describe", { iri: value }), title: value },
    text(label ?? prefixed(value) ?? value),
  );
}

/** A link out to the web, for http and https only. */
export function visit(url, label = "↗") {
  if (!/^https?:\/\//i.test(url) || prefixed(url)) return null;
  return h("a.visit", { href: url, target: "_blank", rel: "noopener noreferrer", title: `Open ${url}` }, label);
}

/** An RDF term as SPARQL's JSON gives it. `names` are those of IRIs. */
export function term(value, names) {
  if (!value) return null;
  if (value.type === "uri")
    return [thing(value.value, prefixed(value.value) ?? names[value.value]), visit(value.value)];
  if (value.type === "triple") return ["<< ", value.value.map((part) => [term(part, names), " "]), ">>"];
  if (value.type === "expression") return h("code.expression", value.value);
  if (value.type === "bnode") return h("span.quiet", `_:${value.value}`);
  const language = value["xml:lang"];
  return [isNumber(value) ? value.value : text(value.value), language && h("span.quiet", ` @${language}`)];
}

export function queryLink(rows, label = "SPARQL") {
  return h("a.source", { href: route("sparql", { query: rows.text }), title: "Open this query in the editor" }, label);
}

export const heading = (title, ...beside) => h("div.heading", h("h1", title), h("span.beside", beside));

export function card(title, beside, ...content) {
  return h("section.card", h("header", h("h2", title), beside), content);
}

/**
 * `columns` are titles, of which one that starts with "#" holds numbers, or ready `th` elements. A row is the contents of
 * its cells. On a phone, a row becomes a block in which each cell stands beside its column's title.
 */
export function table(columns, rows, kind = "stacked") {
  const head = columns.map((column) =>
    column instanceof Node ? column : h(column.startsWith("#") ? "th.number" : "th", column.replace(/^#/, "")),
  );
  const cell = (content, at) => h("td", { class: head[at].className, "data-title": head[at].textContent }, content);
  const body = rows.map((row) => h("tr", row.map(cell)));
  return h("div.scroll", h(`table.${kind}`, h("thead", h("tr", head)), h("tbody", body)));
}

/** The first of a long list, and a button that says how many there are and shows them all. */
export function firstOf(list, most, draw, key) {
  const all = () => (unfolded.add(key), fill(part, draw(list)));
  const more = h("button.more", { onclick: all }, `Show all ${list.length.toLocaleString("en")}`);
  const part = h("div.part", draw(list.slice(0, most)), list.length > most && more);
  return unfolded.has(key) ? all() : part;
}

/** A form in a dialog. Gives its values, with the value of the button as `button`, or nothing if it was cancelled. */
export function dialog(title, content, buttons) {
  const cancel = h("button.button", { type: "button", onclick: () => box.close() }, "Cancel");
  const form = h("form", h("h2", title), content, h("footer", buttons, cancel));
  const box = h("dialog", form);
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      resolve({ ...Object.fromEntries(new FormData(form)), button: event.submitter?.value });
      box.close();
    });
    box.addEventListener("close", () => (box.remove(), resolve()));
  });
}

/** A bar as long as `share`, of which `part` is in the accent colour. */
export function meter(share, part = 1) {
  return h("span.meter", h("span", { style: `width:${100 * share}%` }, h("span", { style: `width:${100 * part}%` })));
}

export const empty = (...message) => h("p.empty", message);
export const failure = (error) => h("p.failure", { role: "alert" }, error.message);
