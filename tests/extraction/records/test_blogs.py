"""The pages of a blog, of which only a post is an article. No weight is fitted on these pages."""

import pytest

from tests.extraction.records.extracting import record_of, records_of

TEXT = """<p>The harbour wall will be rebuilt before the winter, the council said on Monday, after a survey found that
the storms of last year had washed out much of its core.</p><p>Work starts in June and will close the north quay for ten
weeks. The ferry will use the old slipway in that time, and the fish market moves to the square.</p><p>The cost is to be
shared with the county, which also pays for a new light at the end of the wall.</p>"""
POSTS = {
    "harbour-wall": "Harbour wall to be rebuilt before the winter",
    "ferry": "Ferry timetable changes from next week",
    "orchestra": "School orchestra wins the county prize",
}


def page(title, content):
    return f'<title>{title}</title><header><h1><a href="/">Quay Notes</a></h1></header><main>{content}</main>'


def post(beside="", after=""):
    headline = POSTS["harbour-wall"]
    content = f"""<article><h1>{headline}</h1><p>By Ida Strand, <time>3 March 2024</time></p>{beside}
    <div class="entry-content">{TEXT}</div></article>{after}"""
    return record_of(page(headline, content), url="https://quay.example/2024/03/harbour-wall", ontology="articles")


def test_a_post_is_not_named_after_its_blog():
    found = post()
    assert (found["headline"], found["author"]) == (POSTS["harbour-wall"], ["Ida Strand"])


@pytest.mark.parametrize(
    "byline",
    [
        "By Ida Strand | 3 March 2024",
        "Posted by Ida Strand on March 3, 2024 in News",
        "Posted on March 3, 2024 by Ida Strand",
        "Ida Strand · March 3, 2024 · 4 min read",
    ],
)
def test_a_byline_gives_author_and_day_and_is_no_part_of_the_body(byline):
    html = page(POSTS["harbour-wall"], f"<h1>{POSTS['harbour-wall']}</h1><p>{byline}</p>{TEXT}")
    found = record_of(html, url="https://quay.example/2024/03/harbour-wall", ontology="articles")
    assert (found["author"], found["datePublished"]) == (["Ida Strand"], "2024-03-03")
    assert found["body"].startswith("The harbour wall")


def test_a_category_is_no_publisher():
    assert post(beside='<p><a href="/category/local-politics">Local Politics</a></p>')["publisher"] is None


def test_the_title_of_a_part_of_the_page_is_no_section():
    assert post(after='<div><span class="section-title">Leave a reply</span></div>')["section"] is None


@pytest.mark.parametrize("markup", ["", 'itemscope itemtype="https://schema.org/BlogPosting"'])
@pytest.mark.parametrize("path", ["", "tag/harbour/"])
def test_a_page_of_whole_posts_is_no_article(path, markup):
    content = "".join(
        f"""<article {markup}><h2><a href="/2024/03/{slug}">{headline}</a></h2>
        <time itemprop="datePublished" datetime="2024-03-0{day}">{day} March 2024</time>{TEXT}</article>"""
        for day, (slug, headline) in enumerate(POSTS.items(), 1)
    )
    found = records_of(page("Quay Notes", content), f"https://quay.example/{path}", "articles")
    assert [(each["main"], each["headline"]) for each in found] == [(False, each) for each in POSTS.values()]


@pytest.mark.parametrize("address", ["/harbour-wall.html", "/?p=17", "/2024/03/harbour-wall"])
def test_a_headline_that_links_to_its_page_is_that_pages(address):
    headline = POSTS["harbour-wall"]
    content = f'<article><h2><a href="{address}">{headline}</a></h2><p>By Ida Strand, 3 March 2024</p>{TEXT}</article>'
    html = page(f"Quay Notes - {headline}", content)
    found = record_of(html, url=f"https://quay.example{address}", ontology="articles")
    assert (found["main"], found["headline"]) == (True, headline)


def test_an_archive_of_one_post_is_not_that_post():
    content = f"""<h1>Archive</h1><article itemscope itemtype="https://schema.org/Article">
    <time itemprop="datePublished" datetime="2024-03-03">03-03</time>
    <h2 itemprop="headline"><a itemprop="url" href="/2024/03/ferry">{POSTS["ferry"]}</a></h2></article>"""
    found = records_of(page("Archive", content), "https://quay.example/archives/2024/03/", "articles")
    assert [(each["main"], each["headline"]) for each in found] == [(False, POSTS["ferry"])]
