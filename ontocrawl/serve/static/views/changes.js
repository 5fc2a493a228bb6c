// What was changed from this page since the server started, each with its Undo.

import { undoButton } from "../notices.js";
import { card, empty, firstOf, h, heading, table, text } from "../parts.js";
import { changeLog, shapeOf } from "../store.js";
import { itemTable, pageLink, written } from "../values.js";
import { count } from "../wording.js";

const ROWS_SHOWN = 25;

export async function render(parameters, { signal }) {
  const changes = await changeLog(signal);
  return [
    heading("Changes", "Since the server started"),
    changes.length ? changes.map(changeCard) : empty("None so far."),
  ];
}

export function changeCard(change) {
  const { number, summary, notes, undone, corrections = [], omitted, items = [] } = change;
  const unchecked = (row) => row.unchecked.length > 0 && h("span.badge", `${row.unchecked.join(", ")} not checked`);
  const answer = ([shape, rows]) =>
    firstOf(rows, ROWS_SHOWN, (some) => itemTable(shape, some, { note: unchecked }), `items ${number}`);
  return card(
    undone ? h("s", summary) : summary,
    undone ? h("span.badge", "undone") : undoButton(change),
    !undone && [
      corrections.length > 0 && firstOf(corrections, ROWS_SHOWN, correctionTable, `corrections ${number}`),
      [...Map.groupBy(items, shapeOf)].map(answer),
      (notes.length > 0 || omitted > 0) &&
        h(
          "footer",
          omitted > 0 && h("p", `And ${count(omitted)} more.`),
          notes.map((note) => h("p", text(note))),
        ),
    ],
  );
}

function correctionTable(rows) {
  const value = (tag, values) =>
    values == null
      ? h("span.quiet", "none")
      : h(
          tag,
          text(
            [values]
              .flat()
              .map((each) => written(each))
              .join("; "),
          ),
        );
  const cells = (row) => [
    pageLink(row.page, row.record),
    row.property,
    value("del", row.before),
    value("ins", row.after),
  ];
  return table(["On the page of", "Property", "Before", "After"], rows.map(cells));
}
