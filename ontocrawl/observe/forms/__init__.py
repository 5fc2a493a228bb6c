"""Forms: found as a browser finds them, labelled as a person reads them, and measured against the ontology."""

from ontocrawl.observe.forms.controls import Control, Form
from ontocrawl.observe.forms.finder import find_forms
from ontocrawl.observe.forms.identity import FormNamer, Identity
from ontocrawl.observe.forms.observer import FormObserver

__all__ = ["Control", "Form", "FormNamer", "FormObserver", "Identity", "find_forms"]
