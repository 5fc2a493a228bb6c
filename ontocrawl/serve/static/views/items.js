// The list of items, or of the records that they are made of.

import { choiceLink, menu, pager, searchBox, toggle } from "../controls.js";
import { downloadButtons } from "../notices.js";
import { empty, h, heading } from "../parts.js";
import { ratesNote, ratesParameter } from "../prices.js";
import { localName, state, view, viewResponse } from "../store.js";
import { itemTable, shortFields } from "../values.js";
import { plural } from "../wording.js";

const SEARCHED = ["name", "person", "organization", "isbn", "identifier"];

export async function render(parameters, { signal }) {
  const { kind, search, site, sort, descending, page } = parameters;
  const choices = { kind, search, site, sort, descending, class: parameters.class, rates: ratesParameter() };
  const list = await view("items", { ...choices, page }, signal);
  if (!list.classes.length) return [heading("Items"), nothing()];
  const shape = state.shapes.find((each) => each.iri === list.shape);
  const order = { key: sort ?? (!search && shape.fields[0].key), direction: descending ? "descending" : "ascending" };
  const isByPrice = shape.fields.some((field) => field.key === sort && field.type === "money");
  const searched = shape.fields.filter((field) => SEARCHED.includes(field.type)).map((field) => field.label);
  const classes = list.classes.map((each) => [each.class, null, localName(each.class)]);
  const sortable = shortFields(shape).map((field) => [field.key, null, `By ${field.label}`]);
  const request = (format, stop) => viewResponse("download", { ...choices, format }, stop);
  return [
    heading(list.kind === "item" ? "Items" : "Records", explained(list.kind, kind)),
    searchBox(list.kind, `Search ${searched.slice(0, 3).join(", ")}…`),
    h(
      "div.filters",
      toggle("kind", list.kind === "item" ? "" : "record", ["Items", ""], ["Records", "record"]),
      menu("site", "Site", "All sites", list.sites),
      classes.length > 1 && menu("class", "Class", null, classes),
      menu("sort", "Sort by", search ? "Best match first" : "Sort by…", sortable),
      h("b.total", plural(list.total, list.kind)),
      list.total > 0 && downloadButtons("Download as", `${list.kind}s`, ["csv", "jsonl"], request),
    ),
    isByPrice && ratesNote(list.currencies),
    list.total
      ? h("section.card", itemTable(shape, list.rows, { title: (field) => sortLink(field, order), sort: order }))
      : empty(`No ${list.kind} matches.`),
    pager(list),
  ];
}

function explained(kind, wanted) {
  if (kind === "item" && state.live) return "While the store is written, items lag behind their records";
  if (kind === "item") return "One row for each thing on each site";
  return wanted === "record" ? "What each page says of each thing" : "The crawl has yet to join these into items";
}

function nothing() {
  if (!state.shapes.length) return empty("The ontology has no class with data properties, so there are no items.");
  return empty(state.live ? "None has been found so far." : "None has been found. Pages shows what was fetched.");
}

function sortLink(field, order) {
  const descending = field.key === order.key && order.direction === "ascending" && 1;
  return choiceLink(
    "a",
    `sort ${field.key}`,
    { sort: field.key, descending },
    { title: `Sort by ${field.label}` },
    field.label,
  );
}
