// Numbers and names as they are written for people.

export const count = (number) => number.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const words = (name) =>
  name
    .replace(/([a-z])([A-Z])(?=[a-z])/g, "$1 $2")
    .replace(/[-_]/g, " ")
    .toLowerCase();
export const money = (amount) => amount.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 4 });

/** The value of a field of a record. */
export const shown = (field, value) => (field.type === "money" && value.toFixed ? money(value) : String(value));
