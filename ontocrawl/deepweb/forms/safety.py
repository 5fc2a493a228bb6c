"""What is never submitted. Each check looks at the form as it is now, not as it was crawled."""

from ontocrawl.deepweb.entries import Entry
from ontocrawl.deepweb.refusal import RefusalError
from ontocrawl.extraction.forms.controls import Form
from ontocrawl.extraction.forms.fields import FormField
from ontocrawl.extraction.forms.words import words_of_name
from ontocrawl.frontier.filters import LinkFilter
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC
from ontocrawl.web import urls
from ontocrawl.web.messages import Request

_TELLING = ("name", "id", "autocomplete", "placeholder", "aria-label", "title")
_LONGEST = 200


class Safety:
    """Raises a refusal for a form or a request that might do more than search."""

    def __init__(self, domain: Domain, *, allow_post: bool) -> None:
        self._allow_post = allow_post
        self._secret = any_pattern(domain, OC.secretField)
        self._links = LinkFilter(domain)

    def check_entry(self, entry: Entry, *, in_browser: bool = False) -> None:
        """What can be refused without troubling the site."""
        if not entry.method and not in_browser:
            raise RefusalError.needs_script()
        if entry.pages and not urls.is_web(entry.pages[0]):
            raise RefusalError("saved-page", "its form is on a saved page, which cannot be fetched afresh")
        self.check_method(entry.method)

    def check_form(self, form: Form, fields: list[FormField]) -> None:
        for kind, called in (("password", "a password"), ("file", "an upload")):
            if any(control.type == kind for control in form.controls):
                raise RefusalError("unsafe-form", f"its form has {called} field")
        texts = [control.element.attr(name) or "" for control in form.fillable for name in _TELLING]
        for text in [*texts, *(field.label.text for field in fields)]:
            if self._secret.search(" ".join(words_of_name(text[:_LONGEST]))):
                raise RefusalError("unsafe-form", f"its form has a password or payment field ({text[:40]})")

    def check_request(self, request: Request) -> None:
        """A button or a script may override the form's method and address."""
        self.check_method(request.method)
        if self.acts(address := request.url.partition("?")[0]):
            raise RefusalError("unsafe-form", f"its form is sent to {address}, which does more than search")

    def acts(self, url: str) -> bool:
        return self._links.acts(url)

    def is_page_link(self, url: str, anchor: str) -> bool:
        return not self._links.refusal(url, anchor)

    def check_method(self, method: str) -> None:
        if method == "POST" and not self._allow_post:
            raise RefusalError("needs-allow-post", "it is sent by POST, which needs --allow-post")
