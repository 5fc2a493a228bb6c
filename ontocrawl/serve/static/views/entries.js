import { paged } from "../paging.js";
import { empty, h, queryLink, route, table, text, thing, visit } from "../parts.js";
import { groupBy, iri, localName, select } from "../store.js";
import { count, plural, words } from "../wording.js";

const PAGE_SIZE = 12;
const CUES_SHOWN = 5;
const CONCEPTS_SHOWN = 30;

export async function render(parameters, { signal }) {
  const { all, concept } = parameters;
  const filter = { class: all ? "oc:Form" : "oc:DeepWebEntry" };
  const load = (range) => select("views/forms", { ...filter, concept: iri(concept) }, { ...range, signal });
  const [concepts, { rows, pager }] = await Promise.all([
    select("views/form-concepts", filter, { limit: CONCEPTS_SHOWN, signal }),
    paged("entries", parameters, PAGE_SIZE, load),
  ]);
  const choice = (label, to, chosen) =>
    h("a.chip", { href: route("entries", to), "aria-current": chosen && "true" }, label);
  return [
    h("div.heading", h("h1", all ? "Forms" : "Deep-web entries"), queryLink(rows)),
    h(
      "div.filters",
      h("div.switch", choice("Entries", { concept }, !all), choice("All forms", { concept, all: 1 }, !!all)),
      choice("any concept", { all }, !concept),
      concepts.map((row) =>
        choice(
          [localName(row.concept), h("small", count(row.forms))],
          { all, concept: row.concept },
          row.concept === concept,
        ),
      ),
    ),
    rows.length
      ? await cards(rows, signal)
      : empty("None has been found. “All forms” shows why each form was turned down."),
    pager,
  ];
}

async function cards(rows, signal) {
  const values = { form: rows.map((row) => iri(row.form)) };
  const [fields, cues] = await Promise.all(
    ["views/form-fields", "views/form-cues"].map((name) => select(name, values, { signal })),
  );
  const [fieldsOf, cuesOf] = [groupBy(fields, "form"), groupBy(cues, "form")];
  return [
    h(
      "div.forms",
      rows.map((form) => formCard(form, fieldsOf.get(form.form) ?? [], cuesOf.get(form.form) ?? [])),
    ),
    h("p.sources", queryLink(fields, "SPARQL for the fields"), queryLink(cues, "SPARQL for the cues")),
  ];
}

function formCard(form, fields, cues) {
  const badge = form.entry ? h("span.badge.yes", "entry") : h("span.badge", words(form.kind));
  const others = form.pages > 1 && ` and ${plural(form.pages - 1, "other page")}`;
  return h(
    "section.card.form",
    h("header", h("h2", thing(form.form, form.site)), badge),
    h(
      "p.where",
      "On ",
      thing(form.page, form.title),
      visit(form.page),
      others,
      form.action && [h("br"), h("code", `${form.method ?? ""} `, text(form.action))],
    ),
    table(["Label", "Control", "Matches"], [...groupBy(fields, "field").values()].map(fieldCells)),
    h(
      "footer",
      h("p", verdict(form)),
      h("p.cues", `Cues for “${words(form.kind)}”: `, cues.slice(0, CUES_SHOWN).map(cue)),
    ),
  );
}

function fieldCells(matches) {
  const [{ label, name, type }] = matches;
  const match = ({ concept, score, how, where }) =>
    h(
      "a.chip.match",
      { href: route("describe", { iri: concept }), title: `${how} ${where}` },
      localName(concept),
      h("small", score.toFixed(2)),
    );
  return [
    label ? text(label) : h("span.quiet", "no label"),
    [h("code", text(name)), " ", h("span.quiet", type)],
    matches.filter((row) => row.concept).map(match),
  ];
}

function cue({ cue, weight }) {
  return h(
    "span.cue",
    words(localName(cue)),
    h(weight < 0 ? "b.against" : "b", ` ${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(1)}`),
  );
}

function verdict({ entry, asserted, byItself, kind, score, threshold }) {
  const scored = `its words score ${score.toFixed(2)} for the domain, and ${threshold.toFixed(2)} is needed`;
  if (asserted) return `Your ontology says that it is ${entry ? "an" : "no"} entry.`;
  if (entry && byItself) return `A search form: ${scored}.`;
  if (entry) return `A search form: ${scored}. Its pages, which are in the domain, make up the rest.`;
  return kind === "search" ? `A search form, but ${scored}. Its pages do not make up the rest.` : "Not a search form.";
}
