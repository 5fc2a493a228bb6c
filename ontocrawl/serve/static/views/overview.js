// How the crawl stands, and what it has found in all.

import { card, empty, firstOf, h, heading, meter, queryLink, route, table, text } from "../parts.js";
import { select, state } from "../store.js";
import { count, moment, percent, plural, reason } from "../wording.js";

const ROWS_SHOWN = 10;

export async function render(parameters, { signal }) {
  const names = ["totals", "views/last-run", "harvest", "sites", "dropped"];
  const [totals, [run], harvest, sites, dropped] = await Promise.all(names.map((name) => select(name, {}, signal)));
  const part = (title, rows, draw, otherwise) =>
    card(title, queryLink(rows), rows.length ? draw(rows) : empty(otherwise));
  return [
    heading("Overview", queryLink(totals)),
    run && crawlState(run),
    tiles(totals[0]),
    h(
      "div.overview",
      part("Relevant pages as the crawl went on", harvest, curve, "No page has been fetched yet."),
      part("What was left out", dropped, (rows) => firstOf(rows, ROWS_SHOWN, reasons, "reasons"), "Nothing so far."),
      part("Sites", sites, (rows) => firstOf(rows, ROWS_SHOWN, siteTable, "sites"), "No site has answered yet."),
    ),
  ];
}

function crawlState({ stopped, ended, queued }) {
  const waiting = (number) => `${plural(number, "page is", "pages are")} queued.`;
  const goOn = [" ", h("code", "ontocrawl run"), " continues it."];
  if (stopped)
    return h(
      "p.crawl",
      h("b", queued ? "The crawl stopped" : "The crawl finished"),
      ` on ${moment(ended)}: ${stopped}. `,
      queued > 0 && [waiting(queued), goOn],
    );
  if (!state.live) return h("p.crawl", h("b", "The crawl was cut off"), " before it could finish.", goOn);
  return h(
    "p.crawl.going",
    h("span", h("b", "The crawl is going on. "), waiting(state.queued)),
    h("span", "The server stopped while the crawl was going on, so these figures may be old."),
  );
}

function tiles({ sites, pages, relevant, forms, entries, records, items }) {
  const tile = (href, label, number, note) =>
    h("a.tile", { href }, h("span", label), h("b", count(number)), h("small", note));
  return h(
    "div.tiles",
    tile(route("pages"), "Pages", pages, `on ${plural(sites, "site")}`),
    tile(route("pages", { relevant: 1 }), "Relevant", relevant, `${percent(relevant / (pages || 1))} of the pages`),
    tile(route("entries"), "Deep-web entries", entries, `of ${plural(forms, "form")}`),
    items
      ? tile(route("items"), "Items", items, `from ${plural(records, "record")}`)
      : tile(route("items"), "Records", records),
  );
}

/** Bars for each stretch of the crawl and a line for the rate so far, over the pages fetched. */
function curve(stretches) {
  const total = stretches.reduce((sum, stretch) => sum + stretch.pages, 0);
  const x = (pages) => (100 * pages) / total;
  const y = (share) => 100 * (1 - share);
  let [pages, relevant] = [0, 0];
  const points = [`0,${y(stretches[0].harvest)}`];
  const bars = stretches.map((stretch) => {
    const box = { x: x(pages), width: x(stretch.pages), y: y(stretch.harvest), height: 100 * stretch.harvest };
    pages += stretch.pages;
    relevant += stretch.relevant;
    points.push(`${x(pages)},${y(relevant / pages)}`);
    return h("rect", box, h("title", `${stretch.relevant} of ${stretch.pages} pages up to page ${count(pages)}`));
  });
  const grid = [0, 25, 50, 75, 100].map((at) => h("line", { x1: 0, x2: 100, y1: at, y2: at }));
  const label = `${percent(relevant / total)} of ${count(total)} pages were relevant`;
  return h(
    "figure.curve",
    h(
      "div.shares",
      ["100%", "50%", "0%"].map((share) => h("span", share)),
    ),
    h(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
      bars,
      grid,
      h("path", { d: `M${points.join("L")}` }),
    ),
    h("div.steps", h("span", "0"), h("span", `${count(total)} pages`)),
    h("figcaption", h("span.key.line", "share relevant so far"), h("span.key", "in each stretch")),
  );
}

function reasons(rows) {
  const cells = (row) => [h("span", { title: row.reason }, reason(row.reason)), count(row.count)];
  return table(["Reason", "#Count"], rows.map(cells), "plain");
}

function siteTable(rows) {
  const most = Math.max(...rows.map((row) => row.pages));
  const link = (view, number, choices) => (number ? h("a", { href: route(view, choices) }, count(number)) : "0");
  const cells = ({ site, pages, relevant, entries, records }) => [
    text(site),
    meter(pages / most, relevant / pages),
    link("pages", pages, { site }),
    link("pages", relevant, { site, relevant: 1 }),
    link("entries", entries, { site }),
    link("items", records, { site, kind: "record" }),
  ];
  return table(["Site", "", "#Pages", "#Relevant", "#Entries", "#Records"], rows.map(cells), "plain.sites");
}
