import re
from pathlib import Path

import pytest
from citedb.pipeline import api
from lxml import html

from citedb.mining.catalogue import REPORTS
from citedb.store.database import writing
from citedb.store.schema.core import decisions
from citedb.web.marking import differences
from tests.entities.test_duplicates import fill_with_duplicates
from tests.pipeline.library import citedb, clusters, column, mention, paper, paper_of, write_rows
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
    assert site.get("/api/decisions").json()["rows"][0]["detail"]["fields"].keys() == {"issued", "author"}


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


def test_a_namesake_is_offered_for_a_merge(site, library):
    own, other = column(library, "SELECT id FROM people ORDER BY id LIMIT 2")
    for person in own, other:
        api.correct(f"person:{person}", {"name": "Ada Twin"}, library)
    (form,) = html.fromstring(site.get(f"/people/{own}?merge=Ada+Twin").text).xpath("//form[@action='/merge']")
    assert form.fields["second"] == f"person:{other}"


@pytest.mark.parametrize(
    ("page", "name", "field"), [("/papers/{}", "{}", "title"), ("/people/{}", "person:{}", "name")]
)
def test_a_form_whose_field_has_changed_since_is_refused(site, library, page, name, field):
    (own,) = column(library, f"SELECT min(id) FROM {page.split('/')[1]}")
    (form,) = html.fromstring(site.get(page.format(own)).text).xpath("//form[@action='/correct']")
    api.correct(name.format(own), {field: "Theirs"}, library)
    refused = site.post("/correct", data=dict(form.form_values()) | {f"new.{field}": "Mine"})
    assert (refused.status_code, api.show(name.format(own), library)[field]) == (400, "Theirs")
    assert "“Theirs” since this form was shown" in refused.text
    if field == "title":
        assert site.post("/correct", data=dict(form.form_values()) | {"new.volume": "999"}).status_code == 303


def test_the_last_of_many_papers_can_be_split_off_and_large_ids_work_everywhere(site, library):
    authors = [{"family": "Busy", "given": "Ada"}, {"family": "Helper", "given": "Bruno"}]
    rows = ({"record": paper(number) | {"author": authors}} for number in range(100, 140))
    api.ingest(write_rows("busy.jsonl", rows), library)
    (own,) = column(library, "SELECT id FROM people WHERE name = 'Ada Busy'")
    (form,) = html.fromstring(site.get(f"/people/{own}/split").text).xpath("//form[@action='/split']")
    ticks = form.xpath(".//input[@name='second']/@value")
    assert len(ticks) == 40
    assert site.post("/split", data=dict(form.form_values()) | {"second": ticks[-2:]}).status_code == 303
    assert sorted(column(library, "SELECT n_papers FROM people WHERE name = 'Ada Busy'")) == [2, 38]
    split_off = max(api.split([mention(library, "list1.jsonl:0")], db=library).ids)
    for name in REPORTS:
        assert site.get(f"/reports/{name}", params={"paper": split_off if name == "suggest" else ""}).status_code == 200
    assert split_off in [row["id"] for row in api.report("pagerank", library, limit=500)]
    assert api.export("pairs.graphml", library, graph="cocitation").links


def test_a_likely_pair_that_is_apart_has_its_reason(site, library):
    doubt(library, ("record:1", "record:2"), probability=0.99)
    assert "apart because one of them fits both papers" in site.get("/review").text
    for number in 1, 2:
        api.correct(paper_of(library, f"record:{number}"), {"doi": f"10.1000/{number}"}, library)
    assert site.get("/api/review").json()[0]["reason"] == "their papers have different DOIs"
    assert "different DOIs" in citedb("review", "--list", "--db", library).stdout


def test_errors_give_no_advice_for_the_command_line(site, library):
    own, (person,) = paper_of(library, "record:3"), column(library, "SELECT min(id) FROM people")
    gone = paper_of(library, "record:20")
    api.remove(gone, library)
    for refused in (
        site.get(f"/compare?first={own}&second={gone}"),
        site.get("/reports/quality?by_work=1"),
        site.post("/split", data={"first": own}),
        site.post("/split", data={"first": mention(library, "record:21")}),
        site.post("/correct", data={"name": f"person:{person}", "new.name": " "}),
    ):
        (message,) = html.fromstring(refused.text).xpath("//*[@role='alert']/text()")
        assert not re.search("citedb|--|`", message)


def test_decisions_name_things_by_title_and_link_those_that_have_a_page(site, library):
    a, b, c, hostile = (paper_of(library, name) for name in ("record:11", "record:12", "record:13", "hostile"))
    person = api.sql("SELECT id, name FROM people ORDER BY id", library)[0]
    api.merge([a, b], library)
    api.remove(c, library)
    api.correct(hostile, {"title": f"On {hostile} cats"}, library)
    api.correct(f"person:{person['id']}", {"name": "Renamed"}, library)
    api.remove("d2", library)

    def shown():
        rows = html.fromstring(site.get("/decisions").text).xpath("//main//li/div/p[1]")[::-1]
        return [(row.text_content(), [(link.text, link.get("href")) for link in row.xpath(".//a")]) for row in rows]

    merge, removal, correction, naming, document = shown()
    assert merge[1] == [(paper(number)["title"], f"/papers/{a}") for number in (11, 12)]
    assert removal == (f"remove paper {c} “{paper(13)['title']}”", [])
    assert [(title[:8], link) for title, link in correction[1]] == [("<script>", f"/papers/{hostile}")]
    assert naming[1] == [(person["name"], f"/people/{person['id']}")]
    assert document[1] == [(Path(api.show("d2", library)["uri"]).name, "/documents/2")]
    notice = html.fromstring(site.get("/?done=1").text)
    assert notice.xpath("//*[@role='status']//a/@href") == [f"/papers/{a}"] * 2

    with writing(library) as engine, engine.begin() as connection:
        for number, bare in (1, f"merge paper {a} and paper {b}"), (2, f"remove paper {c}"):
            connection.execute(decisions.update().where(decisions.c.id == number).values(description=bare))
    assert shown()[:2] == [merge, removal]


def test_the_api_gives_fields_that_citedb_does_not_know(site, library):
    record = {"title": "Quillworts", "author": [{"family": "Doe", "ORCID": "0000"}], "shelf": {"row": 4}}
    api.ingest(write_rows("own.jsonl", [{"record": record}]), library)
    (row,) = api.sql("SELECT id FROM papers WHERE title = 'Quillworts'", library)
    given = site.get(f"/api/papers/{row['id']}").json()
    assert given["record"] == given["mentions"]["rows"][0]["record"] == record


def test_likely_duplicates_are_shown_with_their_evidence_and_decided(site, library):
    a, b, c, d = fill_with_duplicates(library)
    (coauthor,) = api.sql("SELECT id FROM people WHERE name = 'Kofi Nagy'", library)
    api.correct(f"person:{coauthor['id']}", {"name": "<u>Kofi</u> Nagy"}, library)
    page = html.fromstring(site.get("/review/people").text)
    assert not page.xpath("//u")
    assert "both write with <u>Kofi</u> Nagy." in page.xpath("//ul[@class='reasons']/li/text()")
    (form,) = page.xpath("//form[@action='/merge']")
    assert (form.fields["first"], form.fields["second"]) == (f"person:{a}", f"person:{b}")
    assert "Ilir Marcheti" in site.post("/split", data=dict(form.fields), follow_redirects=True).text
    assert [(pair["first"]["id"], pair["second"]["id"]) for pair in site.get("/api/review/people").json()] == [(c, d)]
