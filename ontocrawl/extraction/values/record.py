"""Records inside records, such as a job's employer or a product's offers."""

from ontocrawl.extraction.values.base import Found, Nested, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.ontology.shape import ValueType

_FIGURES = (ValueType.MONEY, ValueType.QUANTITY)


class NestedReader(ValueReader):
    """Reads a text as a nested record that has only its name. `markup/mapping.py` reads whole nodes."""

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        shape = self.field.nested
        # An offer is nothing without its amount, nor a table of nutrients without its figures.
        is_figures = shape and any(each.value_type in _FIGURES for each in shape.fields)
        if not shape or is_figures or text.startswith(("http://", "https://", "#")):
            return None
        name = self.readers[shape.name_field].parse(text, locale)
        return Found((Nested(shape, ((shape.name_field, name.values),)),)) if name else None

    def split(self, text: str) -> list[str]:
        """A name such as "Acme, Inc." or "Leeds, UK" is not a list."""
        return text.split("\n")
