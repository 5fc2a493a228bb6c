// All that the graph says about one IRI, and what points to it.

import { card, empty, firstOf, h, heading, route, term, text, thing, visit } from "../parts.js";
import { prefixed, view } from "../store.js";
import { count } from "../wording.js";

const VALUES_SHOWN = 6;
const FIRST = ["rdf:type", "rdfs:label", "dcterms:title", "rdfs:comment", "owl:equivalentClass"];

export async function render({ iri }, { signal }) {
  if (!iri) return empty("Follow a link to a thing to see what the graph says about it.");
  const { facts, referrers, names } = await view("description", { thing: iri }, signal);
  const is = (type) =>
    facts.statements.some((row) => prefixed(row.property) === "rdf:type" && prefixed(row.term.value) === type);
  const part = (title, { statements, more }, query) =>
    card(
      title,
      more &&
        h("a", { href: route("sparql", { query }) }, `These are the first ${count(statements.length)}. Query them all`),
      statements.length
        ? grouped(statements, names, `${title} ${iri}`)
        : empty("None. If this is a URL, it has not been fetched."),
    );
  return [
    heading(
      text(names[iri] ?? prefixed(iri) ?? iri),
      is("oc:Page") && h("a", { href: route("page", { url: iri }) }, "Read its text"),
      is("oc:Record") && h("a", { href: route("item", { record: iri }) }, "Show its item"),
    ),
    h("p.where", h("code", text(iri)), visit(iri, "Open ↗")),
    part("Facts", facts, `SELECT * { <${iri}> ?property ?value }`),
    referrers.statements.length > 0 && part("What points here", referrers, `SELECT * { ?thing ?property <${iri}> }`),
  ];
}

/** What names a thing comes first, then its plain values, and long lists of links last. */
function grouped(statements, names, key) {
  const rank = ([property, rows]) => {
    const first = FIRST.indexOf(prefixed(property));
    return first >= 0 ? first : FIRST.length + (rows[0].term.type !== "literal") + (rows.length > VALUES_SHOWN);
  };
  const groups = [...Map.groupBy(statements, (row) => row.property)].sort((one, other) => rank(one) - rank(other));
  const values = (rows) =>
    rows.map((row) => h("div", term(row.term, names), row.inferred && h("span.badge", "inferred")));
  return h(
    "dl.facts",
    groups.map(([property, rows]) => [
      h("dt", thing(property)),
      h("dd", firstOf(rows, VALUES_SHOWN, values, `${key} ${property}`)),
    ]),
  );
}
