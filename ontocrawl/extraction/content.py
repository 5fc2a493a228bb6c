"""A page's own text, without the navigation and notices that its site repeats around it."""

import turbohtml

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import texts
from ontocrawl.rdf import OC

_CONTENT = "main, [role=main], h1"


class Content:
    """Tells a page's main content from its boilerplate, by the CSS selectors in the weights."""

    def __init__(self, domain: Domain) -> None:
        self._never_text = ", ".join(texts(domain, OC.neverText))
        self._boilerplate = ", ".join(texts(domain, OC.boilerplateSelector))
        try:
            turbohtml.parse("").select(f"{self._never_text}, {self._boilerplate}")
        except ValueError as error:
            raise OntologyError(f"The weights give a bad CSS selector for boilerplate: {error}. Correct it.") from error

    def main_element(self, document: turbohtml.Document) -> turbohtml.Element:
        """The body, with its boilerplate cut out. That spoils the document for other uses, but saves copying it."""
        main = (document.select_one("body") or turbohtml.Element("body")).remove(self._never_text)
        for part in self._boilerplate_in(main):
            part.clear()
        return main

    def main_text(self, document: turbohtml.Document) -> str:
        """One line for each run of text between the tags of `main_element`."""
        return "\n".join(self.main_element(document).stripped_strings)

    def _boilerplate_in(self, root: turbohtml.Node) -> list[turbohtml.Element]:
        """What the selectors match, but for wrappers of the content: they get names such as "has-sidebar" too."""
        if not (suspects := root.select(self._boilerplate)):
            return []
        most = 0.7 * len(root.text)
        landmark = root.select_one(_CONTENT)
        wrappers = {landmark, *landmark.ancestors} if landmark else set()
        return [suspect for suspect in suspects if suspect not in wrappers and len(suspect.text) <= most]
