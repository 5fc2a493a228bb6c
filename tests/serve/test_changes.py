"""Changing a store from the web page, and undoing it."""

import shutil
from urllib.parse import urljoin

import pytest
import requests
from playwright.sync_api import expect

import ontocrawl
from ontocrawl.api.actions import ACTIONS
from ontocrawl.serve.server import serving
from ontocrawl.store.files.folder import StoreFolder
from tests.serve.browsing import go


@pytest.fixture(scope="module")
def store(demo_store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("changes") / "demo"
    return shutil.copytree(demo_store, folder, ignore=shutil.ignore_patterns("snapshot*"))


@pytest.fixture(scope="module")
def url(store):
    with serving(store, 0, actions=ACTIONS) as url:
        yield url


def undo(page):
    with page.expect_response("**/undo", timeout=120_000) as undone:
        page.get_by_role("button", name="Undo").first.click()
    assert undone.value.ok


def found_by(store, words):
    return [row["values"]["item"] for row in ontocrawl.Store(store).find(words)]


def test_only_the_token_from_the_same_origin_changes_anything(store, url):
    token = {"Authorization": f"Bearer {url.partition('token=')[2]}"}
    ruling = {"form": "urn:none", "verdict": False}

    def status(path, headers, values=ruling):
        return requests.post(urljoin(url, path), json=values, headers=headers).status_code

    for headers in ({}, {"Authorization": "Bearer wrong"}, token | {"Origin": "http://localhost:1"}):
        assert (status("changes/rule", headers), status("changes/1/undo", headers)) == (403, 403)
    assert [status("changes/rule", token, values) for values in ([], {}, ruling | {"store": "x"})] == [400] * 3
    assert (status("changes/drop", token), status("changes/999/undo", token)) == (404, 409)
    assert requests.post(urljoin(url, "sparql"), {"update": "DROP ALL"}, headers=token).status_code == 403
    with StoreFolder(store).lock():
        assert status("changes/rule", token) == 409


def test_a_corrected_value_teaches_the_site(page, store, url):
    before = list(ontocrawl.Store(store).items())
    stall = next(item for item in before if "/crate/" in item["seenOn"] and item["title"] == "Moby-Dick")
    assert stall["item"] not in found_by(store, "488")
    go(page, url, "item", record=stall["record"])
    assert "token" not in page.url
    value = page.locator("tr", has_text="number of pages").locator("td").nth(1)
    for typed, said in (("12345", "is not on"), ("488", "filled pages on 7 pages")):
        expect(value).to_have_text("none")
        page.get_by_role("button", name="Add number of pages").click()
        page.keyboard.type(f"{typed}\n")
        expect(page.locator(".notice").last).to_contain_text(said)
    expect(value).to_have_text("488")
    assert stall["item"] in found_by(store, "488")
    page.get_by_role("link", name="Details").click()
    expect(page.locator("tr", has_text="Dracula").locator("ins")).to_have_text("282")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".badge", has_text="undone")).to_be_visible()
    assert list(ontocrawl.Store(store).items()) == before


def test_a_proposal_is_accepted(page, url):
    go(page, url, "ontology")
    page.get_by_role("button", name="Look for new terms").click()
    page.get_by_role("button", name="Accept condition").click()
    expect(page.locator(".concept", has_text="condition")).to_be_visible()
    undo(page)
    expect(page.locator(".concept", has_text="condition")).to_have_count(0)
    expect(page.locator("tr", has=page.get_by_role("button", name="Reject condition"))).to_contain_text("on 2 sites")


def test_an_entry_is_ruled_out(page, url):
    go(page, url, "entries")
    entries = page.locator(".form").count()
    page.get_by_role("button", name="Rule out").first.click()
    expect(page.locator(".form")).to_have_count(entries - 1)
    undo(page)
    expect(page.locator(".form")).to_have_count(entries)


def test_the_entries_are_asked(page, store, url):
    def titles():
        return {item["title"] for item in ontocrawl.Store(store).items()}

    before = titles()
    go(page, url, "entries")
    page.get_by_label("title", exact=True).fill("Sensibility")
    page.keyboard.press("Enter")
    expect(page.locator(".items a.name").first).to_have_text("Sense and Sensibility")
    assert titles() - before >= {"Sense and Sensibility"}
    undo(page)
    assert titles() == before
