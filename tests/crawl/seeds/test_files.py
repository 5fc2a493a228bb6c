import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.crawl.seeds.files import parse_seed, read_seeds
from ontocrawl.errors import InputError

A, B = "https://a.example/x,y", "https://b.example/"


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.org", "https://example.org/"),
        (" HTTP://Example.org:80/Books#top ", "http://example.org/Books"),
        ("localhost:8000/a b", "http://localhost:8000/a%20b"),
        ("bücher.example/ä", "https://xn--bcher-kva.example/%C3%A4"),
    ],
)
def test_a_seed_may_be_typed_as_in_a_browser(typed, url):
    assert parse_seed(typed) == url


@pytest.mark.parametrize(
    "saved",
    [
        f"{A}\n{B}".encode(),
        f"# shops\r\n\r\n  {A}  # first\r\n{B}\r\n".encode("utf-8-sig"),
        f"{A}\r{B}\r".encode("utf-16"),
        f'"{A}";\n"{B}";\n;\n'.encode(),
        f"{A}, {B}".encode(),
        f"{A}\t{B}\t".encode(),
        f"Shops, old and new\n{A}\n{B}".encode(),
        f"URL\n{A}\n{B}".encode(),
        f"{A}\t4.5\n{B}\t3.0".encode(),
        f'"{A}",4.5\n{B},3.0'.encode(),
        f"Node.js;{A}\nCafé;{B}".encode("cp1252"),
        f'My shops\n\nName,Logo,URL\n"A, and\nsons",{B}a.png,"{A}"\nNone yet,,\nB,{B}b.png,b.example'.encode(),
        f"sep=;\nAdresse;Note\n{A};4,5\n{B};3,0\n".encode("utf-8-sig"),
        f'<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF="{A}" ICON_URI="{B}i.png">a.com</A>'
        f'<DT><A HREF="javascript:go()">Go</A><DT><A HREF="{B}">B</A></DL>'.encode(),
        json.dumps({"children": [{"uri": A, "iconUri": f"{B}i.png"}, {"children": [{"url": B, "name": A}]}]}).encode(),
    ],
)
def test_a_seeds_file_may_be_saved_in_any_usual_way(tmp_path, saved):
    (tmp_path / "seeds").write_bytes(saved)
    assert read_seeds(tmp_path / "seeds") == [A, B]


@pytest.mark.parametrize(
    ("saved", "complaint"),
    [
        (f"{A}\nshops\n", "line 2"),
        (f"{A} my shop", "has a space"),
        ("a.example/books b.example/books", "has a space"),
        (f"{A}\n4.5\n", "line 2"),
        (f"htp://a.example\n{B}", "line 1"),
        (f"url,stars\n{B},4\nsoon,5", "line 3"),
        (f"From,To\n{B}a,{B}b", "columns 1 and 2"),
        (f"{B}a,4.5\n{B}b,3", "another column or part of the URLs"),
        (f"intranet:8080\n{B}", "line 1"),
        ("PK\x03\x04", "as CSV"),
        ("# none\n", "no URLs"),
        (f"{A}é", "not UTF-8"),
    ],
)
def test_a_bad_seeds_file_names_the_cause(tmp_path, saved, complaint):
    (tmp_path / "seeds").write_bytes(saved.encode("cp1252"))
    with pytest.raises(InputError, match=complaint):
        read_seeds(tmp_path / "seeds")


@given(st.sampled_from(["", "http://", "a.b", "https://a.example/"]), st.text())
def test_any_text_gives_a_stable_url_or_a_clear_error(start, rest):
    try:
        url = parse_seed(start + rest)
    except InputError as error:
        assert "seed" in str(error)
    else:
        assert parse_seed(url) == url
