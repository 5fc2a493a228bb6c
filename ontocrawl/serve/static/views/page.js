// One page: its readable text from the archive, and what was found on it.

import { explanation } from "../explanation.js";
import { markdown } from "../markdown.js";
import { card, empty, h, heading, text, thing, visit } from "../parts.js";
import { shapeOf, view } from "../store.js";
import { itemTable } from "../values.js";
import { moment, plural, shortUrl } from "../wording.js";
import { badges } from "./pages.js";

export async function render({ url }, { signal }) {
  const page = await view("page", { url }, signal);
  const body = page.isMarkdown ? markdown(page.text) : h("pre", page.text);
  return [
    heading(text(page.title || shortUrl(page.page)), thing(page.page, "All its facts")),
    h("p.where", text(shortUrl(page.page)), visit(page.page), ` · fetched ${moment(page.fetched)} `, badges(page)),
    h("section.card", page.text ? h("article", { lang: page.language, dir: "auto" }, body) : empty("It has no text.")),
    [...Map.groupBy(page.rows, shapeOf)].map(([shape, rows]) =>
      card(plural(rows.length, "record"), null, itemTable(shape, rows)),
    ),
    h("section.card", explanation("Why it was judged so", page.page)),
  ];
}
