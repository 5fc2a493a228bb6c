"""A real Chromium. Every address in these pages is a loopback server of the test's own."""

import json
import os
import shutil
import socket
import sys

import pytest

from ontocrawl.errors import ServiceError
from ontocrawl.settings import Render
from ontocrawl.web.messages import Request
from ontocrawl.web.render import browser as render
from ontocrawl.web.render import relay, tab
from tests.servers import Reply, redirect
from tests.web.fetching import drive, fetch, fetch_each

needs_browser = pytest.mark.skipif(not any(map(shutil.which, render._BROWSERS)), reason="no Chromium on PATH")


def script(code):
    return Reply(code, type="text/javascript")


def shell(code):
    return f"<!doctype html><div id=root></div><script>const show = text => root.append(text + '|'); {code}</script>"


@needs_browser
def test_auto_renders_shells_only_and_shares_their_scripts(site):
    page = '<meta charset="windows-1252"><div id=root>£</div><link rel=stylesheet href=/a.css><img src=/a.png>'
    site.routes |= {
        "/shell": Reply(f"{page}<script src=/app.js></script>".encode("cp1252"), 200, {"ETag": "1"}, "text/html"),
        "/app.js": script("fetch('/old').then(r => r.json()).then(book => root.append(book.title))"),
        "/old": redirect("/api"),
        "/api": Reply(json.dumps({"title": "Les Misérables"}), type="application/json"),
        "/full": "<p>A page that has its text already.</p>" * 50 + "<script src=/never.js></script>",
    }
    first, second, full = fetch_each(*map(site.url, ["/shell", "/shell?2", "/full"]), render=Render.AUTO)
    assert '<div id="root">£Les Misérables</div>' in first.body.decode() and first.body == second.body
    assert (first.rendered, first.charset, first.header("etag"), full.rendered) == (True, "utf-8", "", False)
    assert site.paths == ["/robots.txt", "/shell", "/app.js", "/old", "/api", "/shell?2", "/old", "/api", "/full"]
    assert all(seen.headers["User-Agent"].startswith("ontocrawl/") for seen in site.requests)


@needs_browser
def test_the_browser_reaches_nothing_by_itself_and_submits_nothing(site):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        direct, stun = (f"127.0.0.1:{each.getsockname()[1]}" for each in (tcp, udp))
        site.routes["/robots.txt"] = "User-agent: *\nDisallow: /private"
        site.routes["/"] = (
            f"<link rel=preconnect href=http://{direct}><iframe src=http://{direct}/frame></iframe>"
            f'<script type=speculationrules>{{"prefetch": [{{"urls": ["http://{direct}/next"]}}]}}</script>'
            "<form action=/get><input name=q></form><form action=/post method=post></form>"
        ) + shell(f"""
            for (const attempt of [
                () => new WebSocket('ws://{direct}/'),
                () => new WebTransport('https://{stun}/'),
                () => new Worker(URL.createObjectURL(new Blob(["fetch('http://{direct}/')"]))),
                () => navigator.serviceWorker.register('/worker.js'),
                () => navigator.sendBeacon('/beacon', 'x'),
                () => fetch('/order', {{method: 'POST'}}),
                () => fetch('/private'),
                () => window.open('http://{direct}/popup'),
                () => {{
                    const servers = [{{urls: 'stun:{stun}'}},
                                     {{urls: 'turn:{direct}?transport=tcp', username: 'a', credential: 'b'}}];
                    const peer = window.peer = new RTCPeerConnection({{iceServers: servers}});
                    peer.createDataChannel('x');
                    peer.setLocalDescription();
                }},
                () => setTimeout(() => [...document.forms].forEach(form => form.submit()), 100),
                () => setTimeout(() => location = 'http://{direct}/away', 200),
            ]) try {{ attempt() }} catch {{}}
            show('still here');
        """)
        response = fetch(site.url(), render=Render.ALWAYS)
        assert b"still here|" in response.body
        assert response.detail == "rendered without some requests: 1 not-get, 1 robots"
        assert site.paths == ["/robots.txt", "/"]
        for listener, receive in (tcp, tcp.accept), (udp, lambda: udp.recv(1)):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


@needs_browser
def test_another_origin_is_readable_only_if_it_says_so(site, other):
    other.routes |= {"/closed": "secret", "/open": Reply("shared", headers={"Access-Control-Allow-Origin": "*"})}
    targets = [other.url("/closed"), "/bounce", other.url("/open")]
    site.routes |= {
        "/": shell(f"for (const url of {targets}) fetch(url).then(r => r.text()).then(show)"),
        "/bounce": redirect(other.url("/closed")),
    }
    response = fetch(site.url(), render=Render.AUTO)
    assert b'<div id="root">shared|</div>' in response.body and "2 cross-origin" in response.detail


@needs_browser
def test_only_a_seeds_own_pages_can_spend_its_headers(site, other):
    site.routes |= {
        "/who": lambda seen: Reply(seen.headers.get("X-Key", "guest"), headers={"Access-Control-Allow-Origin": "*"}),
        "/who.js": lambda seen: script(f"show('{seen.headers.get('X-Key', 'guest')}')"),
    }
    other.routes["/bounce"] = redirect(site.url("/who"))
    for server, path in (site, "/who"), (other, "/bounce"):
        asking = shell(f"fetch('{path}').then(r => r.text()).then(show)")
        server.routes["/"] = f"{asking}<script src={site.url('/who.js')}></script>"
    own, foreign = fetch_each(site.url(), other.url(), render=Render.ALWAYS, headers={"X-Key": "secret"})
    assert b">secret|secret|<" in own.body and b">guest|guest|<" in foreign.body


@needs_browser
def test_another_sites_script_neither_spends_nor_sets_our_cookies(site, other):
    site.routes |= {
        "/in": Reply(headers={"Set-Cookie": "session=ours; SameSite=Strict"}),
        "/who": lambda seen: Reply(
            seen.headers.get("Cookie", "guest"), headers={"Access-Control-Allow-Origin": "*", "Set-Cookie": "seen=1"}
        ),
    }
    site.routes["/"] = other.routes["/"] = shell(f"fetch('{site.url('/who')}').then(r => r.text()).then(show)")
    _, foreign, own = fetch_each(site.url("/in"), other.url(), site.url(), render=Render.AUTO)
    assert b">guest|<" in foreign.body and b">session=ours|<" in own.body


@needs_browser
def test_a_tab_runs_workers_and_hands_over_what_a_form_would_send(site, other):
    site.routes |= {
        "/worker.js": script("importScripts('/lib.js'); onmessage = event => find(event.data).then(postMessage)"),
        "/lib.js": script("const find = q => fetch('/index?' + q).then(r => r.text())"),
        "/index": lambda seen: f"{seen.method} {seen.path} {seen.body.decode()}",
        "/away": redirect(other.url("/order"), 307),
        "/": "<form method=post action=/find><input id=q name=q><button id=go></button></form><a id=more>more</a>"
        + shell(f"""
            const worker = new Worker('/worker.js');
            worker.onmessage = event => show(event.data);
            q.oninput = () => worker.postMessage(q.value);
            more.onclick = () => ['/index', '/away', '{other.url("/order")}'].forEach(
                url => fetch(url, {{method: 'POST', body: 'p=2'}}).then(r => r.text()).then(show));
        """),
    }

    async def use(fetcher):
        async with fetcher.tab(await fetcher.fetch(Request(site.url()), render=False), allow_post=True) as opened:
            await opened.page.fill("#q", "emma")
            await opened.page.click("#more")
            shown = await opened.outcome()
            await opened.page.click("#go")
            return shown, await opened.outcome(), opened.refused

    shown, submission, refused = drive(use, [site.url()], render=Render.ALWAYS)
    assert b"GET /index?emma |" in shown.body and b"POST /index p=2|" in shown.body
    assert (submission.method, submission.url, submission.body) == ("POST", site.url("/find"), b"q=emma")
    assert "/find" not in site.paths and other.requests == [] and refused == {"not-get": 2}


@needs_browser
@pytest.mark.skipif(os.geteuid() != 0, reason="only as root is Chromium sure to have no sandbox")
def test_without_a_sandbox_nothing_is_fetched_unless_the_user_asks(site):
    with pytest.raises(ServiceError, match="--no-sandbox"):
        fetch(site.url(), render=Render.AUTO, no_sandbox=False)
    assert site.requests == []


def test_chrome_is_found_where_macos_keeps_it(tmp_path, monkeypatch):
    program = tmp_path / "Google Chrome.app/Contents/MacOS/Google Chrome"
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    monkeypatch.setattr(render, "_MAC_FOLDERS", [tmp_path])
    monkeypatch.setenv("PATH", "")
    assert render.find_browser() == str(program)


@needs_browser
def test_a_redirect_by_script_becomes_a_link_but_a_form_does_not(site):
    site.routes["/"] = shell("location = '/real?a&b'") + "<p>Moved"
    site.routes["/form"] = "<form action=/sent></form>" + shell("document.forms[0].submit()") + "<p>Sending"
    moved, form = fetch_each(site.url(), site.url("/form"), render=Render.AUTO)
    assert f'content="0; url={site.url("/real?a&amp;b")}"' in moved.body.decode()
    assert form.rendered and b"refresh" not in form.body
    assert (moved.detail, form.detail, site.paths) == ("", "", ["/robots.txt", "/", "/form"])


@needs_browser
def test_greedy_and_hanging_pages_end_and_the_next_one_renders(site, monkeypatch):
    monkeypatch.setattr(relay, "MAX_REQUESTS", 3)
    site.routes |= {
        "/greedy": shell("for (let n = 0; n < 9; n++) fetch('/data?' + n); setInterval(() => fetch('/data?0'), 50)"),
        "/huge": shell("show('x'.repeat(9999))"),
        "/hang": shell("while (true);"),
        "/": shell("show('fine')"),
    }
    greedy, huge = fetch_each(site.url("/greedy"), site.url("/huge"), render=Render.AUTO, max_bytes=5000)
    assert sum(path.startswith("/data") for path in site.paths) == 3 and "6 over-budget" in greedy.detail
    assert not huge.rendered and "size limit" in huge.detail

    async def hang_then_fine(fetcher):
        with monkeypatch.context() as hurry:
            hurry.setattr(tab, "SNAPSHOT_SECONDS", 0.2)
            hang = await fetcher.fetch(Request(site.url("/hang")))
        return hang, await fetcher.fetch(Request(site.url()))

    hang, fine = drive(hang_then_fine, [site.url()], render=Render.AUTO, timeout=2)
    assert (hang.status, hang.rendered, hang.body.decode()) == (200, False, site.routes["/hang"])
    assert b"fine|" in fine.body


def test_a_missing_or_broken_browser_is_one_clear_error(site, tmp_path):
    with pytest.raises(ServiceError, match="is not a program"):
        fetch(site.url(), render=Render.AUTO, chromium=tmp_path / "none")
    with pytest.raises(ServiceError, match="did not start"):
        fetch(site.url(), render=Render.AUTO, chromium=shutil.which("false"))


def test_without_the_extra_the_error_says_how_to_get_it(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "ontocrawl.web.render.browser", None)
    with pytest.raises(ServiceError, match=r"pip install .*\[render\]"):
        fetch(site.url(), render=Render.AUTO)
