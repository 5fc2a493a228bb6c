"""A project's weights and queries that name terms of an earlier release."""

from ontocrawl.ontology.project import Project


def test_a_file_that_names_a_retired_term_is_reported_and_replaces_no_bundled_one(tmp_path, caplog):
    files = {
        "weights/records.ttl": "oc:recordRules oc:leastValueScore 1.2 .",
        "queries/mine.rq": "SELECT * { ?source oc:clueScore ?score }",
        "queries/sites.rq": "# Without oc:clueScore\nSELECT * { ?page oc:site ?site ; oc:myOwnTerm [] }",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    project = Project(tmp_path)
    assert project.weights() == Project().weights()
    assert project.queries() == Project().queries() | {name: files[f"queries/{name}.rq"] for name in ("mine", "sites")}
    ignored, kept = caplog.messages
    assert all(part in ignored for part in ("records.ttl names oc:leastValueScore", "ignored", "ontocrawl reload"))
    assert "mine.rq names oc:clueScore" in kept
