from ontocrawl.deepweb.entries import Entry, Parameter
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.surfacing.selector import QuerySelector
from ontocrawl.extraction.forms.fields import FieldOption

MENUS = {"shelf": ["poetry", "fiction", "travel"], "binding": ["cloth", "paper"]}


def test_only_a_query_that_was_cut_off_is_narrowed():
    parameters = tuple(Parameter(name=name, type="select") for name in MENUS)
    entry = Entry(iri="urn:entry", site="", site_name="", method="GET", template="", parameters=parameters)
    options = {name: [FieldOption(each, each) for each in values] for name, values in MENUS.items()}
    selector, asked = QuerySelector([LiveForm(entry=entry, options=options)], [], []), []
    while choice := selector.choose():
        asked.append(values := dict(choice.probe.values))
        selector.finish(choice.probe, 37 if len(values) > 1 or values.get("shelf") in ("fiction", "travel") else 100)
    assert {values["shelf"] for values in asked if len(values) > 1} == {"poetry"}
