"""Forms: found as a browser finds them, labelled as a person reads them, and measured against the ontology."""

from ontocrawl.extraction.forms.controls import Control, Form
from ontocrawl.extraction.forms.extractor import FormExtractor
from ontocrawl.extraction.forms.finder import find_forms

__all__ = ["Control", "Form", "FormExtractor", "find_forms"]
