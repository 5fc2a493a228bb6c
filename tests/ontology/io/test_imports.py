import pytest

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Imports
from ontocrawl.ontology.load import load_domain
from tests.ontology.authoring import PREFIXES, by_name, write
from tests.servers import Reply, serve

OTHER = "http://example.org/other"
CATALOG = """<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
<group xml:base="far%20away/"><uri name="{}" uri="kept.owl"/></group></catalog>"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def importing(folder, iri):
    return write(folder / "my.ttl", ":Gull a owl:Class .", imports=[iri])


def test_bundled_ontologies_resolve_offline(tmp_path):
    assert {"Gull", "Book"} < set(by_name(load_domain(importing(tmp_path, "https://w3id.org/ontocrawl/books"))))


@pytest.mark.parametrize("iri", [OTHER, "https://w3id.org/ontocrawl/books"])
def test_the_catalog_names_the_file(tmp_path, iri):
    write(tmp_path / "far away/kept.owl", ":Tern a owl:Class .", iri=iri)
    (tmp_path / "catalog-v001.xml").write_text(CATALOG.format(iri))
    assert set(by_name(load_domain(importing(tmp_path, iri)))) == {"Gull", "Tern"}


def test_a_file_nearby_is_known_by_its_iri_and_may_import_back(tmp_path):
    write(tmp_path / "anything.rdf", ":Tern a owl:Class .", iri=OTHER, imports=["http://example.org/my"])
    write(tmp_path / "also-imports.ttl", ":Auk a owl:Class .", iri="http://example.org/third", imports=[OTHER])
    (tmp_path / "a-note.txt").write_text(f"Remember to look at {OTHER}!")
    assert set(by_name(load_domain(importing(tmp_path, OTHER)))) == {"Gull", "Tern"}


def test_an_error_in_an_import_names_that_file(tmp_path):
    write(tmp_path / "other.ttl", ":Tern a .", iri=OTHER)
    with pytest.raises(OntologyError, match=r"other\.ttl, line 11"):
        load_domain(importing(tmp_path, OTHER))


def test_a_missing_import_stops_with_the_choices_and_asks_nobody(tmp_path):
    with serve({}) as site:
        path = importing(tmp_path, site.url("/other"))
        with pytest.raises(OntologyError, match=f"<{site.url('/other')}>.*--imports fetch.*--imports skip"):
            load_domain(path)
        assert load_domain(path, imports=Imports.SKIP).skipped == (site.url("/other"),)
        assert not site.paths


def test_fetch_downloads_once_and_leaves_the_users_folder_alone(tmp_path):
    with serve({"/other": PREFIXES + "<> a owl:Ontology . <#Tern> a owl:Class ."}) as site:
        path = importing(tmp_path / "project", site.url("/other"))
        before = path.read_bytes()
        for imports in (Imports.FETCH, Imports.FETCH, Imports.LOCAL):
            assert site.url("/other#Tern") in load_domain(path, imports=imports).concepts
        assert site.paths == ["/other"]
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == before


@pytest.mark.parametrize(("reply", "reason"), [(Reply("", status=404), "404"), ("<html>Parked</html>", "web page")])
def test_a_failed_download_is_not_kept(tmp_path, reply, reason):
    with serve({"/other": reply}) as site, pytest.raises(OntologyError, match=f"Cannot download.*{reason}"):
        load_domain(importing(tmp_path, site.url("/other")), imports=Imports.FETCH)
    assert not list((tmp_path / "cache/ontocrawl/imports").iterdir())


def test_a_download_cannot_import_a_local_file(tmp_path):
    private = write(tmp_path / "private/notes.ttl", ":Secret a owl:Class .", iri=OTHER)
    with serve({"/other": PREFIXES + f"<> a owl:Ontology ; owl:imports <{private.as_uri()}> ."}) as site:
        path = importing(tmp_path / "project", site.url("/other"))
        with pytest.raises(OntologyError, match="Cannot download the import <file:"):
            load_domain(path, imports=Imports.FETCH)
