// What goes on beside the views, shown at the foot of the window: downloads, and changes with their Undo.

import { fill, h, route } from "./parts.js";
import { change, state } from "./store.js";

export const READ_ONLY = "To make changes, open the address that `ontocrawl serve` printed.";

const tray = document.querySelector("#notices");
const work = h("div.notice.working");
let lastOutcome;
let asked = null; // What this page has asked the server to do.

function notice(kind, ...content) {
  const close = h("button.close", { "aria-label": "Dismiss", onclick: () => element.remove() }, "×");
  const element = h(`div.notice.${kind}`, { role: kind === "failed" && "alert" }, content, close);
  tray.append(element);
  return element;
}

/** `activity` is what the server says that it is doing, whichever page asked for it. */
export function showWork(activity) {
  if (!activity && !asked) return work.remove();
  fill(work, h("span", asked ?? "Changing the store", "…", activity !== "Starting" && h("small", activity)));
  if (!work.isConnected) tray.append(work);
}

/** Have the server change the store, and say what came of it. Gives the outcome, or nothing if it failed. */
export async function act(doing, path, values) {
  lastOutcome?.remove();
  asked = doing;
  showWork();
  try {
    const outcome = await change(path, values);
    const hasDetails = outcome.number && (outcome.corrections?.length || outcome.items || outcome.notes.length > 1);
    lastOutcome = notice(
      outcome.canUndo || !outcome.notes.length ? "done" : "failed",
      h("span", outcome.summary, outcome.notes.length === 1 && h("small", outcome.notes[0])),
      Boolean(hasDetails) && h("a", { href: route("changes") }, "Details"),
      undoButton(outcome),
    );
    return outcome;
  } catch (error) {
    lastOutcome = notice("failed", h("span", error.message));
  } finally {
    asked = null;
    showWork();
    dispatchEvent(new Event("changed"));
  }
}

addEventListener("hashchange", () => lastOutcome?.remove()); // The Changes view still has it.

/** It is disabled for one who lacks the token, and says why. */
export function actionButton(label, key, onclick, attributes) {
  const title = !state.mayChange && READ_ONLY;
  return h("button.action", { "data-key": key, disabled: !state.mayChange, title, onclick, ...attributes }, label);
}

export const undoButton = ({ number, canUndo }) =>
  canUndo && actionButton("Undo", `undo ${number}`, () => act("Undoing", `${number}/undo`));

/** `formats` are file suffixes. `request` takes one and a signal, and gives the response. */
export function downloadButtons(label, name, formats, request) {
  const button = (suffix) =>
    h("button.more", { "data-key": suffix, onclick: () => download(name, suffix, request) }, suffix.toUpperCase());
  return h("span.downloads", label, formats.map(button));
}

async function download(name, suffix, request) {
  const [file, stop, started] = [`${name}.${suffix}`, new AbortController(), Date.now()];
  const progress = h("small", "Preparing");
  const stopButton = h("button.action", { onclick: () => stop.abort() }, "Stop");
  const element = h("div.notice.working", h("span", `Downloading ${file}`, progress), stopButton);
  const clock = setInterval(() => fill(progress, `Preparing, ${Math.round((Date.now() - started) / 1000)} s`), 1000);
  tray.append(element);
  try {
    const response = await request(suffix, stop.signal);
    clearInterval(clock);
    const size = response.headers.get("Content-Length");
    const parts = await received(response, (bytes) => fill(progress, `${Math.round((100 * bytes) / size)}%`));
    // Excel garbles UTF-8 that lacks a byte order mark. Other programs stumble on one, so ASCII gets none.
    if (suffix === "csv" && parts.some((part) => part.some((byte) => byte > 127))) parts.unshift("\ufeff");
    const href = URL.createObjectURL(new Blob(parts));
    h("a", { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    if (!stop.signal.aborted) notice("failed", h("span", `${file} was not saved.`, h("small", error.message)));
  } finally {
    clearInterval(clock);
    element.remove();
  }
}

async function received(response, report) {
  const [reader, parts] = [response.body.getReader(), []];
  for (let bytes = 0, part; (part = (await reader.read()).value); report((bytes += part.length))) parts.push(part);
  return parts;
}
