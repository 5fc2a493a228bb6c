// The concept tree with what each concept met, and the proposals of `learn` to accept or reject.

import { act, actionButton } from "../notices.js";
import { card, empty, firstOf, h, heading, meter, queryLink, route, table, text, thing } from "../parts.js";
import { localName, select, view } from "../store.js";
import { pageLink } from "../values.js";
import { count } from "../wording.js";

const OPEN_UP_TO = 150; // A larger tree starts folded, and a branch is drawn only when it is opened.
const PROPOSALS_SHOWN = 10;
const RELATIONS = { class: "a kind of", synonym: "another name for", property: "a property of" };

export async function render(parameters, { signal }) {
  const [concepts, proposals, { definitions, withRecords }] = await Promise.all([
    select("views/concepts", {}, signal),
    select("proposals", {}, signal),
    view("classes", {}, signal),
  ]);
  const rows = concepts.map((row) => ({
    ...row,
    definition: definitions[row.concept],
    hasRecords: withRecords.includes(row.concept),
  }));
  const byKind = Map.groupBy(rows, (row) => row.kind);
  const most = Math.max(1, concepts[0]?.pages ?? 0);
  const trees = Object.entries({ class: "Classes", property: "Properties" }).filter(([kind]) => byKind.has(kind));
  const propose = () => act("Looking for new terms", "propose");
  return [
    heading("Ontology", queryLink(concepts)),
    card(
      "Proposed terms",
      actionButton(proposals.length ? "Look again" : "Look for new terms", "propose", propose),
      proposals.length
        ? firstOf(proposals, PROPOSALS_SHOWN, proposalTable, "proposals")
        : empty(
            "None yet. Words and labels that recur on the relevant pages can become classes, synonyms and properties.",
          ),
    ),
    h(
      "div.trees",
      trees.map(([kind, title]) => card(title, null, tree(byKind.get(kind), most))),
    ),
  ];
}

function tree(rows, most) {
  const children = Map.groupBy(rows, (row) => row.parent);
  const branch = (row, above) => {
    const below = (children.get(row.concept) ?? []).filter((child) => !above.includes(child.concept));
    const line = h(
      below.length ? "summary.concept" : "div.concept",
      { style: `--depth:${above.length}` },
      cells(row, most),
    );
    if (!below.length) return line;
    const details = h("details", { open: rows.length <= OPEN_UP_TO, "data-key": `branch ${row.concept}` }, line);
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
    ["Concept", "Weight", rows[0].kind === "class" ? "Members" : "Fields", "Pages", ""].map((title) =>
      h("span", title),
    ),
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

function cells({ concept, kind, label, definition, weight, pages, fields, members = 0, hasRecords }, most) {
  const name = /\d{3}/.test(localName(concept)) && label ? label : localName(concept); // Some ontologies number their terms.
  const number = (value) => h(value ? "span" : "span.quiet", count(value));
  const records =
    hasRecords && h("a.members", { href: route("items", { kind: "record", class: concept }) }, count(members));
  return [
    h("span", h("span", thing(concept, name), definition && h("code.expression", definition))),
    h("span", weight.toFixed(2)),
    records || (kind === "class" && !members ? h("span") : number(kind === "class" ? members : fields)),
    number(pages),
    meter(pages / most),
  ];
}

function proposalTable(rows) {
  const judge = (label, doing, term, accept) =>
    actionButton(label, `${label} ${term}`, () => act(doing, "judge", { term, accept }), {
      "aria-label": `${label} ${term}`,
    });
  const cells = (row) => [
    h("b", text(row.term)),
    row.parent ? [`${RELATIONS[row.kind]} `, thing(row.parent, localName(row.parent))] : `a ${row.kind}`,
    row.score.toFixed(2),
    [
      text(row.evidence),
      row.example && h("p.quiet", h("q", text(row.example)), " ", row.page && pageLink(row.page, "page")),
    ],
    h(
      "span.actions",
      judge("Accept", "Adding it to the ontology", row.term, true),
      judge("Reject", "Rejecting it", row.term, false),
    ),
  ];
  return table(["Term", "As", "#Score", "Evidence", ""], rows.map(cells));
}
