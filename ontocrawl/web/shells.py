"""Tell a page that is an empty shell until its scripts run. Only `--render` can see more of such a page."""

from turbohtml import Document, Element, Node, Text

_LITTLE_TEXT = 100
_SOME_TEXT = 1000
_INLINE_CODE = 50
_CONTROL = 30  # A form is content too, however few its words: a control counts as this much text.
_NOT_CONTENT = frozenset(
    {"head", "script", "style", "noscript", "template", "svg", "nav", "header", "footer", "dialog"}
)
# Where the common frameworks put what they build.
_MOUNT = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root, [ng-view], [ui-view]"
_CODE_TYPES = frozenset({"", "module", "text/javascript", "application/javascript"})


def looks_like_shell(document: Document) -> bool:
    """It has scripts and next to no text, or only a little text beside an empty mount point."""
    length = _text_length(document, _SOME_TEXT)
    if length >= _SOME_TEXT or not any(map(_is_code, document.iter_elements("script"))):
        return False
    return length < _LITTLE_TEXT or any(not _text_length(mount, 1) for mount in document.select(_MOUNT)[:1])


def _text_length(top: Node, enough: int) -> int:
    """Stops at `enough`, so an ordinary page costs only its first few paragraphs."""
    length, pending = 0, [top]
    while pending and length < enough:
        for child in pending.pop().children:
            if isinstance(child, Text):
                length += len(child.text.strip())
            elif isinstance(child, Element) and child.tag not in _NOT_CONTENT:
                length += _CONTROL if child.tag == "input" and child.attr("type") != "hidden" else 0
                pending.append(child)
    return length


def _is_code(script: Element) -> bool:
    kind = (script.attr("type") or "").strip().lower()
    return kind in _CODE_TYPES and bool(script.attr("src") or len(script.text) >= _INLINE_CODE)
