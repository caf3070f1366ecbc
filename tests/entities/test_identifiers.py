"""How identifiers are stored, found and shown, whatever the records and the models make of them."""

import pytest
from citedb.pipeline import api
from citedb.pipeline.link import linking

from citedb.entities.mentioned import Use
from citedb.store.database import reading
from citedb.store.read import links
from tests.entities.test_stored_entities import add, venue


@pytest.fixture(autouse=True)
def issn_in_the_note(monkeypatch):
    def uses_in(record):
        return [Use("venue", 0, record["container-title"], "", tuple(record.get("note", "").split()))]

    monkeypatch.setattr(linking, "uses_in", uses_in)


def test_a_known_spelling_brings_its_new_identifier_to_the_stored_entity(db):
    first = venue(db, add(db, 1, "Quarles", "Z.", "Peat Letters"))
    add(db, 2, "Quarles", "Z.", "Peat Letters", note="issn:0000-0019")
    assert api.sql("SELECT id, issn, n_papers FROM venues", db) == [{"id": first, "issn": "0000-0019", "n_papers": 2}]
    with reading(db) as connection:
        assert links.holders_of(connection, {"issn:0000-0019"}) == {first}
        assert not links.holders_of(connection, {"ror:0000-0019"})
    assert api.check(db) == []


def test_identifiers_follow_merges_splits_and_their_undoing(db):
    def shown():
        rows = api.sql("SELECT entity_id, value FROM entity_identifiers WHERE kind = 'venue'", db)
        return {row["value"]: row["entity_id"] for row in rows}

    plain = add(db, 1, "Quarles", "Z.", "Peat Letters")
    printed = add(db, 2, "Quarles", "Z.", "Peat Lett.", note="issn:0000-0019")
    other = add(db, 3, "Quarles", "Z.", "Moss Quarterly", note="issn:0000-0027")
    peat, moss = venue(db, plain), venue(db, other)
    api.split([f"venue:{peat}"], [printed], db)
    assert shown() == {"0000-0019": venue(db, printed), "0000-0027": moss}
    api.merge([f"venue:{peat}", f"venue:{moss}"], db)
    assert shown() == {"0000-0019": venue(db, printed), "0000-0027": peat}
    api.undo(db=db)
    api.undo(db=db)
    assert shown() == {"0000-0019": peat, "0000-0027": moss}
    assert api.check(db) == []
