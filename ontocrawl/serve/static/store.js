// Talking to the server. Each view's rows come from a named query, whose text is kept so that the editor can show it.

const XSD = "http://www.w3.org/2001/XMLSchema#";
const NUMBERS = new Set(["integer", "decimal", "double", "float"].map((name) => XSD + name));

/** The store's name, prefixes, named queries and record shapes, and whether it is being written. */
export const state = {};

export async function refreshState() {
  Object.assign(state, await (await request("/state")).json());
}

async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is `ontocrawl serve` running?");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

export function send(text, accept, signal) {
  const headers = { "Content-Type": "application/sparql-query", Accept: accept };
  return request("/sparql", { method: "POST", headers, body: text, signal });
}

/** A named query's text. The server binds the values as terms: pass an IRI as `iri(...)` and text as `literal(...)`. */
export async function queryText(name, values = {}, signal) {
  const pairs = Object.entries(values).flatMap(([key, given]) => [given ?? []].flat().map((each) => [key, each]));
  return (await request(`/queries/${name}?${new URLSearchParams(pairs)}`, { signal })).text();
}

export const iri = (value) => (value ? `<${value}>` : null);
export const literal = (value) => `"${value}"`;

/** Rows of plain values, with the query's text as `.text` and the RDF terms as `.terms`. */
export async function select(name, values, { limit, offset = 0, descending, signal } = {}) {
  let text = await queryText(name, values, signal);
  if (descending) text = text.replace(" ASC(", " DESC("); // SPARQL has no variable for a direction.
  if (limit) text += `LIMIT ${limit}${offset ? ` OFFSET ${offset}` : ""}\n`;
  const terms = (await (await send(text, "application/sparql-results+json", signal)).json()).results.bindings;
  const rows = terms.map((row) => Object.fromEntries(Object.entries(row).map(([key, term]) => [key, plain(term)])));
  return Object.assign(rows, { text, terms });
}

export const isNumber = (term) => NUMBERS.has(term?.datatype);

function plain(term) {
  if (term.datatype === `${XSD}boolean`) return term.value === "true";
  return isNumber(term) ? Number(term.value) : term.value;
}

/** `oc:Page` for an IRI in a known namespace, else nothing. */
export function prefixed(value) {
  for (const [prefix, namespace] of Object.entries(state.prefixes).sort(([one], [other]) => !one - !other)) {
    const local = value.slice(namespace.length);
    if (value.startsWith(namespace) && /^[\p{L}\d_-]+$/u.test(local)) return `${prefix}:${local}`;
  }
}

export const localName = (value) => value.split(/[#/:]/).findLast(Boolean);

export function groupBy(rows, key) {
  const groups = new Map();
  for (const row of rows) (groups.get(row[key]) ?? groups.set(row[key], []).get(row[key])).push(row);
  return groups;
}
