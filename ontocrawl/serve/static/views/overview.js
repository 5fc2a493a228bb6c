import { card, empty, h, meter, queryLink, route, table, text } from "../parts.js";
import { select } from "../store.js";
import { count, percent, words } from "../wording.js";

const TOP_SITES = 10;

export async function render(parameters, { signal }) {
  const [totals, harvest, sites, dropped] = await Promise.all([
    select("totals", {}, { signal }),
    select("harvest", {}, { signal }),
    select("sites", {}, { limit: TOP_SITES, signal }),
    select("dropped", {}, { signal }),
  ]);
  return [
    h("div.heading", h("h1", "Overview"), queryLink(totals)),
    tiles(totals[0]),
    h(
      "div.overview",
      card("Harvest", harvest, harvest.length ? curve(harvest) : empty("No page has been fetched yet.")),
      card("Why things were dropped", dropped, dropped.length ? reasons(dropped) : empty("Nothing so far.")),
      card("Top sites", sites, sites.length ? siteTable(sites) : empty("No site has answered yet.")),
    ),
  ];
}

function tiles({ sites, pages, relevant, forms, entries, records }) {
  const tile = (href, label, number, note) =>
    h("a.tile", { href }, h("span", label), h("b", count(number)), h("small", note));
  return h(
    "div.tiles",
    tile(route("sparql", { name: "pages" }), "Pages", pages, `on ${count(sites)} ${sites === 1 ? "site" : "sites"}`),
    tile(route("sparql", { name: "pages" }), "Relevant", relevant, `${percent(relevant / (pages || 1))} of the pages`),
    tile(route("entries"), "Deep-web entries", entries, `of ${count(forms)} forms`),
    tile(route("records"), "Records", records, `${(records / (relevant || 1)).toFixed(1)} for each relevant page`),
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
  const cells = (row) => [words(row.reason), meter(row.count / rows[0].count, 0), count(row.count)];
  return table(["Reason", "", "#Count"], rows.map(cells));
}

function siteTable(rows) {
  const most = Math.max(...rows.map((row) => row.pages));
  const cells = (row) => [
    text(row.site),
    meter(row.pages / most, row.relevant / row.pages),
    ...[row.pages, row.relevant, row.entries, row.records].map(count),
  ];
  return table(["Site", "", "#Pages", "#Relevant", "#Entries", "#Records"], rows.map(cells));
}
