// One item: its values, which a user can correct, its prices elsewhere, and the pages that speak of it.

import { explanation } from "../explanation.js";
import { act, actionButton } from "../notices.js";
import { card, dialog, h, heading, route, table, text, thing, visit } from "../parts.js";
import { cheapest, ratesNote } from "../prices.js";
import { shapeOf, view } from "../store.js";
import { ownPage, pageLink, shownFields, valueCell, valuesOf, written } from "../values.js";
import { count, money, plural, shortUrl } from "../wording.js";

export async function render({ record }, { signal }) {
  const { item, records, total, offers } = await view("item", { record }, signal);
  const shape = shapeOf(item);
  const cut = total > records.length && h("span.quiet", `the first ${count(records.length)}`);
  return [
    heading(valueCell(item, shape.fields[0], shape) || "(no name)", thing(item.item ?? item.record, "All its facts")),
    h(
      "p.where",
      `${shape.name} at `,
      text(shortUrl(ownPage(item))),
      visit(ownPage(item)),
      !records[0].main && " · known only from lists so far",
    ),
    h(
      "div.columns",
      card(
        "Values",
        null,
        table(
          ["Property", "Value", ""],
          shape.fields.map((field) => valueRow(field, item, records, shape)),
          "values",
        ),
      ),
      offers.length > 1 && offerCard(offers, item),
    ),
    card(
      `Found on ${plural(total, "page")}`,
      cut,
      records.map((each) => source(each, shape)),
    ),
  ];
}

/** A value is corrected on the page that it came from, and a missing one on the item's own page if there is one. */
function valueRow(field, item, records, shape) {
  const values = valuesOf(item, field);
  const from = records.find((each) => valuesOf(each, field).length) ?? records[0];
  const one = (value) => h("div", text(written(value, field.type)), typeof value === "string" && visit(value));
  const verb = values.length ? "Correct" : "Add";
  return [
    field.label,
    values.length ? values.map(one) : h("span.quiet", "none"),
    actionButton(verb, `correct ${field.key}`, () => correct(field, from, shape), {
      "aria-label": `${verb} ${field.label}`,
    }),
  ];
}

async function correct(field, record, shape) {
  const now = valuesOf(record, field).map((value) =>
    written(typeof value === "object" ? Object.values(value)[0] : value, field.type),
  ); // A nested record is taught by its name.
  const isLong = field.isList || field.type === "long text";
  const box = h(isLong ? "textarea" : "input", { name: "value", required: true, autofocus: true, rows: isLong && 4 });
  box.value = now.join("\n");
  const given = await dialog(
    `The right ${field.label}`,
    [
      h(
        "p.quiet",
        "Type it as it stands on ",
        visit(record.page, text(shortUrl(record.page))),
        ". The site's other pages learn from it.",
      ),
      h("label", field.isList ? `${field.label}, one on each line` : field.label, box),
    ],
    [
      h("button.button.primary", "Teach"),
      now.length > 0 && h("button.button", { value: "none", formnovalidate: true }, "This page has none"),
    ],
  );
  if (!given) return;
  const typed = field.isList ? given.value.split(/\r?\n/).filter((line) => line.trim()) : given.value;
  await teach(record, shape, { [field.key]: given.button === "none" ? null : typed });
}

/** In a list, the name says which item is meant. */
function teach(record, shape, values) {
  const [{ key }] = shape.fields;
  const which = {
    page: record.page,
    type: record.type,
    main: record.main,
    ...(record.main ? {} : { [key]: record[key] }),
  };
  return act("Teaching the site", "teach", { row: { ...which, ...values } });
}

function offerCard(offers, item) {
  const best = new Map(cheapest(offers).map(({ offer, among }) => [offer, among]));
  const badge = (offer) => {
    const among = [...new Set(best.get(offer).map((each) => each.currency))];
    return h(
      "span.badge.yes",
      best.get(offer).length === offers.length ? "cheapest" : `cheapest in ${among.join(", ")}`,
    );
  };
  const cells = (offer) => [
    [
      offer.record === item.record
        ? h("b", text(offer.site))
        : h("a", { href: route("item", { record: offer.record }) }, text(offer.site)),
      offer.page && visit(offer.page),
      best.has(offer) && badge(offer),
    ],
    [money(offer.price), h("small.quiet", ` ${offer.currency ?? "?"}`)],
  ];
  const note = ratesNote([...new Set(offers.map((offer) => offer.currency).filter(Boolean))]);
  return card(
    "Prices across shops",
    null,
    table(["Site", "#Price"], offers.map(cells), "plain"),
    note && h("footer", note),
  );
}

function source(record, shape) {
  const given = shownFields(shape).filter((field) => valuesOf(record, field).length);
  const deny = () => teach(record, shape, { record: false });
  return h(
    "div.found",
    h("p", pageLink(record.page), h("span.badge", record.main ? "its own page" : "in a list")),
    actionButton(`Not a ${shape.name.toLowerCase()}`, `deny ${record.record}`, deny),
    h("p.quiet", `Gives ${given.map((field) => field.label).join(", ")}.`),
    explanation("Where each value came from", record.record),
  );
}
