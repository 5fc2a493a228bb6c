// The list of pages, with a search of their text.

import { menu, pager, searchBox, toggle } from "../controls.js";
import { downloadButtons } from "../notices.js";
import { empty, h, heading, route, text, visit } from "../parts.js";
import { view, viewResponse } from "../store.js";
import { plural, reason, shortUrl } from "../wording.js";

export async function render({ search, site, relevant, page }, { signal }) {
  const list = await view("pages", { search, site, relevant, page }, signal);
  const request = (format, stop) => viewResponse("download", { kind: "page", search, site, relevant, format }, stop);
  return [
    heading("Pages", search ? "The best matches first" : "The most relevant first"),
    searchBox("page", "Search the text of the pages…"),
    h(
      "div.filters",
      toggle("relevant", relevant ? 1 : "", ["All", ""], ["Relevant", 1]),
      menu("site", "Site", "All sites", list.sites),
      h("b.total", plural(list.total, "page")),
      list.total > 0 && downloadButtons("Download their text as", "text", ["jsonl", "csv"], request),
    ),
    list.total ? h("ol.card.hits", list.rows.map(hit)) : empty("No page matches."),
    pager(list),
  ];
}

function hit(row) {
  return h(
    "li",
    h("p", h("a.name", { href: route("page", { url: row.page }) }, text(row.title || shortUrl(row.page))), badges(row)),
    h("p.where", text(shortUrl(row.page)), visit(row.page)),
    row.snippet && h("p", text(marked(row.snippet, row.marks))),
  );
}

export function badges({ relevant, relevance, records, status, reason: name }) {
  return [
    relevance != null &&
      h(
        relevant ? "span.badge.yes" : "span.badge",
        { title: `Relevance ${relevance.toFixed(2)}` },
        relevant ? "relevant" : "off the topic",
      ),
    records > 0 && h("span.badge", plural(records, "record")),
    status >= 300 && h("span.badge.no", `status ${status}`),
    name && h("span.badge.no", reason(name)),
  ];
}

/** The marks count code points. */
function marked(snippet, marks) {
  const [points, ends] = [[...snippet], [0, ...marks.flat()]];
  const parts = ends.map((start, at) => points.slice(start, ends[at + 1]).join(""));
  return h(
    "span",
    parts.map((part, at) => (at % 2 ? h("mark", part) : part)),
  );
}
