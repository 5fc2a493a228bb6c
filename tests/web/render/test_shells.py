import pytest
import turbohtml

from ontocrawl.web.render.shells import looks_like_shell

SCRIPT = '<script src="/app.js"></script>'
PROSE = "<p>Some words that a reader would see on the page.</p>"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"<div id=root></div>{SCRIPT}", True),
        (f"<p>Loading…</p><noscript>{PROSE * 50}</noscript>{SCRIPT}", True),
        (f"<nav>{PROSE * 50}</nav><main></main><footer>{PROSE * 50}</footer>{SCRIPT}", True),
        (f"{PROSE * 5}<app-root> </app-root>{SCRIPT}", True),
        ("<div></div><script>fetch('/api').then(r => r.text()).then(t => document.body.append(t))</script>", True),
        (f"<div id=root>{PROSE * 5}</div>{SCRIPT}", False),
        (f"{PROSE * 50}<div id=app></div>{SCRIPT}", False),
        ("<div id=root></div>", False),
        (f"<form>Name <input> Password <input type=password> <input type=submit></form>{SCRIPT}", False),
        (f'<script type="application/ld+json">{"{}" * 99}</script>', False),
    ],
    ids=range(10),
)
def test_a_shell_has_scripts_and_little_else(html, expected):
    assert looks_like_shell(turbohtml.parse(html)) is expected
