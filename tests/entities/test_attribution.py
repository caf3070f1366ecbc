"""Who is who, on one night and over several."""

import itertools
import json
import sqlite3
import struct

import pytest
from citedb.pipeline import api

from citedb.entities.personhood import is_person
from citedb.records.name_fields import name_of

ORCID, OTHER_ORCID = "0000-0002-1825-0097", "0000-0001-5109-3700"
TITLES = (
    "Thermohaline circulation of the Weddell Sea",
    "Medieval tithes and parish accounts",
    "Compiling lazy languages to registers",
    "Hoof lameness among dairy cows",
    "Bond spreads during banking panics",
)
TEAM = "Quarles, Zdenka", "Obuya, Ignatius"


def author(name, **details):
    return name_of(name) | {key.replace("_", "-"): value for key, value in details.items()}


class Nights:
    def __init__(self, folder, is_one):
        self.db, self._folder, self._is_one, self._numbers = folder / "db", folder, is_one, itertools.count()

    def people(self, *first_authors, team=()):
        """Gives each a paper on another subject. Returns all the first authors so far, numbered from 0."""
        rows = [
            {
                "id": str(i),
                "title": TITLES[i],
                "author": [author(own) if isinstance(own, str) else own, *map(author, team)],
            }
            for own, i in zip(first_authors, self._numbers, strict=False)
        ]
        for night in [rows] if self._is_one else ([row] for row in rows):
            (path := self._folder / f"{night[0]['id']}.json").write_text(json.dumps(night))
            api.ingest(path, self.db)
        assert api.check(self.db) == []
        query = "SELECT * FROM mentions JOIN authorships USING (paper_id) WHERE position = 1 ORDER BY external_id"
        found = [row["person_id"] for row in api.sql(query, self.db)]
        return [found.index(person) for person in found]


@pytest.fixture(params=["one night", "a night each"])
def nights(request, tmp_path):
    return Nights(tmp_path, request.param == "one night")


@pytest.mark.parametrize("held", [{"ORCID": ORCID}, {"researcher_id": "A-1234-2010"}, {"scopus_id": "7000000001"}])
def test_an_identifier_joins_any_names_and_both_draw_later_papers(nights, held):
    assert nights.people(author("Tervahauta, Ilse", **held), author("Okonedo, Ilse", **held)) == [0, 0]
    assert nights.people("Tervahauta, Ilse", "Okonedo, Ilse") == [0, 0, 0, 0]


def test_nothing_bridges_two_orcids(nights):
    first, second = (author("Tervahauta, Ilse", ORCID=own, scopus_id="7000000001") for own in (ORCID, OTHER_ORCID))
    found = nights.people(first, "Tervahauta, Ilse", second, team=TEAM)
    assert found[0] != found[2]


def test_one_person_can_have_two_scopus_ids(nights):
    assert nights.people(*(author("Tervahauta, Ilse", scopus_id=f"700000000{i}") for i in (1, 2)), team=TEAM) == [0, 0]


def test_an_address_joins_a_common_name(nights):
    assert nights.people(*[author("Wang, Wei", email="w7@example.org")] * 2, "Wang, Wei") == [0, 0, 2]


def test_an_address_that_other_names_have_is_no_evidence(tmp_path):
    names = "Wang, Wei", "Wang, Wei", "Doe, Jane"
    assert Nights(tmp_path, True).people(*(author(name, email="desk@example.org") for name in names)) == [0, 1, 2]


@pytest.mark.parametrize(
    "names",
    [
        ("Grünhöfer, Udo", "Gruenhoefer, Udo"),
        ("Baastrup, Lone", "Båstrup, Lone"),
        ("Thackeray, Bill", "Thackeray, William"),
        ("Urrutia, Inés", "Urrutia Salcedo, Inés"),
        ("Urrutia Salcedo, Inés", "Salcedo-Urrutia, I."),
        ("VANOOSTRUM, M", "van Oostrum, Maarten"),
        ("Lisle-Carew, Hugh", "LISLECAREW, H"),
        ("Stefan, Kowalczyk", "Kowalczyk, S."),
        ("Thackeray, J. Edward", "Thackeray, E."),
    ],
)
def test_forms_of_one_name(nights, names):
    assert nights.people(*names, team=TEAM) == [0, 0]


def test_a_short_name_does_not_bridge_two_double_names(tmp_path):
    found = Nights(tmp_path, True).people("Urrutia Salcedo, Inés", "Urrutia, Inés", "Urrutia Bravo, Inés", team=TEAM)
    assert found[0] != found[2]


def test_one_misprinted_initial_neither_parts_nor_names_a_person(tmp_path):
    nights = Nights(tmp_path, True)
    assert nights.people("Tervahauta, Ilse C.", "Tervahauta, Ilse G.", "Tervahauta, I. G.", team=TEAM) == [0, 0, 0]
    assert api.sql("SELECT name FROM people WHERE name LIKE '%Terva%'", nights.db) == [{"name": "Ilse G. Tervahauta"}]


def test_namesakes_in_one_reference_list_are_likelier_one_person(tmp_path):
    cited = ["Taylor M, 2001, J PHYS OCEANOGR, V31, P12", "Taylor M, 2003, DEEP SEA RES, V50, P77"]

    def count(name, *lists):
        entries = (f"PT J\nTI {title}\nCR {lines}\nER\n" for title, lines in zip(TITLES, lists, strict=False))
        (path := tmp_path / f"{name}.txt").write_text("FN Web of Science\n" + "".join(entries))
        api.ingest(path, tmp_path / name)
        return len(api.sql("SELECT id FROM people", tmp_path / name))

    assert (count("apart", *cited), count("together", "\n   ".join(cited))) == (2, 1)


def test_a_profile_of_an_earlier_version_draws_later_papers(tmp_path):
    nights = Nights(tmp_path, True)
    nights.people("Zhou, Xiao-Lan", team=TEAM)
    with sqlite3.connect(nights.db) as connection:
        (profile,) = connection.execute("SELECT profile FROM entities WHERE compared_name = 'zhou'").fetchone()
        early = struct.pack("<3I", 1, 9999, 0) + profile[12:]
        connection.execute(
            "UPDATE entities SET profile = ?, qualifier = 'xiao lan' WHERE compared_name = 'zhou'", [early]
        )
    connection.close()
    assert nights.people("Zhou, Xiaolan", team=TEAM) == [0, 0]


@pytest.mark.parametrize(
    "name",
    ["[Anonymous]", "Anon.", "Unknown Author", "WHO", "Unesco", "Norway", "World Bank", "OpenAI", "Water Quality"],
)
def test_who_is_no_person(name):
    assert not is_person(name_of(name))
    assert not is_person({"literal": name})


@pytest.mark.parametrize(
    "name", ["Suharto", "McTavish", "van Oostrum", "王小兰", "Field, C.", "Power, Grace", "Israel, J"]
)
def test_who_is_a_person(name):
    assert is_person(name_of(name))
