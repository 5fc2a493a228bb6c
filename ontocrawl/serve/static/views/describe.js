import { card, empty, fill, h, term, text, thing, visit } from "../parts.js";
import { groupBy, iri, prefixed, select } from "../store.js";
import { count } from "../wording.js";

const VALUES_SHOWN = 6;
const MOST_REFERRERS = 1000;
const NAMING = ["rdfs:label", "dcterms:title"];
const FIRST = ["rdf:type", ...NAMING, "rdfs:comment"];

export async function render(parameters, { signal }) {
  if (!parameters.iri) return empty("Follow a link to a thing to see what the graph says about it.");
  const [facts, referrers] = await Promise.all(
    ["views/describe", "views/referrers"].map((name) => select(name, { thing: iri(parameters.iri) }, { signal })),
  );
  const name = facts.find((row) => NAMING.includes(prefixed(row.property)))?.value;
  return [
    h("div.heading", h("h1", text(name ?? prefixed(parameters.iri) ?? parameters.iri))),
    h("p.where", h("code", text(parameters.iri)), visit(parameters.iri, "Open ↗")),
    card("Facts", facts, facts.length ? statements(facts) : empty("None. If this is a URL, it has not been fetched.")),
    referrers.length > 0 &&
      card(
        referrers.length < MOST_REFERRERS
          ? "What points here"
          : `${count(MOST_REFERRERS)} of the things that point here`,
        referrers,
        statements(referrers),
      ),
  ];
}

/** What names a thing comes first, then its plain values, and long lists of links last. */
function statements(rows) {
  const groups = [
    ...groupBy(
      rows.map((row, at) => ({ ...row, term: rows.terms[at].value })),
      "property",
    ),
  ];
  const rank = ([property, values]) => {
    const first = FIRST.indexOf(prefixed(property));
    return first >= 0 ? first : FIRST.length + (values[0].term.type !== "literal") + (values.length > VALUES_SHOWN);
  };
  groups.sort((one, other) => rank(one) - rank(other));
  return h(
    "dl.facts",
    groups.map(([property, values]) => [h("dt", thing(property)), valueList(values)]),
  );
}

function valueList(values) {
  const item = (row) => h("div", term(row.term, row.label), row.inferred && h("span.badge", "inferred"));
  const more = h("button.more", { onclick: () => fill(list, values.map(item)) }, `Show all ${count(values.length)}`);
  const list = h("dd", values.slice(0, VALUES_SHOWN).map(item), values.length > VALUES_SHOWN && more);
  return list;
}
