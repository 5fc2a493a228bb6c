"""Chooses which of a form's buttons to press. One form may wrap a whole page, with several searches on it."""

from collections.abc import Sequence

from turbohtml import Element

from ontocrawl.deepweb.forms.controls import is_disabled
from ontocrawl.extraction.forms.controls import BOXES, Control, Form
from ontocrawl.extraction.forms.words import WordGroups, words_of_name

_SCRIPTED_LINKS = 'a[href^="javascript:" i], a[onclick]'
_MOST_BUTTONS = 100


def buttons_for(form: Form, filled: Sequence[Control], groups: WordGroups) -> list[Element]:
    """The buttons, and the links that act as one, best first for a person who has filled in these controls."""
    captions = {each.element: each.caption for each in form.buttons if each.type != "reset"}
    links = form.element.select(_SCRIPTED_LINKS) if form.element else []
    captions |= {link: link.text[:100] for link in links}
    said = {element: groups.find(words_of_name(caption)) for element, caption in captions.items()}
    # What needs a script is a button of the search only if it says so.
    fit = [each for each in captions if not is_disabled(each) and (submits(each) or said[each] & {"search", "go"})]
    last = max((each.element.position or (0, 0) for each in filled), default=(0, 0))
    filled_elements = {each.element for each in filled}
    other_boxes = {each.element for each in form.fillable if each.type in BOXES} - filled_elements

    def rank(button: Element) -> tuple[object, ...]:
        position = button.position or (0, 0)
        is_before = position < last
        is_foreign = is_before and _is_nearer(button, other_boxes, filled_elements)
        return (
            is_foreign,
            "search" not in said[button],
            "reset" in said[button],
            not submits(button),
            is_before,
            position,
        )

    return sorted(fit[:_MOST_BUTTONS], key=rank)


def submits(element: Element) -> bool:
    """True of a button that sends its form without a script."""
    return element.tag != "a" and Control.of(element).type in ("submit", "image")


def _is_nearer(button: Element, others: set[Element], filled: set[Element]) -> bool:
    """Whether the smallest element around a button that has a box has only the other boxes."""
    for holder in button.ancestors:
        inside = set(holder.iter_elements(("input", "select", "textarea")))
        if not inside.isdisjoint(filled | others):
            return inside.isdisjoint(filled)
    return False
