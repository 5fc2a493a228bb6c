// What opens under a record: where its values came from, and the prices of its thing across shops.

import { card, h, table, text, thing, visit } from "../parts.js";
import { groupBy, iri, select } from "../store.js";
import { money, shown } from "../wording.js";

export async function evidence(record, page, fields, signal) {
  const [sources, offers] = await Promise.all(
    ["views/record-sources", "views/record-offers"].map((name) => select(name, { record: iri(record) }, { signal })),
  );
  const byProperty = groupBy(sources, "property");
  const lines = fields.flatMap((field) => (byProperty.get(field.iri) ?? []).map((row) => sourceCells(field, row)));
  return [
    card(
      "Where each value came from",
      sources,
      table(["Property", "Value", "Found by", "#Confidence"], lines),
      h("footer", "From ", thing(page), visit(page), " · ", thing(record, "all facts of this record")),
    ),
    offers.length > 0 && card("Prices across shops", offers, offerTable(offers)),
  ];
}

function sourceCells(field, { value, raw, method, why, element, confidence }) {
  return [
    field.label,
    [text(shown(field, value)), raw && h("span.quiet", " from “", text(raw), "”")],
    [h("span", { title: why }, method?.replace(/ clue$/, "")), element && [" ", h("code", text(element))]],
    confidence.toFixed(2),
  ];
}

function offerTable(offers) {
  const byCurrency = groupBy(offers, "currency");
  const cells = ({ site, page, amount, currency }) => {
    const rivals = byCurrency.get(currency);
    const cheapest = amount === rivals[0].amount && amount < rivals.at(-1).amount;
    return [
      [thing(page, site), visit(page), cheapest && h("span.badge.yes", "lowest")],
      [money(amount), h("small.quiet", ` ${currency ?? ""}`)],
    ];
  };
  return table(["Site", "#Price"], offers.map(cells));
}
