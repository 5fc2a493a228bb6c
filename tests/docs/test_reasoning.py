from tests.commands import select, succeed
from tests.pages import blocks, commands


def test_the_classes_in_the_manual_find_their_members(demo_copy):
    folder = demo_copy.parent
    (folder / "mine.omn").write_text(blocks("reasoning.md", "manchester")[0])
    crawl, *steps = commands("reasoning.md")
    assert crawl == ["run", "--demo", "--store", demo_copy.name]
    _, cheap, entries, clashes = (succeed(*step, cwd=folder) for step in steps)

    under_ten = select(demo_copy, "SELECT ?b { ?b a book:Book ; book:price ?price FILTER(?price < 10) }")
    assert 0 < len(under_ten) < len(select(demo_copy, "SELECT ?b { ?b a book:Book }"))
    assert select(demo_copy, "SELECT ?b { GRAPH oc:inferredGraph { ?b a :CheapBook } }") == under_ten
    assert "Pride and Prejudice" in cheap

    by_isbn = "SELECT DISTINCT ?e { ?e a oc:DeepWebEntry ; oc:hasField/oc:hasMatch/oc:concept book:isbn }"
    assert select(demo_copy, "SELECT ?e { ?e a :IsbnEntry }") == select(demo_copy, by_isbn)
    assert "/search" in entries
    assert "urn:" not in clashes
