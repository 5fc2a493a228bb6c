"""A page's own text, without the navigation and notices that its site repeats around it."""

from copy import copy

import turbohtml

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.tuning import texts
from ontocrawl.rdf import OC

_CONTENT = "main, [role=main], h1"


class Content:
    def __init__(self, domain: Domain) -> None:
        self._never_text = ", ".join(texts(domain, OC.neverText))
        self.boilerplate = ", ".join(texts(domain, OC.boilerplateSelector))
        """A CSS selector for what may be boilerplate."""
        try:
            turbohtml.parse("").select(f"{self._never_text}, {self.boilerplate}")
        except ValueError as error:
            raise OntologyError(f"The weights give a bad CSS selector for boilerplate: {error}. Correct it.") from error

    def main_element(self, document: turbohtml.Document) -> turbohtml.Element:
        """A copy of the body, less its boilerplate."""
        body = document.select_one("body")
        main = copy(body).remove(self._never_text) if body else turbohtml.Element("body")
        if suspects := main.select(self.boilerplate):
            _strip(main, suspects)
        return main

    def main_text(self, document: turbohtml.Document) -> str:
        """One line for each run of text between tags."""
        return "\n".join(self.main_element(document).stripped_strings)


def _strip(main: turbohtml.Element, suspects: list[turbohtml.Element]) -> None:
    """Wrappers get names such as "has-sidebar" too, so what holds the content, or most of the text, stays."""
    most = 0.7 * len(main.text)
    landmark = main.select_one(_CONTENT)
    wrappers = {landmark, *landmark.ancestors} if landmark else set()
    for suspect in suspects:
        if suspect not in wrappers and len(suspect.text) <= most:
            suspect.clear()
