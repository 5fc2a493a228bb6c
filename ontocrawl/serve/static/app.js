// Shows the view that the address names, and follows the store as it changes.

import { failure, fill, h } from "./parts.js";
import { refreshState, state } from "./store.js";

const VIEWS = ["overview", "entries", "records", "ontology", "sparql", "describe"];
const POLL_MS = 2000;
const REST_FACTOR = 5; // A large store is asked less often, so that watching a crawl does not slow it.

const main = document.querySelector("main");
let showing = new AbortController();
let shown = {};

/** `followed` is false on loading the page, whose address may have come from anywhere. */
async function show({ followed = false, quietly = false } = {}) {
  const [, path, search] = location.hash.match(/^(?:#\/)?([^?]*)\??(.*)/s);
  const name = VIEWS.includes(path) ? path : VIEWS[0];
  showing.abort();
  const { signal } = (showing = new AbortController());
  for (const link of document.querySelectorAll(".top nav a"))
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  document.title = `${name} · ${state.store} · ontocrawl`;
  main.ariaBusy = String(!quietly);
  let content;
  try {
    const view = await import(`./views/${name}.js`);
    content = await view.render(Object.fromEntries(new URLSearchParams(search)), { signal, followed });
  } catch (error) {
    content = failure(error);
  }
  if (signal.aborted) return;
  fill(main, content);
  if (!quietly) scrollTo(0, 0);
  main.querySelector("[autofocus]")?.focus();
  main.ariaBusy = "false";
  shown = { name, version: state.version };
}

async function follow() {
  const started = performance.now();
  const status = document.querySelector("#state");
  try {
    if (!document.hidden || !shown.name) await refreshState();
    const activity = state.live && h("span.live", "live");
    fill(status, h("span", `${state.store} · ${state.ontology}`), activity);
    if (!shown.name) await show();
    else if (shown.name === "overview" && shown.version !== state.version && main.ariaBusy === "false") {
      await show({ quietly: true });
    }
  } catch (error) {
    fill(status, h("span.offline", { title: error.message }, error.status ? "no store" : "server stopped"));
    if (!shown.name) fill(main, failure(error));
  }
  setTimeout(follow, Math.max(POLL_MS, REST_FACTOR * (performance.now() - started)));
}

addEventListener("hashchange", () => state.store && show({ followed: true }));
follow();
