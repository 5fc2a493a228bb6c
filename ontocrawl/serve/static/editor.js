// CodeMirror, set up for SPARQL: it completes the terms of this store, and marks mistakes.

import * as cm from "./vendor/codemirror.js";
import { prefixed, refreshState, select, state, view } from "./store.js";

const KEYWORDS = `SELECT CONSTRUCT DESCRIBE WHERE DISTINCT OPTIONAL FILTER UNION MINUS VALUES BIND GRAPH LATERAL EXISTS
  GROUP ORDER HAVING LIMIT OFFSET PREFIX COUNT SAMPLE GROUP_CONCAT CONTAINS STRSTARTS REGEX LCASE BOUND COALESCE`;
const FUNCTIONS = `xsd:boolean xsd:date xsd:dateTime xsd:decimal xsd:double xsd:duration xsd:integer xsd:string
  math:exp math:log math:log10 math:pow math:sqrt`;
const WORD = /[?$]?[\p{L}\p{N}_:-]+/u;

let terms = { options: [] };

export function editor(text, { run, changed }) {
  let hasChosen = false;
  const choose = () => void (hasChosen = true);
  const keys = [
    { key: "Mod-Enter", run: (target) => (cm.closeCompletion(target), run(), true) },
    { key: "ArrowDown", run: choose },
    { key: "ArrowUp", run: choose },
    { key: "Enter", run: (target) => (hasChosen || isUnfinished(target.state)) && cm.acceptCompletion(target) },
    { key: "Enter", run: cm.insertNewlineAndIndent },
    { key: "Tab", run: cm.acceptCompletion },
    { key: "Mod-/", run: cm.toggleComment },
  ];
  function updated(update) {
    if (!update.docChanged) return;
    hasChosen = false;
    changed(update.state.doc.toString());
  }
  return new cm.EditorView({
    doc: text,
    extensions: [
      cm.StreamLanguage.define(cm.sparql),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.lineNumbers(),
      cm.EditorView.lineWrapping,
      cm.bracketMatching(),
      cm.history(),
      cm.autocompletion({ override: [completions], icons: false, defaultKeymap: false }),
      cm.linter((target) => mistakes(target.state.doc.toString()).then((found) => found.map(diagnostic))),
      cm.keymap.of([...keys, ...cm.completionKeymap, ...cm.historyKeymap]),
      cm.EditorView.contentAttributes.of({ "aria-label": "SPARQL query" }),
      cm.EditorView.updateListener.of(updated),
    ],
  });
}

/** True only for the start of a term. Any variable is a whole word, even one that another begins with. */
function isUnfinished(editorState) {
  const before = editorState.sliceDoc(0, editorState.selection.main.head);
  const word = before.slice(-200).match(new RegExp(`${WORD.source}$`, "u"))?.[0] ?? "";
  const isStart =
    word.includes(":") && cm.selectedCompletion(editorState)?.label.toLowerCase().startsWith(word.toLowerCase());
  return Boolean(isStart) && !terms.options.some(({ label }) => label === word);
}

async function completions(context) {
  const word = context.matchBefore(WORD);
  if (!word) return null;
  const offer = (labels) => ({ from: word.from, options: labels.map((label) => ({ label })) });
  if (/^[?$]/.test(word.text))
    return offer([...new Set(context.state.doc.toString().match(/[?$]\w+/g))].filter((each) => each !== word.text));
  if (!word.text.includes(":"))
    return offer(KEYWORDS.split(/\s+/).filter((each) => word.text.length > 1 && each.startsWith(word.text)));
  await refreshState(); // The last poll may be from before a change of the ontology, and lack its prefix.
  if (terms.version !== state.version) terms = { version: state.version, options: await storeTerms() };
  const prefix = word.text.slice(0, word.text.indexOf(":") + 1);
  return { from: word.from, options: terms.options.filter(({ label }) => label.startsWith(prefix)) };
}

async function storeTerms() {
  const option = (row) => ({ label: prefixed(row.term), info: row.comment, boost: row.minor ? -99 : 0 });
  const known = (await select("views/terms")).map(option).filter(({ label }) => label);
  return [...known, ...FUNCTIONS.split(/\s+/).map((label) => ({ label }))];
}

/** Each has `from` and `to`, its `line`, a `message`, and perhaps the text that would `fix` it. */
export async function mistakes(query) {
  const found = query.trim() ? await view("mistakes", { query }).catch(() => []) : [];
  const upTo = (points) => [...query].slice(0, points).join(""); // The server counts code points.
  return found.map((each) => ({
    ...each,
    from: upTo(each.start).length,
    to: upTo(each.end).length,
    line: upTo(each.start).split("\n").length,
  }));
}

function diagnostic(mistake) {
  const apply = (target, from, to) => target.dispatch({ changes: { from, to, insert: mistake.fix } });
  return { ...mistake, actions: mistake.fix == null ? [] : [{ name: "Fix", apply }] };
}
