import { card, empty, h, meter, table, text, thing, visit } from "../parts.js";
import { groupBy, localName, select } from "../store.js";
import { count } from "../wording.js";

const OPEN_UP_TO = 150; // A larger tree starts folded, and a branch is drawn only when it is opened.
const PROPOSALS_SHOWN = 50;

export async function render(parameters, { signal }) {
  const [concepts, proposals] = await Promise.all([
    select("views/concepts", {}, { signal }),
    select("proposals", {}, { limit: PROPOSALS_SHOWN, signal }),
  ]);
  const byKind = groupBy(concepts, "kind");
  const most = Math.max(1, concepts[0]?.pages ?? 0);
  const trees = [
    ["Classes", "class"],
    ["Properties", "property"],
  ].filter(([, kind]) => byKind.has(kind));
  return [
    h("div.heading", h("h1", "Ontology")),
    h(
      "div.trees",
      trees.map(([title, kind]) => card(title, concepts, tree(byKind.get(kind), most))),
    ),
    card(
      "Learned proposals",
      proposals,
      proposals.length
        ? proposalTable(proposals)
        : empty(
            "None yet. ",
            h("code", "ontocrawl learn"),
            " proposes classes, synonyms and properties from the pages.",
          ),
    ),
  ];
}

function tree(rows, most) {
  const children = groupBy(rows, "parent");
  const branch = (row, above) => {
    const below = (children.get(row.concept) ?? []).filter((child) => !above.includes(child.concept));
    const line = h(
      below.length ? "summary.concept" : "div.concept",
      { style: `--depth:${above.length}` },
      cells(row, most),
    );
    if (!below.length) return line;
    const details = h("details", { open: rows.length <= OPEN_UP_TO }, line);
    const draw = () =>
      details.append(
        h(
          "div",
          below.map((child) => branch(child, [...above, row.concept])),
        ),
      );
    if (details.open) draw();
    else details.addEventListener("toggle", draw, { once: true });
    return details;
  };
  const head = h(
    "div.concept.head",
    ["Concept", "Weight", "Fields", "Pages", ""].map((title) => h("span", title)),
  );
  return h(
    "div.tree",
    head,
    roots(rows, children).map((row) => branch(row, [])),
  );
}

/** Concepts without a parent, and one from each circle of concepts that are only one another's. */
function roots(rows, children) {
  const reached = new Set();
  const reach = ({ concept }) =>
    reached.has(concept) || (reached.add(concept) && children.get(concept)?.forEach(reach));
  const candidates = [...rows.filter((row) => !row.parent), ...rows];
  return candidates.filter((row) => !reached.has(row.concept) && (reach(row), true));
}

function cells({ concept, label, weight, pages, fields }, most) {
  const name = /\d{3}/.test(localName(concept)) && label ? label : localName(concept); // Some ontologies number their terms.
  const number = (value) => h(value ? "span" : "span.quiet", count(value));
  return [
    h("span", thing(concept, name)),
    h("span", weight.toFixed(2)),
    number(fields),
    number(pages),
    meter(pages / most),
  ];
}

function proposalTable(rows) {
  const cells = (row) => [
    h("b", text(row.term)),
    row.kind,
    row.parent && thing(row.parent),
    row.score.toFixed(2),
    [text(row.evidence), row.example && h("q", text(row.example)), row.page && visit(row.page)],
  ];
  return table(["Term", "Kind", "Under", "#Score", "Evidence"], rows.map(cells));
}
