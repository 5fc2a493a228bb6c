import { h, route } from "./parts.js";
import { count } from "./wording.js";

/** One page of a long list. `load` is given a limit and an offset. */
export async function paged(view, parameters, size, load) {
  const page = Math.max(1, Math.min(1e9, Number.parseInt(parameters.page) || 1));
  const offset = (page - 1) * size;
  const rows = await load({ limit: size + 1, offset });
  const more = rows.splice(size).length > 0;
  const step = (label, to, possible) =>
    h("a.button", { href: possible && route(view, { ...parameters, page: to }) }, label);
  const range = rows.length ? `${count(offset + 1)} to ${count(offset + rows.length)}` : "";
  const pager =
    (page > 1 || more) && h("nav.pager", range, step("Previous", page - 1, page > 1), step("Next", page + 1, more));
  return { rows, pager };
}
