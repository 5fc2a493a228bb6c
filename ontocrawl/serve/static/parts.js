// What the views are made of. Strings only ever become text nodes, so nothing from the web is read as markup.

import { isNumber, prefixed } from "./store.js";

const SVG = new Set(["svg", "g", "path", "line", "rect", "circle", "text", "title"]);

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
  for (const child of children.flat(Infinity)) if (child != null && child !== false) element.append(child);
  return element;
}

export function route(view, parameters = {}) {
  const search = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `#/${view}${search.size ? `?${search}` : ""}`;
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

/** An RDF term as SPARQL's JSON gives it. */
export function term(value, label) {
  if (!value) return null;
  if (value.type === "uri") return [thing(value.value, prefixed(value.value) ?? label), visit(value.value)];
  if (value.type === "triple") return ["<< ", Object.values(value.value).map((part) => [term(part), " "]), ">>"];
  if (value.type === "bnode") return h("span.quiet", `_:${value.value}`);
  const language = value["xml:lang"];
  return [isNumber(value) ? value.value : text(value.value), language && h("span.quiet", ` @${language}`)];
}

export function queryLink(rows, label = "SPARQL") {
  return h("a.source", { href: route("sparql", { query: rows.text }), title: "Open this query in the editor" }, label);
}

export function card(title, rows, ...content) {
  return h("section.card", h("header", h("h2", title), rows && queryLink(rows)), content);
}

/** `columns` are titles; one that starts with "#" holds numbers. A row is its cells' contents, or a ready `tr`. */
export function table(columns, rows) {
  const kinds = columns.map((column) => (column.startsWith?.("#") ? ".number" : ""));
  const head = columns.map((column, at) =>
    column instanceof Node ? column : h(`th${kinds[at]}`, column.replace(/^#/, "")),
  );
  const body = rows.map((row) =>
    row instanceof Node
      ? row
      : h(
          "tr",
          row.map((cell, at) => h(`td${kinds[at]}`, cell)),
        ),
  );
  return h("div.scroll", h("table", h("thead", h("tr", head)), h("tbody", body)));
}

/** A bar as long as `share`, of which `part` is in the accent colour. */
export function meter(share, part = 1) {
  return h("span.meter", h("span", { style: `width:${100 * share}%` }, h("span", { style: `width:${100 * part}%` })));
}

export const empty = (...message) => h("p.empty", message);
export const failure = (error) => h("p.failure", { role: "alert" }, error.message);
