// Talks to the server: the state of the store, named queries, the views that it computes, and changes.

const XSD = "http://www.w3.org/2001/XMLSchema#";
const NUMBERS = new Set(["integer", "decimal", "double", "float"].map((name) => XSD + name));

/** The store's name, version, prefixes, named queries and record shapes, and what is being done to it. */
export const state = {};

// The token is kept for this origin, and taken out of the address so that a copied link does not carry it.
const given = new URLSearchParams(location.search).get("token");
if (given) {
  localStorage.setItem("token", given);
  history.replaceState(null, "", `/${location.hash}`);
}
const withToken = () => ({ Authorization: `Bearer ${localStorage.getItem("token")}` });

let lastShown;

/** `shown` is the version that the page shows. A server that is about to end waits for it to be the last. */
export async function refreshState(shown = lastShown) {
  lastShown = shown;
  const latest = await (await request(`/state?${queryString({ shown })}`, { headers: withToken() })).json();
  Object.assign(state, { version: null }, latest);
}

async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is `ontocrawl serve` running?");
  });
  if (!response.ok) throw Object.assign(new Error((await response.text()).trim()), { status: response.status });
  return response;
}

/** Empty values are left out. */
export const queryString = (parameters) => new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));

export const viewResponse = (name, parameters, signal) =>
  request(`/views/${name}?${queryString(parameters)}`, { signal });
export const view = async (name, parameters = {}, signal) => (await viewResponse(name, parameters, signal)).json();

export const changeLog = async (signal) => (await request("/changes", { signal })).json();

export async function change(path, values = {}) {
  const headers = { ...withToken(), "Content-Type": "application/json" };
  return (await request(`/changes/${path}`, { method: "POST", headers, body: JSON.stringify(values) })).json();
}

export function send(text, accept, signal) {
  const headers = { "Content-Type": "application/sparql-query", Accept: accept };
  return request("/sparql", { method: "POST", headers, body: text, signal });
}

/** A named query's text. The server binds the values as terms: pass an IRI as `iri(...)`. */
export async function queryText(name, values = {}, signal) {
  const pairs = Object.entries(values).flatMap(([key, terms]) => [terms ?? []].flat().map((each) => [key, each]));
  return (await request(`/queries/${name}?${new URLSearchParams(pairs)}`, { signal })).text();
}

export const iri = (value) => `<${value}>`;

/** All the rows of a named query, as plain values, with its text as `.text`. */
export async function select(name, values, signal) {
  const text = await queryText(name, values, signal);
  const terms = (await (await send(text, "application/sparql-results+json", signal)).json()).results.bindings;
  const rows = terms.map((row) => Object.fromEntries(Object.entries(row).map(([key, term]) => [key, plain(term)])));
  return Object.assign(rows, { text });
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

/** The shape of a row of an item or a record. */
export const shapeOf = (row) => state.shapes.find((shape) => shape.name === row.type);
