import pytest

from ontocrawl.frontier.shapes import UrlShapes

NAMES = [first + last for first in ("Salt", "Glass", "Low", "Cold") for last in ("Roads", "Ferry", "Tide")]


@pytest.mark.parametrize(
    ("templates", "shapes"),
    [
        (["/book/{n}", "/author/{n}"], ["/book/#", "/author/#"]),
        (["/wiki/{name}", "/wiki/{name}/history", "/wiki/Talk:{name}"], ["/wiki/*", "/wiki/*/history", "/wiki/Talk:*"]),
        (["/?title={name}&do=edit", "/?do=log&title={name}"], ["/?do=edit&title=*", "/?do=log&title=*"]),
        (["/p/{name}_{n}.html", "/p/{name}_{n}.json"], ["/p/*.html", "/p/*.json"]),
        (["/list/?page={n}", "/list/?page={n}&f{n}=x"], ["/list?page=#", "/list?f#=x&page=#"]),
    ],
)
def test_a_shape_keeps_the_words_that_recur(templates, shapes):
    known = UrlShapes()
    made = [[f"http://a.test{each.format(n=n, name=name)}" for n, name in enumerate(NAMES)] for each in templates]
    for urls in made:
        for url in urls:
            known.count(url)
    assert [set(map(known.of, urls)) for urls in made] == [{f"a.test{shape}"} for shape in shapes]


def test_filters_that_combine_make_a_bounded_number_of_shapes():
    known = UrlShapes()
    queries = ("&".join(f"{name}=1" for bit, name in enumerate("abcdefghijk") if n >> bit & 1) for n in range(2000))
    assert len({known.of(f"http://a.test/?{query}") for query in queries}) <= 302
