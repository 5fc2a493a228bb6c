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
_MOUNT = "[id]:is(#root, #app, #__next, #__nuxt, #___gatsby, #svelte), app-root, [ng-view], [ui-view]"
_CODE_TYPES = frozenset({"", "module", "text/javascript", "application/javascript"})


def looks_like_shell(document: Document) -> bool:
    """It has scripts and next to no text, or only a little text beside an empty mount point."""
    if not any(map(_is_code, document.iter_elements("script"))):
        return False
    if not _has_text(document, _LITTLE_TEXT):
        return True
    mount = document.select_one(_MOUNT)
    return mount is not None and not _has_text(mount, 1) and not _has_text(document, _SOME_TEXT)


def _has_text(top: Node, wanted: int) -> bool:
    """Stops as soon as it has seen enough, so an ordinary page costs only a paragraph or two."""
    pending = [top]
    while pending:
        for child in pending.pop():
            if type(child) is Text:
                wanted -= len(child.data.strip())
            elif type(child) is Element and (tag := child.tag) not in _NOT_CONTENT:
                wanted -= _CONTROL if tag == "input" and child.attr("type") != "hidden" else 0
                pending.append(child)
            if wanted <= 0:
                return True
    return False


def _is_code(script: Element) -> bool:
    kind = (script.attr("type") or "").strip().lower()
    return kind in _CODE_TYPES and bool(script.attr("src") or len(script.text) >= _INLINE_CODE)
