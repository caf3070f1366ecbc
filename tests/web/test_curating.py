import pytest
from citedb.pipeline import api
from lxml import html

from citedb.web.marking import differences
from tests.pipeline.library import clusters, column, mention, paper_of, write_rows
from tests.web.serving import doubt


def test_an_old_id_redirects_until_the_merge_is_undone(site, library):
    ids = [paper_of(library, name) for name in ("record:1", "record:2")]
    papers = site.get("/api/status").json()["papers"]
    made = site.post("/api/merge", json={"names": ids}).json()
    (heir,), (gone,) = made["ids"], set(ids) - set(made["ids"])
    moved = site.get(f"/papers/{gone}")
    assert (moved.status_code, moved.headers["location"]) == (302, f"/papers/{heir}")
    assert site.get("/api/status").json()["papers"] == papers - 1
    site.post("/api/undo", json={"decision_id": made["decision_id"]})
    assert site.get(f"/papers/{gone}").status_code == 200
    assert site.get("/api/status").json()["papers"] == papers


def test_the_form_corrects_only_what_was_changed(site, library):
    own = paper_of(library, "record:3")
    (form,) = html.fromstring(site.get(f"/papers/{own}").text).xpath("//form[@action='/correct']")
    changes = {"new.issued": "1066", "new.author": "de la Cruz, Ana; World Health Organization,"}
    shown = site.post("/correct", data=dict(form.form_values()) | changes, follow_redirects=True)
    assert "· 1066" in shown.text
    assert api.show(own, library)["authors"] == "Ana de la Cruz; World Health Organization"
    assert site.get("/api/decisions").json()["rows"][0]["detail"].keys() == {"issued", "author"}


def test_ticked_mentions_are_split_off(site, library):
    site.post("/split", data={"first": [mention(library, "list1.jsonl:0")], "back": "/"})
    assert frozenset({"list1.jsonl:0"}) in clusters(library)
    assert site.post("/split", data={"back": "/"}).status_code == 400


def test_a_removed_paper_is_not_found(site, library):
    own = paper_of(library, "record:3")
    assert f"remove paper {own}" in site.post("/remove", data={"name": own}, follow_redirects=True).text
    assert site.get(f"/papers/{own}").status_code == 404


def test_people_are_merged_after_a_question(site, library):
    first, second = column(library, "SELECT id FROM people ORDER BY id LIMIT 2")
    (form,) = html.fromstring(site.get(f"/people/{first}?merge={second}").text).xpath("//form[@action='/merge']")
    assert site.post("/merge", data=dict(form.form_values())).headers["location"].startswith(f"/people/{first}?")
    assert site.get(f"/people/{second}").headers["location"] == f"/people/{first}"


def test_a_name_that_fits_several_offers_a_choice(site, library):
    records = ({"title": f"On {given}", "author": [{"family": "Twin", "given": given}]} for given in ("Ada", "Bruno"))
    api.ingest(write_rows("twins.jsonl", ({"record": record} for record in records)), library)
    choices = html.fromstring(site.get("/search?person=Twin").text).xpath("//main//li/a/@href")
    assert sorted(site.get(f"/api{link}").json()["rows"][0]["title"] for link in choices) == ["On Ada", "On Bruno"]


def test_a_pair_is_explained_and_leaves_the_queue_once_settled(site, library):
    doubt(library, ("record:1", "record:2"))
    assert "different papers" in html.fromstring(site.get("/review").text).xpath("//section//strong")[0].text
    (pair,) = site.get("/api/review").json()
    site.post("/api/split", json={side: [f"m{pair[side]['id']}"] for side in ("first", "second")})
    assert site.get("/api/review").json() == []


def test_the_pair_just_decided_is_asked_first_if_it_is_back(site, library):
    doubt(library, ("record:1", "record:2"), ("record:3", "record:4"))
    (form,) = html.fromstring(site.get("/review?skip=1").text).xpath("//form[@action='/merge']")
    last = form.fields["back"].replace("skip=1", "skip=0")
    assert html.fromstring(site.get(last).text).xpath("//input[@name='first']/@value") == [form.fields["first"]]


@pytest.mark.parametrize(
    ("first", "second", "marked"),
    [
        ("Part I: a theory", "PART II. A Theory", (["I"], ["II"])),
        ("Erdős", "Erdos", ([], [])),
        ("On graphs", "On large random graphs", ([], ["large random"])),
        ("C. Lee; T. Yang", "Chia Lee; Wei Yang", (["T"], ["Wei"])),
        ("1999", "", ([], [])),
    ],
)
def test_differences_are_marked_and_no_text_is_lost(first, second, marked):
    sides = differences(first, second)
    assert tuple([text for text, label in side if label] for side in sides) == marked
    assert ["".join(text for text, _ in side) for side in sides] == [first, second]
