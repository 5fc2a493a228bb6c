// CodeMirror, set up for SPARQL, completing the terms of this store's ontology.

import * as cm from "./vendor/codemirror.js";
import { prefixed, select } from "./store.js";

const KEYWORDS = `SELECT CONSTRUCT DESCRIBE WHERE DISTINCT OPTIONAL FILTER UNION MINUS VALUES BIND GRAPH LATERAL EXISTS
  GROUP ORDER HAVING LIMIT OFFSET PREFIX COUNT SAMPLE GROUP_CONCAT CONTAINS STRSTARTS REGEX LCASE BOUND COALESCE`;

export function editor(text, { run, changed }) {
  const keys = [
    { key: "Mod-Enter", run: () => (run(), true) },
    { key: "Enter", run: cm.insertNewlineAndIndent },
    { key: "Mod-/", run: cm.toggleComment },
  ];
  return new cm.EditorView({
    doc: text,
    extensions: [
      cm.StreamLanguage.define(cm.sparql),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.lineNumbers(),
      cm.bracketMatching(),
      cm.history(),
      cm.autocompletion({ override: [completer()], icons: false }),
      cm.keymap.of([...keys, ...cm.historyKeymap]),
      cm.EditorView.contentAttributes.of({ "aria-label": "SPARQL query" }),
      cm.EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
    ],
  });
}

function completer() {
  let terms;
  return async (context) => {
    const word = context.matchBefore(/[?$]?[\w:-]+/);
    if (!word) return null;
    if (/^[?$]/.test(word.text)) {
      const variables = new Set(context.state.doc.toString().match(/[?$]\w+/g));
      return {
        from: word.from,
        options: [...variables].filter((label) => label !== word.text).map((label) => ({ label })),
      };
    }
    if (!word.text.includes(":")) {
      const options = KEYWORDS.split(/\s+/)
        .filter((label) => word.text.length > 1 && label.startsWith(word.text))
        .map((label) => ({ label }));
      return { from: word.from, options };
    }
    terms ??= select("views/terms").then((rows) =>
      rows.map((row) => ({ label: prefixed(row.term), info: row.comment, boost: row.minor ? -99 : 0 })),
    );
    return { from: word.from, options: (await terms).filter((option) => option.label) };
  };
}
