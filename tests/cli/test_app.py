from tests.commands import succeed


def test_text_that_the_locale_cannot_show_is_escaped(tmp_path, monkeypatch):
    (tmp_path / "page.html").write_text("<meta charset=utf-8><title>Émile</title>", encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert r"\xc9mile" in succeed("inspect", tmp_path / "page.html")
