// The editor, the named queries beside it, and the answer below it.

import { editor, mistakes } from "../editor.js";
import { downloadButtons } from "../notices.js";
import { empty, failure, fill, h, heading, route, table, term } from "../parts.js";
import { isNumber, queryText, send, state, view } from "../store.js";
import { plural } from "../wording.js";

const FORMATS = {
  row: { csv: "text/csv", json: "application/sparql-results+json" },
  triple: { ttl: "text/turtle", jsonld: "application/ld+json" },
};
const STARTER = `# Type oc: to see the vocabulary. Tab completes a word.
SELECT ?page ?title ?relevance
WHERE { ?page oc:relevant true ; oc:relevance ?relevance ; dcterms:title ?title }
LIMIT 20
`;

let last = {}; // The latest answer, for the Back button, which never runs a query.

export async function render({ query, name }, { signal, cause }) {
  const example = !query && Object.hasOwn(state.queries, name) && name;
  const text = example ? await queryText(example, {}, signal) : (query ?? sessionStorage.getItem("query") ?? STARTER);
  const results = h("section.card.results", empty("Press Run, or Ctrl+Enter."));
  let running = new AbortController();
  signal.addEventListener("abort", () => running.abort());

  async function run() {
    running.abort();
    const [mine, asked, { version }] = [(running = new AbortController()), box.state.doc.toString(), state];
    const stop = h("button.button", { onclick: () => (mine.abort(), fill(results, empty("Stopped."))) }, "Stop");
    last = {};
    fill(results, empty("Running… ", stop));
    const content = await answer(asked, mine.signal, mend);
    if (!mine.signal.aborted) showAnswer((last = { text: asked, content, version }));
  }

  function showAnswer({ content }) {
    fill(results, content);
    storeChanged(results);
  }

  function mend(asked, { from, to, fix }) {
    if (box.state.doc.toString() === asked) box.dispatch({ changes: { from, to, insert: fix } });
    run();
  }

  function changed(typed) {
    sessionStorage.setItem("query", typed);
    history.replaceState(history.state, "", route("sparql", { query: typed }));
  }

  const box = editor(text, { run, changed });
  if (cause === "back") last.text === text && showAnswer(last);
  else if (example || text === STARTER || (query && cause === "link")) run(); // One from elsewhere waits to be seen.
  const toolbar = h("footer", h("button.button.primary", { onclick: run, title: "Ctrl+Enter" }, "Run"), prefixes());
  return [
    heading("SPARQL"),
    h("div.workbench", examples(example), h("div", h("section.card.editor", box.dom, toolbar), results)),
  ];
}

/** The query is not run again by itself, since it may be costly. */
export function storeChanged(results = document.querySelector(".results")) {
  const note = results?.querySelector(".stale");
  if (note) note.hidden = last.version === state.version;
}

function examples(chosen) {
  const link = ([name, question]) =>
    h(
      "a",
      { href: route("sparql", { name }), title: question, "aria-current": name === chosen && "true" },
      h("b", name),
      h("small", question),
    );
  return h("nav.examples", { "aria-label": "Named queries" }, Object.entries(state.queries).map(link));
}

function prefixes() {
  const each = Object.entries(state.prefixes)
    .sort()
    .map(([prefix, namespace]) => [" ", h("code", { title: namespace }, `${prefix}:`)]);
  return h("span.quiet", "Predeclared", each);
}

async function answer(query, signal, mend) {
  const started = performance.now();
  const data = await view("answer", { query }, signal).catch((error) => ({ error }));
  const took = h("span.quiet", `${((performance.now() - started) / 1000).toFixed(2)} s`);
  if (signal.aborted) return null;
  const isBare = data.error?.status === 400 || data.boolean === false || data.rows?.length === 0;
  const found = isBare ? await mistakes(query) : [];
  const advice = found.map((mistake) =>
    h(
      mistake.severity === "error" ? "p.failure" : "p.warning",
      { role: "alert" },
      `Line ${mistake.line}: ${mistake.message} `,
      mistake.fix != null && h("button.more", { onclick: () => mend(query, mistake) }, "Fix and run"),
    ),
  );
  if (data.error) return found[0]?.severity === "error" ? advice : failure(data.error);
  const stale = h("span.stale", { hidden: true }, "The store has changed since.");
  if ("boolean" in data)
    return [h("header", h("h2", "Answer"), took, stale), h("p.boolean", String(data.boolean)), advice];
  const { kind, columns, rows, more, names } = data;
  const size = more ? `The first ${plural(rows.length, kind)} of more` : plural(rows.length, kind);
  const request = (suffix, stop) => send(query, FORMATS[kind][suffix], stop);
  const titles = columns.map((title, at) => (rows.some((row) => isNumber(row[at])) ? `#${title}` : title));
  return [
    h(
      "header",
      h("h2", size),
      took,
      stale,
      rows.length > 0 && downloadButtons("Download all as", "results", Object.keys(FORMATS[kind]), request),
    ),
    advice,
    rows.length > 0 &&
      table(
        titles,
        rows.map((row) => row.map((value) => term(value, names))),
      ),
  ];
}
