// A page's main text as elements. They are built from the parser's tokens, so nothing from the web is read as HTML.

import { h, table, visit } from "./parts.js";
import { Lexer } from "./vendor/marked.js";

const TAGS = { paragraph: "p", blockquote: "blockquote", strong: "strong", em: "em", del: "del", list_item: "li" };

export const markdown = (text) => elements(Lexer.lex(text));

const elements = (tokens) => tokens.map(element);

/** Images are named and not loaded, since this page fetches nothing from the internet. */
function element(token) {
  const inside = token.tokens ? elements(token.tokens) : token.text;
  switch (token.type) {
    case "heading":
      return h(`h${Math.min(token.depth + 1, 6)}`, inside);
    case "list":
      return h(token.ordered ? "ol" : "ul", { start: token.start || null }, elements(token.items));
    case "table":
      return table(
        token.header.map((cell) => h("th", element(cell))),
        token.rows.map(elements),
        "plain",
      );
    case "code":
      return h("pre", inside);
    case "codespan":
      return h("code", inside);
    case "link":
      return token.tokens?.[0]?.type === "image" ? inside : (visit(token.href, inside) ?? inside);
    case "image":
      return visit(token.href, `[${token.text || "image"}]`);
    case "br":
    case "hr":
      return h(token.type);
    default:
      return TAGS[token.type] ? h(TAGS[token.type], inside) : inside;
  }
}
