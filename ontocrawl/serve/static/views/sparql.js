import { editor } from "../editor.js";
import { empty, failure, fill, h, route, table, term } from "../parts.js";
import { isNumber, queryText, send, state } from "../store.js";
import { count, plural } from "../wording.js";

const MOST_ROWS = 500;
const ACCEPT = "application/sparql-results+json, application/n-triples";
const DOWNLOADS = {
  rows: { csv: "text/csv", json: "application/sparql-results+json" },
  triples: { ttl: "text/turtle", jsonld: "application/ld+json" },
};
const STARTER = `# Ctrl+Enter runs the query. Type oc: to see the vocabulary.
SELECT ?page ?title ?relevance
WHERE { ?page oc:relevant true ; oc:relevance ?relevance ; dcterms:title ?title }
LIMIT 20
`;
const TERM = /<([^>]*)>|_:(\S+)|("(?:[^"\\]|\\.)*")(?:@(\S+)|\^\^<([^>]*)>)?/g;

export async function render({ query, name }, { signal, followed }) {
  const example = !query && Object.hasOwn(state.queries, name) && name;
  const results = h("section.card.results", empty("Press Run, or Ctrl+Enter."));
  let running = new AbortController();
  signal.addEventListener("abort", () => running.abort());

  async function run() {
    running.abort();
    const mine = (running = new AbortController());
    const stop = h("button.button", { onclick: () => (mine.abort(), fill(results, empty("Stopped."))) }, "Stop");
    fill(results, empty("Running… ", stop));
    const content = await answer(view.state.doc.toString(), mine.signal).catch(failure);
    if (!mine.signal.aborted) fill(results, content);
  }

  function changed(text) {
    sessionStorage.setItem("query", text);
    history.replaceState(null, "", route("sparql", { query: text }));
  }

  const view = editor(
    example ? await queryText(example, {}, signal) : (query ?? sessionStorage.getItem("query") ?? STARTER),
    { run, changed },
  );
  // A query in a link from elsewhere waits until the user has seen it.
  if (example || (query && followed) || view.state.doc.toString() === STARTER) run();
  const toolbar = h("footer", h("button.button.primary", { onclick: run }, "Run"), prefixes());
  return [
    h("div.heading", h("h1", "SPARQL")),
    h("div.workbench", examples(example), h("div", h("section.card.editor", view.dom, toolbar), results)),
  ];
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

async function answer(text, signal) {
  const started = performance.now();
  const response = await firstRows(text, signal);
  const isRows = response.headers.get("Content-Type").includes("json");
  const data = isRows ? await response.json() : triples(await response.text());
  const took = `${((performance.now() - started) / 1000).toFixed(2)} s`;
  if ("boolean" in data)
    return [h("header", h("h2", "Answer"), h("span.quiet", took)), h("p.boolean", String(data.boolean))];
  const rows = data.results.bindings;
  const size = rows.length > MOST_ROWS ? `The first ${count(MOST_ROWS)} rows` : plural(rows.length, "row");
  const downloads = Object.entries(DOWNLOADS[isRows ? "rows" : "triples"]).map(([suffix, type]) =>
    download(text, suffix, type),
  );
  const columns = data.head.vars.map((name) => (rows.some((row) => isNumber(row[name])) ? `#${name}` : name));
  return [
    h("header", h("h2", size), h("span.quiet", took), h("span.downloads", "Download all as ", downloads)),
    table(
      columns,
      rows.slice(0, MOST_ROWS).map((row) => data.head.vars.map((name) => term(row[name]))),
    ),
  ];
}

/** Only the parser knows whether a query can take a LIMIT. One that cannot is sent as it is. */
function firstRows(text, signal) {
  if (/^[^#]*\bLIMIT \d+( OFFSET \d+)?$/i.test(text.trim().split("\n").at(-1))) return send(text, ACCEPT, signal);
  return send(`${text}\nLIMIT ${MOST_ROWS + 1}`, ACCEPT, signal).catch((error) => {
    if (error.status !== 400) throw error;
    return send(text, ACCEPT, signal);
  });
}

/** N-Triples as a table of results. Its strings are escaped as JSON's are. */
function triples(text) {
  const vars = ["subject", "predicate", "object"];
  const asTerm = ([, uri, bnode, quoted, language, datatype]) => {
    if (quoted) return { type: "literal", value: JSON.parse(quoted), "xml:lang": language, datatype };
    return bnode ? { type: "bnode", value: bnode } : { type: "uri", value: uri };
  };
  const row = (line) => Object.fromEntries([...line.matchAll(TERM)].map((found, at) => [vars[at], asTerm(found)]));
  return {
    head: { vars },
    results: {
      bindings: text
        .split("\n", MOST_ROWS + 1)
        .filter(Boolean)
        .map(row),
    },
  };
}

function download(text, suffix, type) {
  async function save({ target }) {
    try {
      const href = URL.createObjectURL(await (await send(text, type)).blob());
      h("a", { href, download: `results.${suffix}` }).click();
      URL.revokeObjectURL(href);
    } catch (error) {
      target.closest("header").after(failure(error));
    }
  }
  return h("button.more", { onclick: save }, suffix.toUpperCase());
}
