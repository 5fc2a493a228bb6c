"""The examples in docs/teaching.md, on three pages of a shop."""

import ontocrawl
from tests.commands import succeed
from tests.pages import commands

PAGES = {
    "emma": """<title>Emma | Books</title><h1>Emma</h1><p>by <i>Jane Austen</i> with <i>Fiona Stafford</i>
        <p>Price: £9.99<p>Today <b>£7.99</b><p>Publisher: Corner Shelf<p>ISBN: 0-14-143958-0""",
    "new": """<title>New books</title><ul><li><a href=/emma>Emma</a> by Jane Austen <b>£7.99</b>
        <li><a href=/dracula>Dracula</a> by Bram Stoker <b>£6.00</b>
        <li><a href=/middlemarch>Middlemarch</a> by George Eliot <b>£9.00</b></ul>""",
    "about": "<title>Our books</title><h1>Our story</h1><p>by Ann Shelf<p>Price: £2.50<p>ISBN: 0-8044-2957-X",
}


def test_the_commands_explain_and_correct_the_shop(tmp_path):
    for name, html in PAGES.items():
        (tmp_path / f"{name}.html").write_text(f'<base href="https://shop.example/{name}">{html}', encoding="utf-8")
    store = ontocrawl.ingest(list(tmp_path.iterdir()), store=tmp_path / "ontocrawl-store", workers=1).store

    filled, explained, inspected, *_, examples, _ = (succeed(*each, cwd=tmp_path) for each in commands("teaching.md"))
    assert "shop.example" in filled
    assert "Corner Shelf" in explained and "Corner Shelf" in inspected
    assert "7.99" in examples
    with ontocrawl.Store(store) as corrected:
        (emma,) = (record for record in corrected.records() if record["main"])
    assert (emma["author"], emma["publisher"]) == (["Jane Austen", "Fiona Stafford"], None)
