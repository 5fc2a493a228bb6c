import random

from tests.extraction.records.extracting import Crawl

BOOKS = {
    "Emma": "Jane Austen",
    "Dracula": "Bram Stoker",
    "Ivanhoe": "Walter Scott",
    "Kim": "Rudyard Kipling",
    "Nostromo": "Joseph Conrad",
    "Heidi": "Johanna Spyri",
}


def under_a_banner(title, author):
    """Only the other pages show that the top heading is the shop's."""
    return f"<title>Quill and Owl</title><h1>Quill and Owl</h1><h2>{title}</h2><p>Author: {author}<p>Price: £5"


def shop(page, titles=BOOKS):
    return {f"https://shop.example/{title}": page(title, BOOKS[title]) for title in titles}


def test_text_that_never_varies_is_template():
    def page(title, author):
        return under_a_banner(title, author).replace("Owl</title>", f"Owl | {title}</title>")

    crawl = Crawl().add(shop(page, ["Emma"]))
    assert [record["title"] for record in crawl.records()] == ["Quill and Owl"]
    crawl.add(shop(page, list(BOOKS)[1:]))
    assert [record["title"] for record in crawl.records()] == sorted(BOOKS)


def test_a_heading_that_varies_beats_a_banner_that_is_also_the_title():
    assert [record["title"] for record in Crawl().add(shop(under_a_banner)).records()] == sorted(BOOKS)


def test_a_constant_that_the_page_labels_is_kept():
    records = Crawl().add(shop(under_a_banner)).records()
    assert {record["price"] for record in records} == {5}


def test_a_constant_amount_without_a_label_is_no_price():
    def page(title, author):
        return f"<h1>{title}</h1><p>Author: {author}<p>Publisher: Tauchnitz<p>Year: 1900<p><i>£25</i>"

    assert Crawl().add(shop(page, ["Emma"])).records()[0]["price"] == 25
    records = Crawl().add(shop(page)).records()
    assert [(record["price"], record["priceCurrency"], record["incomplete"]) for record in records] == [
        (None, None, True)
    ] * 6


def test_a_position_that_held_sure_values_holds_the_next():
    def page(title, author):
        filler = "<p>A fine copy.</p>" * 20
        caption = "" if title == "Kim" else "ISBN "
        number = {"Kim": "9780141439587"}.get(title, "9780141439549")
        top = f"<title>{title}</title><h1>{title}</h1><p>by {author}<p>£{len(title)}"
        return f"{top}{filler}<div class=n>{caption}{number}, boxed</div>"

    def isbn_of_kim(crawl):
        return next(record["isbn"] for record in crawl.records() if record["title"] == "Kim")

    assert isbn_of_kim(Crawl().add(shop(page, ["Kim"]))) is None
    crawl = Crawl().add(shop(page, ["Kim"])).add(shop(page, set(BOOKS) - {"Kim"}))
    assert isbn_of_kim(crawl) == "9780141439587"
    assert crawl.select("SELECT ?e { ?e a book:Edition ; book:isbn '9780141439587' }")


def numbered(count):
    """The first few pages share an amount, which looks like template until the others come."""
    extra = ["<i>£25</i>" if n < 5 else f"<i>£{n}</i>" for n in range(count)]
    return {
        f"https://shop.example/{n}": under_a_banner(f"Volume {n}", "Edward Gibbon").replace(
            "Price: £5", f"Publisher: Strahan<p>Year: 1776<p>{extra[n]}"
        )
        for n in range(count)
    }


def test_the_graph_does_not_depend_on_the_order_or_the_batches():
    pages = numbered(40)
    at_once = Crawl().add(pages).facts()
    for seed, size in ((None, 5), (1, 7)):
        order, crawl = list(pages), Crawl()
        if seed:
            random.Random(seed).shuffle(order)
        for start in range(0, len(order), size):
            crawl.add({url: pages[url] for url in order[start : start + size]})
        assert crawl.facts() == at_once


def test_pages_that_are_read_again_after_a_crash_end_as_they_were():
    pages = numbered(8)
    crawl = Crawl().add(pages)
    before = crawl.facts()
    assert crawl.add(pages).facts() == before


def test_a_new_page_does_not_bring_the_old_ones_back_for_review():
    pages = numbered(61)
    last = dict([pages.popitem()])
    crawl = Crawl().add(pages)
    reviewed = []
    solutions = crawl.graph.solutions
    crawl.graph.solutions = lambda name, **values: reviewed.extend(values.get("page", ())) or solutions(name, **values)
    crawl.add(last)
    assert [page.value for page in reviewed] == list(last)
