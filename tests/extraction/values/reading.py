"""Readers for the fields of the bundled ontologies."""

from functools import cache

from ontocrawl.extraction.dom import tidy
from ontocrawl.extraction.values import Readers
from ontocrawl.extraction.values.locale import locale_for
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.shape import compile_shapes


@cache
def compiled(ontology):
    domain = load_domain(ontology)
    return compile_shapes(domain)[0], Readers(domain)


def reader_of(field):
    """`field` is such as "books.price"."""
    ontology, name = field.split(".")
    shape, readers = compiled(ontology)
    return readers[next(each for each in shape.fields if each.name == name)]


def locale(language="en", host="shop.example"):
    return locale_for(language, host)._replace(base=f"https://{host}/a/b")


def parse(field, text, *place):
    found = reader_of(field).parse("\n".join(map(tidy, text.split("\n"))), locale(*place))
    return list(found.values) if found else []


def find(field, text, *place):
    """Each value with the text that it covers."""
    return [(text[each.start : each.end], *each.values) for each in reader_of(field).find(text, locale(*place))]
