import { paged } from "../paging.js";
import { empty, failure, fill, h, queryLink, route, table, text, visit } from "../parts.js";
import { groupBy, iri, literal, select, state } from "../store.js";
import { count, plural, shown } from "../wording.js";
import { evidence } from "./evidence.js";

const PAGE_SIZE = 25;
const SORTED_BY_DEFAULT = 20_000; // Sorting more records than this takes long enough to be left to a click.
const NUMERIC = ["money", "integer", "number"];
const SEARCHED = ["name", "person", "organization", "isbn", "text"];

export async function render(parameters, { signal }) {
  const classes = state.shapes.map((shape) => iri(shape.iri));
  const counts = classes.length ? await select("views/record-counts", { class: classes }, { signal }) : [];
  if (!counts.length) return [h("div.heading", h("h1", "Records")), nothing()];
  const chosen = counts.find((row) => row.class === parameters.class) ?? counts[0];
  const shape = state.shapes.find((each) => each.iri === chosen.class);
  const sort =
    parameters.sort || (chosen.records <= SORTED_BY_DEFAULT || parameters.search ? shape.fields[0].iri : undefined);
  const choice = { ...parameters, sort, page: null };
  const { rows, pager } = await paged("records", parameters, PAGE_SIZE, (range) =>
    find(shape, choice, { ...range, signal }),
  );
  return [
    h("div.heading", h("h1", "Records"), queryLink(rows)),
    h(
      "div.filters",
      searchBox(shape, parameters),
      counts.map((row) => classChip(row, row === chosen)),
    ),
    rows.length ? await recordTable(shape, rows, choice, signal) : empty("No record matches."),
    pager,
  ];
}

function nothing() {
  return empty(
    state.shapes.length
      ? "No record has been found."
      : "The ontology has no class with data properties, so there are no records.",
  );
}

function find(shape, { search, sort, descending }, options) {
  const values = { class: iri(shape.iri), sort: iri(sort) };
  if (!search) return select(sort ? "views/record-order" : "views/records", values, { ...options, descending });
  const property = searched(shape).map((field) => iri(field.iri));
  return select("views/record-search", { ...values, property, text: literal(search) }, { ...options, descending });
}

const searched = (shape) => shape.fields.filter((field) => SEARCHED.includes(field.type));

function searchBox(shape, parameters) {
  const placeholder = `Search ${searched(shape)
    .slice(0, 2)
    .map((field) => field.label)
    .join(", ")}…`;
  const box = h("input", {
    type: "search",
    placeholder,
    "aria-label": "Search records",
    autofocus: !!parameters.search,
  });
  box.value = parameters.search ?? "";
  box.addEventListener(
    "change",
    () => (location.hash = route("records", { ...parameters, search: box.value.trim(), page: null })),
  );
  return box;
}

function classChip(row, chosen) {
  const { name } = state.shapes.find((shape) => shape.iri === row.class);
  return h(
    "a.chip",
    { href: route("records", { class: row.class }), "aria-current": chosen && "true" },
    name,
    h("small", count(row.records)),
  );
}

async function recordTable(shape, rows, choice, signal) {
  const values = await select("views/record-values", { record: rows.map((row) => iri(row.record)) }, { signal });
  const valuesOf = groupBy(values, "record");
  const used = new Set([...values.map((row) => row.property), choice.sort]);
  const present = shape.fields.filter((field) => used.has(field.iri));
  const currency =
    present.some((field) => field.type === "money") && present.find((field) => field.type === "currency");
  const fields = present
    .filter((field) => field !== currency)
    .map((field) => ({ ...field, unit: field.type === "money" && currency?.iri }));
  const columns = [...fields.map((field) => sortHead(field, choice)), "Site"];
  const lines = rows
    .filter((row) => valuesOf.has(row.record))
    .map((row) => recordRow(fields, valuesOf.get(row.record), signal));
  return [h("section.card.records", table(columns, lines)), h("p.sources", queryLink(values, "SPARQL for the values"))];
}

function sortHead(field, choice) {
  const direction = field.iri === choice.sort && (choice.descending ? "descending" : "ascending");
  const href = route("records", { ...choice, sort: field.iri, descending: direction === "ascending" && 1 });
  return h(
    NUMERIC.includes(field.type) ? "th.number" : "th",
    { "aria-sort": direction },
    h("a", { href }, field.label),
  );
}

function recordRow(fields, statements, signal) {
  const [{ record, page, site, sites }] = statements;
  const byProperty = groupBy(statements, "property");
  const written = (field) =>
    text(
      (byProperty.get(field.iri) ?? [])
        .map((row) => shown(field, row.value))
        .sort()
        .join("; "),
    );
  const cells = fields.map((field) => [
    written(field),
    byProperty.has(field.unit) && h("small.quiet", " ", written({ iri: field.unit })),
  ]);
  const opener = h("button.opener", { "aria-expanded": "false" }, cells[0]);
  const row = h(
    "tr.record",
    cells.map((cell, at) =>
      h(NUMERIC.includes(fields[at].type) ? "td.number" : `td.${fields[at].type}`, at ? cell : opener),
    ),
    h(
      "td.site",
      text(site),
      visit(page),
      sites > 1 && h("span.badge", { title: `Also on ${plural(sites - 1, "other site")}` }, `+${sites - 1}`),
    ),
  );
  const inside = h("div.evidence");
  const details = h("tr.details", h("td", { colspan: fields.length + 1 }, inside));
  row.addEventListener("click", async (event) => {
    if (event.target.closest("a") || getSelection().type === "Range") return;
    opener.ariaExpanded = String(!details.isConnected);
    if (details.isConnected) return details.remove();
    row.after(details);
    fill(inside, await evidence(record, page, fields, signal).catch(failure));
  });
  return row;
}
