"""Identifiers, keywords, publication types, times cited, and references that are given as ids."""

import json
from itertools import permutations
from pathlib import Path

import pytest
from citedb.pipeline import api
from citedb.pipeline.cli.display import print_details

from citedb.formats import READERS_VERSION
from citedb.records.descriptors import pooled
from citedb.records.identifiers import cited_identifiers, identifiers_of
from citedb.store.database import writing
from tests.pipeline.library import cite, column, mention, paper, paper_of, write_rows

ORCID = "0000-0002-1825-009X"


def row(key, number, fields=()):
    return {"id": key, "record": paper(number) | dict(fields)}


def work(number, *cited, **fields):
    ids = {"other-ids": [f"openalex:W{number}"], "cited-ids": [f"openalex:W{each}" for each in cited]}
    return row(f"w{number}", number, ids | fields)


def described(db, key):
    own = f"WHERE paper_id = {paper_of(db, key)}"
    queries = (
        f"scheme || ':' || value FROM identifiers {own}",
        f"kind || ':' || keyword FROM paper_keywords {own}",
        f"type FROM publication_types {own}",
        f"'cited ' || times_cited FROM papers WHERE id = {paper_of(db, key)}",
    )
    assert api.check(db) == []
    return {value for query in queries for value in column(db, f"SELECT {query}")} - {None}


def edges(db):
    """Each end by the lowest key among its records, with a star on a self-citation."""
    assert api.check(db) == []
    key = "(SELECT min(external_id) FROM mentions WHERE kind = 'record' AND paper_id = {})".format
    query = f"SELECT {key('citing_id')} AS a, {key('cited_id')} AS b, is_self FROM citations"
    return sorted(f"{edge['a']}>{edge['b']}{'*' * edge['is_self']}" for edge in api.sql(query, db))


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"DOI": "10.1000/ABC", "PMID": "PMID: 00123", "PMCID": "45"}, "doi:10.1000/abc pmid:123 pmcid:PMC45"),
        ({"PMID": "PMC45", "ISSN": "none", "ISBN": "12"}, ""),
        ({"ISSN": "00280836 (ISSN), 1476-468x"}, "issn:0028-0836 issn:1476-468X"),
        ({"ISBN": "0-306-40615-2; 978-1-4028-9462-6 (pbk.)"}, "isbn:9780306406157 isbn:9781402894626"),
        ({"custom": {"arxiv": "hep-th/9802109v2"}}, "arxiv:hep-th/9802109"),
        ({"DOI": "10.48550/arXiv.1502.01689"}, "doi:10.48550/arxiv.1502.01689 arxiv:1502.01689"),
        ({"author": [{"family": "A", "ORCID": "https://orcid.org/000000021825009x"}]}, f"orcid:{ORCID}"),
        ({"other-ids": ["OpenAlex:https://openalex.org/w1", "oai:oai:a:1", "bare"]}, "openalex:W1 oai:oai:a:1"),
    ],
)
def test_identifiers_are_normalised(record, expected):
    assert set(map(":".join, identifiers_of(record))) == set(expected.split())


def test_what_many_papers_share_cites_none():
    assert cited_identifiers({"cited-ids": ["issn:0028-0836", "trial:NCT1", "s2:ab"]}) == {("s2", "ab")}


def test_lists_are_pooled_alike_in_any_order():
    records = [
        {"keyword": "peat; bogs, raised"},
        {"author-keywords": ["Peat", "moss", "carbon"], "times-cited": 3},
        {"index-keywords": ["Soil, Acid"], "keyword": "Soil, Acid", "times-cited": 0},
    ]
    for order in permutations(records):
        assert pooled(order) == {
            "author-keywords": ["Peat", "moss", "carbon", "bogs, raised"],
            "index-keywords": ["Soil, Acid"],
            "keyword": "Peat, moss, carbon, bogs, raised, Soil, Acid",
            "times-cited": 3,
        }


def test_a_paper_has_what_all_its_records_give_through_decisions(db, capsys):
    authors = [paper(1)["author"][0] | {"ORCID": ORCID}, paper(1)["author"][1]]
    first = {"ISSN": "0028-0836", "keyword": "peat, moss", "times-cited": 9, "author": authors}
    second = {"ISSN": "14764687", "index-keywords": ["Soil"], "publication-types": ["Review"], "times-cited": 4}
    rows = row("a", 1, first), row("b", 1, second), row("c", 2, {"PMID": "7", "custom": {"et-al": True}})
    api.ingest(write_rows("a.jsonl", [*rows, {"id": "d", "text": f"{cite(3)} doi:10.1000/X"}]), db)
    of_a = {"issn:0028-0836", "author:peat", "author:moss", f"orcid:{ORCID}", "cited 9"}
    of_b = {"issn:1476-4687", "index:Soil", "Review"}
    assert (described(db, "a"), described(db, "d")) == (of_a | of_b, {"doi:10.1000/x"})

    def while_decided(decided, key):
        found = described(db, key)
        api.undo(decided.decision_id, db)
        assert (described(db, "a"), described(db, "c")) == (of_a | of_b, {"pmid:7"})
        return found

    own = paper_of(db, "a")
    assert while_decided(api.merge([own, paper_of(db, "c")], db), "c") == of_a | of_b | {"pmid:7"}
    assert while_decided(api.split([mention(db, "b")], db=db), "b") == of_b | {"cited 4"}
    assert while_decided(api.remove(mention(db, "b"), db), "a") == of_a
    assert while_decided(api.remove(own, db), "c") == {"pmid:7"}
    corrected = api.correct(own, {"ISSN": "1111-2222", "keyword": "fens", "author": "Other, A."}, db)
    assert while_decided(corrected, "a") == {"issn:1111-2222", "author:fens", "Review", "cited 9"}

    for key in "ac":
        print_details(api.show(paper_of(db, key), db))
    shown = capsys.readouterr().out
    assert all(text in shown for text in ("0028-0836; 1476-4687", "peat; moss", "Review", "et al."))
    assert "et-al" not in shown


def test_records_that_differ_only_in_pooled_fields_are_matched_as_without_them():
    def ingested(db, fields):
        rows = [row(f"r{i}", i % 2, fields(i)) for i in range(40)] + [{"id": "s", "text": cite(1)}]
        api.ingest(write_rows(f"{db}.jsonl", rows), db)
        return api.sql("SELECT paper_id, confidence FROM mentions ORDER BY id", db)

    assert ingested("with", lambda i: {"times-cited": i, "other-ids": [f"mag:{i}"]}) == ingested(
        "without", lambda _: {}
    )
    assert column("with", "SELECT json_extract(record, '$.\"times-cited\"') FROM mentions") == [*range(40), None]
    record = api.show(paper_of("with", "s"), "with")["record"]
    assert (record["times-cited"], len(record["other-ids"])) == (39, 20)


def test_a_later_export_updates_the_count_alone(db):
    def export(name, count, **fields):
        Path(name).write_text(json.dumps([paper(1) | {"id": "smith1999", "times-cited": count} | fields]))
        api.ingest(name, db)
        return [tuple(each.values()) for each in api.sql("SELECT times_cited, issue, n_mentions FROM papers", db)]

    export("a.json", 5)
    assert export("a.json", 4) == [(4, None, 1)]
    assert export("b.json", 6, issue="2") == [(6, "2", 1)]
    assert export("a.json", 7) == [(7, "2", 1)]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2)])
def test_ids_make_the_same_citations_in_any_order_of_arrival(order):
    by_string = [{"unstructured": cite(1)}]
    works = work(1, 1, 99), work(2, 1, author=paper(1)["author"]), work(3, 1, 2, 98, reference=by_string)
    for night in order:
        Path(f"{night}.json").write_text(json.dumps([works[night]["record"] | {"id": works[night]["id"]}]))
        api.ingest(f"{night}.json", "a.db")
    assert edges("a.db") == ["w2>w1*", "w3>w1", "w3>w2"]
    assert column("a.db", "SELECT paper_id FROM mentions WHERE kind = 'reference'") == [paper_of("a.db", "w1")]
    assert sorted(column("a.db", "SELECT n_citations FROM papers")) == [0, 1, 2]
    assert api.status("a.db")["waiting_references"] == 2


def test_citations_by_id_follow_decisions_and_later_exports(db):
    api.ingest(write_rows("a.jsonl", [work(2, 1), work(3, 1, 2), row("x1", 1)]), db)
    assert edges(db) == ["w3>w2"]
    api.ingest(write_rows("b.jsonl", [work(1)]), db)
    whole = ["w2>w1", "w3>w1", "w3>w2"]
    assert edges(db) == whole
    for decide, expected in (
        (lambda: api.merge([paper_of(db, "w1"), paper_of(db, "w2")], db), ["w3>w1"]),
        (lambda: api.split([mention(db, "w1")], db=db), whole),
        (lambda: api.remove("b.jsonl", db), ["w3>w2"]),
        (lambda: api.remove(paper_of(db, "w3"), db), ["w2>w1"]),
    ):
        decided = decide()
        assert edges(db) == expected
        api.undo(decided.decision_id, db)
        assert edges(db) == whole
    api.ingest(write_rows("a.jsonl", [work(2, 3), work(3, 1), row("x1", 1)]), db)
    assert edges(db) == ["w2>w3", "w3>w1"]


def test_damage_is_noticed_and_mended(db):
    fields = {"keyword": "peat", "publication-types": ["Review"], "times-cited": 2}
    api.ingest(write_rows("a.jsonl", [work(1, **fields), work(2, 1)]), db)
    before = described(db, "w1"), edges(db)
    for damage in (
        "DROP TABLE identifiers",
        "DELETE FROM cited_ids",
        "UPDATE paper_keywords SET kind = 'index'",
        "UPDATE publication_types SET paper_id = 99",
        "UPDATE all_papers SET times_cited = 1",
    ):
        with writing(db) as engine, engine.begin() as connection:
            connection.exec_driver_sql(damage)
        assert api.check(db), damage
        assert api.check(db, repair=True) == []
        assert (described(db, "w1"), edges(db)) == before


@pytest.mark.parametrize(("readers", "n_mentions"), [("readers 1", 3), (READERS_VERSION, 5)])
def test_entries_without_keys_are_known_again_if_older_readers_gave_other_fields(readers, n_mentions):
    Path("a.json").write_text(json.dumps([paper(1), paper(2)]))
    api.ingest("a.json", "a.db")
    with writing("a.db") as engine, engine.begin() as connection:
        connection.exec_driver_sql(f"UPDATE documents SET extractor = '{readers}'")
    Path("a.json").write_text(json.dumps([paper(number) | {"language": "en"} for number in (3, 2, 1)]))
    api.ingest("a.json", "a.db")
    assert column("a.db", "SELECT count(*) FROM mentions") == [n_mentions]
    assert api.status("a.db")["outdated_documents"] == 0
