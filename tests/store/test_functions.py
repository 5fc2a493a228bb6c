import pytest
from pyoxigraph import Store

from ontocrawl.store.graph import Graph
from ontocrawl.store.query.user_queries import UserQuery


def value(expression, **prefixes):
    (row,) = UserQuery(f"SELECT ({expression} AS ?value) {{}}").ask(Graph(Store(), prefixes, {}))
    return row[0] and row[0].value


@pytest.mark.parametrize(
    ("expression", "expected"),
    [("math:sqrt(6.25)", 2.5), ("math:pow(2, 10)", 1024), ("math:log(math:exp(2e0))", 2), ("math:log10(1000)", 3)],
)
def test_a_query_can_do_mathematics(expression, expected):
    assert float(value(expression)) == pytest.approx(expected)


@pytest.mark.parametrize("expression", ["sqrt(-1)", "log(0)", 'sqrt("4")', "sqrt(<urn:4>)", "pow(2)", "exp(1e9)"])
def test_an_argument_that_does_not_fit_leaves_the_result_unbound(expression):
    assert value(f"math:{expression}") is None


def test_an_ontology_keeps_its_own_math_prefix():
    assert value("math:Group", math="urn:algebra:") == "urn:algebra:Group"
