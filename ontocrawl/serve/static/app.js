// Shows the view that the address names, and shows it anew whenever the store changes.

import { READ_ONLY, showWork } from "./notices.js";
import { address, empty, failure, fill, h, route } from "./parts.js";
import { currentPlace, isBeingUsed, pointerReleased, replaceContent, restorePlace } from "./place.js";
import { refreshState, state } from "./store.js";
import * as changes from "./views/changes.js";
import * as describe from "./views/describe.js";
import * as entries from "./views/entries.js";
import * as item from "./views/item.js";
import * as items from "./views/items.js";
import * as ontology from "./views/ontology.js";
import * as overview from "./views/overview.js";
import * as page from "./views/page.js";
import * as pages from "./views/pages.js";
import * as sparql from "./views/sparql.js";

const VIEWS = { overview, items, item, pages, page, entries, ontology, sparql, describe, changes };
const TABS = { item: "items", page: "pages" };
const POLL_MS = 1000;
const REST_FACTOR = 4; // A large store is asked less often, so that watching a crawl does not slow it.

const main = document.querySelector("main");
const places = new Map(); // Where the user was in each entry of the history.
let showing = new AbortController();
let shown = {};
let wake = () => {};

/**
 * `cause` is "load" for the page's first view, whose address may have come from anywhere; "link"; "back" for an entry
 * of the history that was seen before; "typing"; or "store" when only the store has changed.
 */
async function show(cause) {
  const { path, parameters } = address();
  if (path === "records") return location.replace(route("items", { search: parameters.search, kind: "record" }));
  const name = Object.hasOwn(VIEWS, path) ? path : state.shapes.length && !state.live ? "items" : "overview";
  if (path !== name) history.replaceState(history.state, "", `#/${name}`);
  if (!history.state) history.replaceState({ entry: Math.random() }, "");
  const next = { name, page: parameters.page, entry: history.state.entry, stamp: stamp(), version: state.version };
  if (cause === "store" && shown.stamp && VIEWS[name].storeChanged) {
    VIEWS[name].storeChanged();
    shown = next;
    return;
  }
  places.set(shown.entry, currentPlace());
  showing.abort();
  const { signal } = (showing = new AbortController());
  for (const link of document.querySelectorAll(".top nav a"))
    link.ariaCurrent = link.hash === `#/${TABS[name] ?? name}` ? "page" : null;
  main.ariaBusy = String(cause !== "store");
  let content;
  try {
    content = await VIEWS[name].render(parameters, { signal, cause });
  } catch (error) {
    if (signal.aborted) return;
    content = [
      ...main.querySelectorAll(name === shown.name ? ":scope > :is(.heading, [data-kept])" : "_"),
      failure(error),
    ];
    if (!error.status) next.stamp = null; // The server is away, so try again when it is back.
  }
  await pointerReleased();
  if (signal.aborted) return;
  const here = currentPlace();
  replaceContent(main, content);
  if (cause === "back" && places.has(next.entry)) restorePlace(places.get(next.entry));
  else if (name !== shown.name || (cause === "link" && TABS[name]) || (cause === "link" && name === "describe"))
    restorePlace({ top: 0, open: [], focus: cause === "load" ? null : "main" });
  else restorePlace(next.page === shown.page ? here : { ...here, top: 0 });
  document.title = `${main.querySelector("h1")?.textContent ?? name} · ${state.store} · ontocrawl`;
  main.ariaBusy = "false";
  shown = next;
}

const stamp = () => `${state.version} ${state.changes} ${state.mayChange}`;

async function follow() {
  const started = performance.now();
  try {
    if (!document.hidden || !shown.name || state.live) await refreshState(shown.version);
    showState();
    if (!state.version) {
      fill(main, empty("Waiting for the crawl to make its store…"));
      shown = {};
    } else if (!shown.name) await show("load");
    else if (shown.stamp !== stamp() && main.ariaBusy === "false" && !state.working && !isBeingUsed())
      await show("store");
  } catch (error) {
    showState(error);
    if (!shown.name) fill(main, failure(error));
  }
  const pause = Math.max(POLL_MS, state.live ? REST_FACTOR * (performance.now() - started) : 0);
  await new Promise((resolve) => setTimeout((wake = resolve), pause));
  follow();
}

function showState(error) {
  const lost = error && h("span.offline", { title: error.message }, error.status ? "no store" : "server stopped");
  const live = state.live && !state.working && h("span.live", "live");
  fill(
    document.querySelector("#state"),
    h("span", [state.store, state.ontology].filter(Boolean).join(" · ")),
    !state.mayChange && h("span.badge", { title: READ_ONLY }, "read-only"),
    lost || live,
  );
  document.querySelector(".top [href='#/changes']").hidden = !state.changes;
  document.body.classList.toggle("offline", Boolean(error));
  showWork(error ? null : state.working);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => state.version && show(history.state ? "back" : "link"));
addEventListener("typed", () => show("typing"));
addEventListener("changed", () => wake());
follow();
