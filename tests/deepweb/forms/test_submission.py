"""Each awkward form is submitted twice, by Chromium and by us, and the two requests must be the same."""

import re
from dataclasses import dataclass, field

import pytest

from ontocrawl.deepweb.forms.submission import submit
from ontocrawl.extraction.forms import find_forms
from ontocrawl.extraction.page import parse_page
from ontocrawl.web.messages import Response
from tests.browser import browser  # noqa: F401
from tests.servers import Reply, serve

GO = "<button id=go>Go</button>"
EXOTIC = "Brontë & Čapek: 50% ~*'€ 日本"


@dataclass
class Case:
    html: str
    values: dict = field(default_factory=lambda: {"q": "two words"})
    charset: str = "utf-8"
    """In the Content-Type header."""


def form(inside, attributes="", button=GO):
    return f"<form action=/sent {attributes}><input name=q>{inside}{button}</form>"


CASES = {
    "disabled": Case(
        form("""<input name=a value=1 disabled><input name=b value=2 readonly><input value=nameless>
        <fieldset disabled><legend><input name=c value=3></legend><legend><input name=d value=4></legend>
        <input name=e value=5><fieldset><legend><input name=f value=6></legend></fieldset></fieldset>
        <output name=g>7</output><template><input name=h value=8></template><input name=i value=9 hidden>""")
    ),
    "ticks": Case(
        form("""<input type=checkbox name=a><input type=checkbox name=b checked><input type=CheckBox name=c value=""
        checked><input type=checkbox name=d value=1 checked><input type=checkbox name=d value=2 checked>
        <input type=radio name=e value=1 checked><input type=radio name=e value=2 checked>
        <input type=radio name=f value=1><input type=radio name=g value=1 checked><input type=radio name=g value=2>
        <input type=hidden name=h value=0><input type=checkbox name=h value=1>"""),
        {"g": "2", "h": "1"},
    ),
    "menus": Case(
        form("""<select name=a><option disabled>x<option>  two
        words </select><select name=b><option selected>1<option selected>2</select><select name=c></select>
        <select name=d multiple><option selected>1<option>2<option selected value="">3</select>
        <select name=e size=3><option>1</select><select name=f><option selected disabled>1<option>2</select>
        <select name=g><optgroup disabled><option>1</optgroup><option label=shown>2</select>
        <select name=h><option>1<optgroup label=more><option value=deep>2</optgroup></select>"""),
        {"h": "deep"},
    ),
    "repeated names": Case(form("<input name=q value=second><input name='t[]' value=1><input name='t[]' value=2>")),
    "clean-up by type": Case(
        form(
            """<input name=a value=" x&#10;y "><input type=number name=b value=abc><input type=range name=c>
            <input type=range name=d min=10 max=20 value=99><input type=email name=e value=" a@b.example ">
            <input type=date name=f value=2020-02-30><input type=color name=g><input type=unheard name=h value=1>
            <input type=number name=i value=1.50><input type=color name=j value=#AABBCC>""",
            "novalidate",
        )
    ),
    "maxlength": Case(form("<input name=a maxlength=4>"), {"a": "Austen"}),
    "second button": Case(
        form("<input type=submit name=a value=A><input type=reset name=b><input type=button name=c value=C>").replace(
            GO, "<button id=go name=a value=v>Go</button><input name=after value=1><button name=d>D</button>"
        )
    ),
    "button without value": Case(form("", button="<input id=go type=submit name=s>")),
    "image button": Case(form("<input type=image name=other>", button="<input id=go type=image name=map alt=Go>")),
    "nameless image": Case(form("", button="<input id=go type=image alt=Go>")),
    "no button": Case(form("", button="")),
    "overrides": Case(form("", button="<button id=go formaction='/sent/b?x=1' formmethod=PoSt>Go</button>")),
    "enctype override": Case(form("", "method=post", "<button id=go formenctype=text/plain>Go</button>")),
    "back to GET": Case(form("", "method=post", "<button id=go formmethod=get>Go</button>")),
    "unknown method": Case(form("", "method=put enctype=multipart/form-data")),
    "query of a GET action": Case(form("").replace("/sent", "'/sent?lost=1#part'")),
    "query of a POST action": Case(form("", "method=post enctype=nonsense").replace("/sent", "' /sent?kept=1#part '")),
    "base": Case("<base href=/sent/deep/>" + form("").replace("/sent", "../up")),
    "no action": Case("<base href=/elsewhere/>" + form("", "method=post").replace("action=/sent", "")),
    "dirname": Case(
        form("""<input name=a dirname=a.dir><p dir=RTL><textarea name=b dirname=b.dir></textarea></p>
        <input name=c dirname=c.dir dir=auto><input type=checkbox checked name=d dirname=d.dir>"""),
        {"c": "12 ספר"},
    ),
    "newlines": Case(
        form(
            "<textarea name=a>\n\none\r\ntwo&#13;three</textarea><textarea name=b></textarea>"
            "<input type=hidden name='c&#10;d' value='x&#10;y&#13;z'>",
            "method=post",
        ),
        {"b": "typed\nlines"},
    ),
    "multipart": Case(
        form("<input type=hidden name='a\"&#10;é' value='x&#10;y'>", "method=post enctype=MULTIPART/form-data"),
        {"q": EXOTIC},
    ),
    "legacy multipart": Case(form("", "method=post enctype=multipart/form-data"), {"q": EXOTIC}, "windows-1252"),
    "plain text": Case(form("<input name=a value='1=2'>", "method=post enctype=text/plain"), {"q": EXOTIC}),
    "accept-charset": Case(
        form("<input type=hidden name=_charset_>", "accept-charset='unheard ISO-8859-2, utf-8'"), {"q": EXOTIC}
    ),
    "meta charset": Case("<meta charset=koi8-r>" + form(""), {"q": "Толстой é"}, ""),
    **{
        charset: Case(form("<input type=hidden name=_CHARSET_ value=x><input name=_charset_>"), {"q": EXOTIC}, charset)
        for charset in ("utf-8", "iso-8859-1", "windows-1251", "shift_jis", "euc-kr", "utf-16le")
    },
    # Python's codecs for these two lack the euro sign, which docs/deep-web.md admits.
    **{name: Case(form("<input type=hidden name=_charset_>"), {"q": "日本 ë"}, name) for name in ("gbk", "big5")},
    "form in a table": Case(
        "<table><form action=/sent><input type=hidden name=a value=1><tr><td><input name=q>"
        f"<td>{GO}</tr></form></table><input name=outside value=2>"
    ),
    "form attribute": Case(
        "<input name=a value=1 form=f>" + form("<input name=b form=other>", "id=f", "") + "<button id=go form=f>Go"
    ),
    "nested forms": Case(form("<form action=/inner><input name=a value=1>") + "<input name=b value=2></form>"),
}

FILL = """([name, value]) => {
  const fits = each => each.name === name && each.type !== "hidden";
  const controls = [...document.querySelectorAll("input, select, textarea")].filter(fits), first = controls[0];
  if (first.type === "radio" || first.type === "checkbox") controls.find(each => each.value === value).click();
  else if (first.tagName === "SELECT") first.value = value;
  else { first.focus(); document.execCommand("insertText", false, value); }
}"""
PRESS = "document.forms[0].requestSubmit(document.getElementById('go'))"


@pytest.fixture(scope="module")
def tab(browser):  # noqa: F811
    return browser.new_page()


@pytest.fixture(scope="module")
def site():
    with serve({"*": "<p>Results"}) as site:
        yield site


def comparable(method, url, headers, body):
    boundary = re.search("boundary=(.*)", headers.get("Content-Type") or "")
    same = [headers.get(name) or "" for name in ("Content-Type", "Origin", "Referer")]
    if boundary:
        return method, url, [each.replace(boundary[1], "") for each in same], body.replace(boundary[1].encode(), b"")
    return method, url, same, body or b""


@pytest.mark.parametrize("name", CASES)
def test_the_request_equals_chromiums(name, tab, site):
    case, url = CASES[name], site.url("/page?n=1")
    kind = f"text/html; charset={case.charset}" if case.charset else "text/html"
    body = f"<!doctype html><link rel=icon href=data:,>{case.html}".encode(case.charset or "ascii", "xmlcharrefreplace")
    site.routes["/page"] = Reply(body, type=kind)
    tab.goto(url)
    for pair in case.values.items():
        tab.evaluate(FILL, list(pair))
    site.requests.clear()
    with tab.expect_navigation():
        tab.evaluate(PRESS)
    seen = site.requests[0]

    page = parse_page(Response(url, 200, (("Content-Type", kind),), body))
    found = find_forms(page)[0]
    button = next((each for each in found.buttons if each.element.attr("id") == "go"), None)
    ours = submit(page, found, case.values, button).request()

    expected = comparable(seen.method, site.url(seen.path), seen.headers, seen.body)
    assert comparable(ours.method, ours.url, dict(ours.headers), ours.body) == expected


@pytest.mark.parametrize(
    "html", ["<form method=dialog><input name=q>", "<form action='javascript:go()'><input name=q>", "<input name=q>"]
)
def test_a_form_that_sends_nothing_to_the_web_gives_no_request(html):
    page = parse_page(Response("http://shop.example/", 200, body=html.encode()))
    assert submit(page, find_forms(page)[0], {"q": "x"}, None) is None
