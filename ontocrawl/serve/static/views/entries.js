// The forms that were found. A user can put a question to the entries, and rule a form in or out.

import { menu, pager, toggle } from "../controls.js";
import { explanation } from "../explanation.js";
import { act, actionButton } from "../notices.js";
import { address, empty, h, heading, queryLink, route, table, text, thing } from "../parts.js";
import { kept } from "../place.js";
import { changeLog, iri, localName, select, state } from "../store.js";
import { pageLink } from "../values.js";
import { plural, shortUrl, words } from "../wording.js";
import { changeCard } from "./changes.js";

const PAGE_SIZE = 12;
const FILTERS = {
  site: (form) => [form.site],
  kind: (form) => [form.kind],
  concept: (form) => form.concepts?.split(" ") ?? [],
};

export async function render(parameters, { signal }) {
  const [every, changes] = await Promise.all([select("views/forms", {}, signal), changeLog(signal)]);
  const forms = every.filter((form) => parameters.all || form.entry);
  const passes = (form, ignored) =>
    Object.entries(FILTERS).every(
      ([name, of]) => name === ignored || !parameters[name] || of(form).includes(parameters[name]),
    );
  const options = (name, label) => {
    const groups = Map.groupBy(forms.filter((form) => passes(form, name)).flatMap(FILTERS[name]), (value) => value);
    return [...groups]
      .map(([value, { length }]) => [value, length, label(value)])
      .sort((one, other) => one[2].localeCompare(other[2]));
  };
  const found = forms.filter((form) => passes(form));
  const page = Math.max(1, Math.min(Number.parseInt(parameters.page) || 1, Math.ceil(found.length / PAGE_SIZE)));
  const answer = changes.find((change) => change.items && String(change.number) === parameters.answer);
  return [
    heading(parameters.all ? "Forms" : "Deep-web entries", queryLink(every)),
    every.some((form) => form.entry) && kept(`question-${state.mayChange}`, () => questionForm(every)),
    answer && changeCard(answer),
    h(
      "div.filters",
      toggle("all", parameters.all ? 1 : "", ["Entries", ""], ["All forms", 1]),
      menu("site", "Site", "All sites", options("site", String)),
      menu("kind", "Kind", "Any kind", options("kind", words)),
      menu("concept", "Concept", "Any concept", options("concept", localName)),
      h("b.total", parameters.all ? plural(found.length, "form") : plural(found.length, "entry", "entries")),
    ),
    found.length
      ? await cards(found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), signal)
      : empty(parameters.all ? "No form matches." : "None matches. “All forms” shows why each form was turned down."),
    pager({ page, size: PAGE_SIZE, total: found.length }),
  ];
}

/** A box for each property that the most entries take, and one for any words. */
function questionForm(forms) {
  const taken = Map.groupBy(forms.filter((form) => form.entry).flatMap(FILTERS.concept), (concept) => concept);
  const fields = state.shapes.flatMap((shape) => shape.fields).filter((field) => taken.has(field.iri));
  const box = (name, label, placeholder) => h("label", label, h("input", { name, placeholder, autocomplete: "off" }));
  const example = { money: "5..20", date: "1990..2000", integer: "100..300", number: "1..5" };
  async function onsubmit(event) {
    event.preventDefault();
    const { "@words": any, "@post": post, ...values } = Object.fromEntries(new FormData(event.target));
    const named = Object.entries(values).filter(([, value]) => value.trim());
    const terms = [...named.map(([name, value]) => `${name}=${value.trim()}`), any.trim()].filter(Boolean);
    const outcome = await act("Asking the entries", "ask", {
      terms,
      site: address().parameters.site,
      allow_post: Boolean(post),
    });
    if (outcome && address().path === "entries")
      location.hash = route("entries", { ...address().parameters, answer: outcome.number });
  }
  return h(
    "form.card.question",
    { onsubmit },
    h(
      "header",
      h("h2", "Ask the entries"),
      h("span.quiet", "Submits the forms of all sites, or of the one chosen below, and stores what they answer"),
    ),
    h(
      "div.boxes",
      fields.map((field) => box(localName(field.iri), field.label, example[field.type])),
      box("@words", "any words"),
    ),
    h(
      "footer",
      actionButton("Ask", "ask", null, { class: "button primary" }),
      h("label", h("input", { type: "checkbox", name: "@post" }), " Also forms that send by POST"),
    ),
  );
}

async function cards(forms, signal) {
  const values = { form: forms.map((row) => iri(row.form)) };
  const [summaries, fields] = await Promise.all(
    ["views/form-summaries", "views/form-fields"].map((name) => select(name, values, signal)),
  );
  const of = (form) => (row) => row.form === form.form;
  return h(
    "div.forms",
    forms.map((form) => formCard({ ...form, ...summaries.find(of(form)) }, fields.filter(of(form)))),
  );
}

function formCard(form, fields) {
  const badge = form.entry ? h("span.badge.yes", "entry") : h("span.badge", words(form.kind));
  const isRuled = form.ruledIn != null;
  const others = form.pages > 1 && ` and ${plural(form.pages - 1, "other page")}`;
  const rule = (label, verdict) =>
    actionButton(label, `rule ${form.form}`, () =>
      act("Deciding the site again", "rule", { form: form.form, verdict, before: form.ruledIn ?? null }),
    );
  return h(
    "section.card.form",
    h(
      "header",
      h(
        "h2",
        thing(form.form, form.site),
        badge,
        isRuled && h("span.badge", form.ruledIn ? "you ruled it in" : "you ruled it out"),
      ),
      isRuled ? rule("Withdraw ruling", null) : rule(form.entry ? "Rule out" : "Rule in", !form.entry),
    ),
    h(
      "p.where",
      form.page && ["On ", pageLink(form.page, form.title), others],
      form.action && [h("br"), h("code", `${form.method ?? ""} `, text(shortUrl(form.action)))],
    ),
    table(
      ["Label", "Control", "Matches"],
      [...Map.groupBy(fields, (row) => row.field).values()].map(fieldCells),
      "plain",
    ),
    explanation(form.entry ? "Why it is an entry" : "Why it is no entry", form.form),
  );
}

function fieldCells(matches) {
  const [{ label, name, type }] = matches;
  const match = ({ concept, score }) =>
    h(
      "a.chip.match",
      { href: route("describe", { iri: concept }), title: `Score ${score.toFixed(2)}` },
      localName(concept),
    );
  return [
    label ? text(label) : h("span.quiet", "no label"),
    [h("code", text(name)), " ", h("span.quiet", type)],
    matches.filter((row) => row.concept).map(match),
  ];
}
