// Shows the rows of items and records, which are those of `export`.

import { h, route, table, text, visit } from "./parts.js";
import { duration, money, shortUrl } from "./wording.js";

const NUMERIC = ["money", "integer", "number"];
const BULKY = ["long text", "image", "url"];
const MOST_COLUMNS = 7;

export const valuesOf = (row, field) => [row[field.key] ?? []].flat();

/** One value as text. A nested record is its own values. */
export function written(value, type) {
  if (typeof value === "object")
    return Object.values(value)
      .map((each) => written(each))
      .join(", ");
  if (type === "money" && value.toFixed) return money(value);
  return type === "duration" ? duration(value) : String(value);
}

/** The fields that are shown by themselves. A currency stands beside its amount. */
export function shownFields(shape) {
  const hasMoney = shape.fields.some((field) => field.type === "money");
  return shape.fields.filter((field) => !hasMoney || field !== currencyField(shape));
}

/** Those that fit in a column. */
export const shortFields = (shape) => shownFields(shape).filter((field) => !BULKY.includes(field.type));

const currencyField = (shape) => shape.fields.find((field) => field.type === "currency");

export function valueCell(row, field, shape) {
  const values = valuesOf(row, field);
  const unit = field.type === "money" && values.length > 0 && row[currencyField(shape)?.key];
  return (
    values.length > 0 && [
      text(values.map((value) => written(value, field.type)).join("; ")),
      unit && h("small.quiet", ` ${unit}`),
    ]
  );
}

/** A teaser's own page is the one that it links to. */
export const ownPage = (row) => row.detailPage ?? row.page ?? row.seenOn;

export const itemLink = (row, shape) =>
  h("a.name", { href: route("item", { record: row.record }) }, valueCell(row, shape.fields[0], shape) || "(no name)");

export const pageLink = (url, title) => [
  h("a", { href: route("page", { url }) }, text(title || shortUrl(url))),
  visit(url),
];

/** The columns that these rows fill, as many as fit, and always that of `sort`. `title` makes a column's title. */
export function itemTable(shape, rows, { title = (field) => field.label, sort, note = () => null } = {}) {
  const [name, ...others] = shortFields(shape);
  const filled = others.filter((field) => rows.some((row) => valuesOf(row, field).length));
  const foremost = filled
    .toSorted((one, other) => (other.type === "money") - (one.type === "money"))
    .slice(0, MOST_COLUMNS - 1);
  const fields = others.filter((field) => foremost.includes(field) || field.key === sort?.key);
  const head = (field) =>
    h(
      NUMERIC.includes(field.type) ? "th.number" : `th.of-${field.type.replace(" ", "-")}`,
      { "aria-sort": field.key === sort?.key && sort.direction },
      title(field),
    );
  const cells = (row) => [
    [itemLink(row, shape), note(row)],
    ...fields.map((field) => valueCell(row, field, shape)),
    [text(row.site), visit(ownPage(row))],
  ];
  return table(
    [name, ...fields].map(head).concat(h("th.site", rows[0].site && "site")),
    rows.map(cells),
    "stacked.items",
  );
}
