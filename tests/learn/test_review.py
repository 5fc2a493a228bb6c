import asyncio
import json
import shutil
import subprocess

import pytest
import rdflib

import ontocrawl
from ontocrawl.errors import InputError, OntologyError
from ontocrawl.learn import online
from ontocrawl.learn.review import Verdicts, learn
from ontocrawl.pipeline.progress import Progress
from ontocrawl.settings import Settings
from ontocrawl.store.reader import read_store
from tests.commands import select, start, succeed
from tests.learn import aviary
from tests.ontology.owlapi import needs_owlapi, protege_complaints
from tests.pages import commands
from tests.servers import serve

BIRDS = "http://example.org/birds#"
LEARNED = rdflib.Namespace("http://example.org/birds/learned#")
OC = rdflib.Namespace("https://w3id.org/ontocrawl/ns#")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    aviary.save(folder := tmp_path_factory.mktemp("aviary"))
    ontocrawl.ingest(folder / "pages", ontology=folder / "birds.ttl", store=folder / "birds", workers=1)
    return folder


@pytest.fixture
def store(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy") / "birds"


def proposals(store, **verdicts):
    lesson = asyncio.run(learn(store, Verdicts(**verdicts), Settings(workers=1), Progress()))
    return {proposal.term: proposal for proposal in lesson.proposals}


def concepts(store):
    with read_store(store) as reader:
        return {concept.name: concept for concept in reader.domain.concepts.values()}


def test_terms_are_found_and_placed(store):
    found = proposals(store)
    placed = {term: (each.kind, each.parent and each.parent.removeprefix(BIRDS)) for term, each in found.items()}
    assert placed["owl"] == ("class", "BirdOfPrey")
    assert placed["barn owl"] == ("class", "BirdOfPrey")
    assert placed["mollyhawk"] == ("class", "Seabird")  # WordNet lacks it, so "such as" placed it.
    assert placed["seafowl"] == ("synonym", "Seabird")
    assert placed["nest"] == ("class", None)
    assert not placed.keys() & {"bird", "seabird", "bird of prey", "page", "market"}
    assert found["town"].score < found["nest"].score
    assert next(iter(found)) == "owl"
    assert found["mollyhawk"].evidence == "on 12 relevant pages; called a kind of it on 12 pages"
    assert "Seabirds such as mollyhawks" in found["mollyhawk"].example


def test_verdicts_and_proposals_survive_a_reload(store, original):
    left = proposals(store, accept=["Owl", "seafowl"], reject=["nest"])
    ontocrawl.reload(store=store, workers=1)
    assert concepts(store)["Owl"].parents == (BIRDS + "BirdOfPrey",)
    assert "seafowl" in [term.text for term in concepts(store)["Seabird"].terms]
    assert select(store, "SELECT ?t { [] a oc:Proposal ; rdfs:label ?t }") == sorted((term,) for term in left)
    assert not left.keys() & {"owl", "seafowl", "nest"}
    assert (original / "birds.ttl").read_text() == aviary.ONTOLOGY

    assert "owl" not in proposals(store, reject=["owl"])
    assert "Owl" not in concepts(store)

    ontocrawl.reload("java", store=store, workers=1)
    assert "Seabird" not in concepts(store)
    with pytest.raises(InputError, match="made for another ontology"):
        proposals(store, reject_below=1)


def test_status_says_when_the_ontology_has_changed(store):
    assert not ontocrawl.Store(store).status().outdated
    with (store.parent / "birds.ttl").open("a") as file:
        file.write(f"<{BIRDS}Wader> <{rdflib.RDFS.subClassOf}> <{BIRDS}Bird> .")
    assert ontocrawl.Store(store).status().outdated


def test_a_misspelt_term_changes_nothing(store):
    with pytest.raises(InputError, match="Did you mean 'barn owl'"):
        proposals(store, accept=["owl", "barn owls"])
    assert not (store / "learning" / "learned.ttl").exists()


def test_marks_made_in_an_editor_are_taken_in_any_syntax(store):
    proposals(store)
    path = store / "learning" / "review.ttl"
    review = rdflib.Graph().parse(path)
    path.write_text("<half saved")
    with pytest.raises(OntologyError, match=r"review\.ttl"):
        proposals(store)
    for entity, mark in ((LEARNED.Nest, "Accept"), (LEARNED.Seafowl, "accept"), (LEARNED.Owl, "reject")):
        review.set((entity, OC.review, rdflib.Literal(mark)))
    review.set((LEARNED.Nest, rdflib.RDFS.subClassOf, rdflib.URIRef(BIRDS + "Bird")))
    review.serialize(path, format="xml")
    assert not proposals(store).keys() & {"nest", "seafowl", "owl"}
    assert concepts(store).keys() == {"Bird", "BirdOfPrey", "Seabird", "Nest"}
    assert concepts(store)["Nest"].parents == (BIRDS + "Bird",)


@needs_owlapi
def test_the_files_open_in_protege_as_owl_2_dl(store):
    proposals(store, accept=["owl", "seafowl"], reject=["nest"])
    for name in ("learned.ttl", "review.ttl"):
        assert protege_complaints(store / "learning" / name) == []


def test_review_asks_one_by_one_and_keeps_the_answers_given(store):
    first, second, third, *_ = proposals(store)
    with start("learn", "--review", "--store", store, stdin=subprocess.PIPE) as process:
        _, asked = process.communicate("maybe\ny\nn\n\n")
    assert f"{first}: a new class under BirdOfPrey" in asked
    left = {term for (term,) in select(store, "SELECT ?t { [] a oc:Proposal ; rdfs:label ?t }")}
    assert (first in left, second in left, third in left) == (False, False, True)
    assert len(concepts(store)) == 4


def test_the_examples_in_the_manual(store):
    listed, *_ = (succeed(*command, cwd=store.parent) for command in commands("learning.md"))
    assert "owl" in listed.splitlines()[2]
    assert {"Owl", "BarnOwl"} <= concepts(store.parent / "more-birds").keys()
    (line,) = succeed("learn", "--store", store, "--limit", 1, "--format", "jsonl").splitlines()
    assert {"term", "kind", "parent", "score"} <= json.loads(line).keys()


def test_a_crawl_uses_confident_terms_as_it_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(online, "FIRST_ROUND", 12)
    (ontology := tmp_path / "birds.ttl").write_text(aviary.ONTOLOGY)
    pages = {f"/{name}": html for name, html in aviary.pages(40).items()}
    index = "".join(f'<a href="{path}">next</a>' for path in pages)
    told, store = [], tmp_path / "store"
    with serve({"/": index, **pages}) as site:
        options = {"max_pages": 20, "delay": 0, "workers": 1, "learn": True, "progress": Progress(notify=told.append)}
        summary = ontocrawl.run(site.url("/"), ontology=ontology, store=store, **options)
    fetched = [path for path in site.paths if path == "/" or path in pages]
    assert summary.pages == len(fetched) == len(set(fetched)) == 20
    assert "20 pages" in summary.stopped
    assert any(message.startswith("Learned for now: owl") for message in told)
    assert "Owl" in concepts(store)
    assert "Nest" not in concepts(store)
    assert ontology.read_text() == aviary.ONTOLOGY

    assert "owl" in proposals(store)
    proposals(store, reject=["owl"])
    assert "Owl" not in concepts(store)
