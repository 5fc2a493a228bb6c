// Compares prices: within a currency, or across those for which the user has given a rate.

import { dialog, h } from "./parts.js";

/** What one unit of each currency is worth in a common one, whose own rate is 1. This browser keeps them. */
const rates = () => JSON.parse(localStorage.getItem("rates")) ?? {};

export const ratesParameter = () =>
  Object.entries(rates())
    .map((pair) => pair.join(":"))
    .join();

/** Each offer that costs least `among` those that it can be compared with, if any of those costs more. */
export function cheapest(offers) {
  const known = rates();
  const worth = ({ price, currency }) => price * (known[currency] ?? 1);
  const groups = Map.groupBy(
    offers.filter((offer) => offer.currency),
    ({ currency }) => currency in known || currency,
  );
  return [...groups.values()].flatMap((rivals) => {
    const least = Math.min(...rivals.map(worth));
    const best = rivals.filter((offer) => worth(offer) === least);
    return best.length < rivals.length ? best.map((offer) => ({ offer, among: rivals })) : [];
  });
}

/** How these currencies are compared, and a button to change that. */
export function ratesNote(currencies) {
  if (currencies.length < 2) return null;
  const converted = currencies.filter((currency) => currency in rates());
  const how =
    converted.length > 1
      ? `${converted.join(", ")} are compared by your rates.`
      : "Prices are compared within each currency.";
  return h(
    "span.quiet",
    how,
    " ",
    h("button.more", { "data-key": "rates", onclick: () => editRates(currencies) }, "Set rates"),
  );
}

async function editRates(currencies) {
  const known = rates();
  const line = (name) =>
    h(
      "label.rate",
      `1 ${name} =`,
      h("input", { name, value: known[name], inputmode: "decimal", pattern: "\\s*\\d*[.,]?\\d+\\s*" }),
    );
  const help = h(
    "p.quiet",
    "Give your own currency a 1, and say what each other is worth in it. One with no rate is compared only with itself.",
  );
  const given = await dialog("Exchange rates", [help, currencies.map(line)], h("button.button.primary", "Save"));
  if (!given) return;
  for (const currency of currencies) known[currency] = Number(given[currency].replace(",", ".")) || undefined;
  localStorage.setItem("rates", JSON.stringify(known));
  dispatchEvent(new Event("typed"));
}
