import pytest
import turbohtml
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.fulltext.main_text import MainText

PARAGRAPHS = [
    "The ferry leaves the north quay at seven, and in winter it is still dark when the island comes into view.",
    "Most visitors walk the cliff path first, since the tide covers the causeway from noon until early evening.",
    "渡し船は朝七時に北の岸壁を出て、冬には島が見えてくる頃でもまだ暗いままです。多くの人はまず崖の道を歩きます。",
]
LINKS = "".join(f"<li><a href=/{name}>{name.title()}</a>" for name in ("home", "news", "walks", "ferries", "contact"))
PAGE = f"""<title>A day on the island</title><header><ul class=menu>{LINKS}</ul></header>
<div class=cookie-banner>We use cookies to improve your experience. Read our privacy policy.</div>
<div class=post><h1>A day on the island</h1><p>{PARAGRAPHS[0]}</p><img src=ferry.jpg alt=Ferry><script>track()</script>
<p>{PARAGRAPHS[1]}<p>Bring boots.<p>{PARAGRAPHS[2]}<h2>Sailings</h2>
<table><tr><th>Day<th>Leaves<tr><td>Monday<td>7:00</table><pre>if tide:\n    wait()</pre>
<p>Write &lt;b&gt; to <a href="../harbour">the harbour master</a>, who answers every letter within a week or so, and
<a href="javascript:pay()">pay</a> on board.</div>
<aside class=related><h3>Related posts</h3><ul>{LINKS}</ul></aside>
<footer>© Island News. All rights reserved.</footer>"""


def main_text(html):
    return MainText(turbohtml.parse(html))


def test_the_article_is_kept_whole_and_nothing_else():
    assert main_text(PAGE).plain().split("\n\n") == [
        "A day on the island",
        *PARAGRAPHS[:2],
        "Bring boots.",
        PARAGRAPHS[2],
        "Sailings",
        "Day\tLeaves\nMonday\t7:00",
        "if tide:\n    wait()",
        "Write <b> to the harbour master, who answers every letter within a week or so, and pay on board.",
    ]


def test_markdown_keeps_the_structure_and_nothing_that_could_run():
    markdown = main_text(PAGE).markdown("https://news.example/walks/island")
    for part in (
        "# A day on the island\n",
        "![Ferry](https://news.example/walks/ferry.jpg)",
        "| Monday | 7:00 |",
        "```\nif tide:\n    wait()\n```",
        "Write \\<b> to [the harbour master](https://news.example/harbour)",
    ):
        assert part in markdown
    assert not any(part in markdown for part in ("track", "javascript", "cookies", "Ferries", "rights"))


@pytest.mark.parametrize(
    ("html", "text"),
    [("", ""), ("<frameset></frameset>", ""), ("Hello", "Hello"), ("<body><noscript><p>Hello</noscript>", "Hello")],
)
def test_a_page_with_next_to_nothing(html, text):
    assert main_text(html).plain() == main_text(html).markdown("https://a.example/") == text


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(["<p>", "<td>", "<table>", "<a href=x>", "<h1>", "<pre>", "</div>", "<br>", "<img>", "é. "])
    )
)
def test_any_markup_gives_only_its_own_text(parts):
    html = "".join(parts)
    assert set(main_text(html).plain().split()) == {"é."} & set(html.replace(">", " ").split())
    assert "<" not in main_text(html).markdown("https://a.example/")
