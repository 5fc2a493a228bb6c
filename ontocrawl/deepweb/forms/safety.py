"""What is never submitted. Each check looks at the form as it is now, not as it was crawled."""

from ontocrawl.deepweb.entries import Entry
from ontocrawl.deepweb.forms.submission import Submission
from ontocrawl.deepweb.refusal import RefusalError
from ontocrawl.extraction.forms.controls import Form
from ontocrawl.extraction.forms.fields import FormField
from ontocrawl.extraction.forms.words import words_of_name
from ontocrawl.frontier.scope import Scope
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC
from ontocrawl.settings import Settings
from ontocrawl.web import urls

_TELLING = ("name", "id", "autocomplete", "placeholder", "aria-label", "title")
_LONGEST = 200


class Safety:
    def __init__(self, domain: Domain, *, allow_post: bool) -> None:
        self._allow_post = allow_post
        self._secret = any_pattern(domain, OC.secretField)
        self._scope = Scope(domain, Settings(), ())

    def check_entry(self, entry: Entry) -> None:
        """What can be refused without troubling the site."""
        if not entry.method:
            raise RefusalError("needs-script", "only a script can submit it")
        if entry.pages and not urls.is_web(entry.pages[0]):
            raise RefusalError("saved-page", "its form is on a saved page, which cannot be fetched afresh")
        self._check_method(entry.method)

    def check_form(self, form: Form, fields: list[FormField]) -> None:
        for kind, called in (("password", "a password"), ("file", "an upload")):
            if any(control.type == kind for control in form.controls):
                raise RefusalError("unsafe-form", f"its form has {called} field")
        texts = [control.element.attr(name) or "" for control in form.fillable for name in _TELLING]
        for text in [*texts, *(field.label.text for field in fields)]:
            if self._secret.search(" ".join(words_of_name(text[:_LONGEST]))):
                raise RefusalError("unsafe-form", f"its form has a password or payment field ({text[:40]})")

    def check_submission(self, submission: Submission) -> None:
        """A button may override the form's method and address."""
        self._check_method(submission.method)
        if self.acts(address := submission.action.partition("?")[0]):
            raise RefusalError("unsafe-form", f"its form is sent to {address}, which does more than search")

    def acts(self, url: str) -> bool:
        return self._scope.refusal(url) == "acting-link"

    def _check_method(self, method: str) -> None:
        if method == "POST" and not self._allow_post:
            raise RefusalError("needs-allow-post", "it is sent by POST, which needs --allow-post")
