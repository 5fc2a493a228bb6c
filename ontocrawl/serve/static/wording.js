// Numbers and names as they are written for people.

export const count = (number) => number.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const plural = (number, noun, nouns = `${noun}s`) => `${count(number)} ${number === 1 ? noun : nouns}`;
export const words = (name) =>
  name
    .replace(/([a-z])([A-Z])(?=[a-z])/g, "$1 $2")
    .replace(/[-_]/g, " ")
    .toLowerCase();
export const money = (amount) => amount.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 4 });
export const moment = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** A URL without its scheme and its escapes. */
export function shortUrl(url) {
  const short = url.replace(/^https?:\/\/(www\.)?/, "");
  try {
    return decodeURI(short);
  } catch {
    return short;
  }
}

/** PT1H30M as "1 h 30 min". */
export function duration(iso) {
  const units = { D: "d", H: "h", M: "min", S: "s" };
  const parts = /^P(\d+D)?(T.*)?$/.test(iso) ? [...iso.matchAll(/([\d.]+)([DHMS])/g)] : [];
  return parts.map(([, number, unit]) => `${number} ${units[unit]}`).join(" ") || iso;
}

const REASONS = {
  "acting-link": "links that do something, such as “add to cart”",
  nofollow: "links marked “nofollow”",
  robots: "forbidden by robots.txt",
  "robots-unreachable": "robots.txt could not be read",
  calendar: "links into an endless calendar",
  "growing-url": "addresses that keep growing",
  "not-a-page": "images and other files",
  "other-site": "links to other sites",
  excluded: "left out by --exclude",
  "not-included": "left out by --include",
  "site-limit": "past --max-pages-per-site",
  "host-paused": "the site asked for a long wait",
  "guarded-address": "addresses of a private network",
  dns: "host name not found",
  tls: "certificate or handshake failed",
  connection: "connection refused or dropped",
  "too-deep": "pages nested too deeply to read",
};

/** Why something was left out. Most reasons' names say it well enough. */
export const reason = (name) => REASONS[name] ?? words(name);
