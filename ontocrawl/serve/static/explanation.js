// The reasons for a verdict on a page, form or record, as `ontocrawl explain` gives them. They are read when unfolded.

import { failure, fill, h, table, text } from "./parts.js";
import { view } from "./store.js";

const last = new Map(); // Shown until the new one has come, so that following a crawl does not flicker.

export function explanation(label, thing) {
  const inside = h("div.explanation", last.get(thing) ?? h("p.quiet", "Reading…"));
  async function ontoggle({ target }) {
    if (!target.open) return;
    const content = await view("explanation", { thing }).then((sections) => sections.map(section), failure);
    last.set(thing, content);
    fill(inside, content);
  }
  return h(
    "details.why",
    { "data-key": `why ${thing}`, ontoggle },
    h("summary", { "data-key": `about ${thing}` }, label),
    inside,
  );
}

/** A section's first table says what was found. The others hold the evidence, which few readers want. */
function section({ title, lines, tables }) {
  const cell = (value) => value != null && text(typeof value === "number" ? +value.toFixed(2) : String(value));
  const [found, ...evidence] = tables.map(({ header, rows }) =>
    table(
      header,
      rows.map((row) => row.map(cell)),
    ),
  );
  return [
    h("h3", text(title.replace(/ urn:\S+$/, ""))),
    lines.length > 0 &&
      h(
        "dl.facts",
        lines.map(([name, value]) => [h("dt", name), h("dd", text(value))]),
      ),
    found,
    evidence.length > 0 && h("details.why", h("summary", "The evidence in detail"), evidence),
  ];
}
