"""What identifiers and aliases decide, for any kind of name."""

from citedb.entities.spellings import Spellings
from citedb.entities.stored import Spelling, Stored


def grouped(kind, *spellings, old=()):
    return Spellings(kind, dict.fromkeys(spellings, 1)).group(old)


def stored(kind, number, *spellings):
    (description,) = grouped(kind, *spellings).descriptions.values()
    return Stored(number, len(spellings), False, description)


def body(name, *identifiers):
    return Spelling(name, "", identifiers)


def test_equal_identifiers_join_whatever_the_names():
    names = body("Moor Institute", "ror:01"), body("Hochschule Torf", "ror:01", "funder:7"), body("HST", "funder:7")
    grouping = grouped("institution", *names, body("Moor Inst"), body("Fen University"))
    assert grouping.clusters == [0, 0, 0, 0, 4]
    assert grouping.descriptions[0].identifiers == ("funder:7", "ror:01")


def test_no_name_bridges_different_ror_ids():
    names = body("Moor Institute", "ror:01"), body("Moor Institute", "ror:02"), body("Moor Inst", "ror:02")
    assert grouped("institution", *names, body("Moor Institute")).clusters == [0, 1, 1, 1]


def test_stored_entities_are_joined_and_parted_by_identifiers():
    old = [stored("institution", number, body("Moor Institute", f"ror:0{number}")) for number in (1, 2)]
    grouping = grouped("institution", body("Hochschule Torf", "ror:02"), body("Moor Institute", "ror:03"), old=old)
    assert grouping.clusters == [0, 1]
    assert grouping.held == [(old[1], 0)]


def test_an_alias_teaches_its_spelling_also_to_later_nights():
    taught = Spelling("Acta Palustria", "", aliases=("Suo Sanomat",))
    assert grouped("venue", taught, Spelling("SUO SANOMAT", ""), Spelling("Suo", "")).clusters == [0, 0, 2]
    old = stored("venue", 1, taught)
    assert grouped("venue", Spelling("Suo sanomat", ""), old=[old]).held == [(old, 0)]


def test_an_alias_that_two_names_give_does_not_join_them():
    names = (Spelling(name, "", aliases=("Peat Stud.",)) for name in ("Acta Palustria", "Moss Quarterly"))
    assert grouped("venue", *names).clusters == [0, 1]


def test_an_alias_joins_all_spellings_of_both_names():
    long = "Peat Annals Manufacturing Technology", "Peat Ann. Manuf. Technol.", "PEAT ANN MANUF TECH"
    taught = Spelling(long[0], "", ("issn:0000-0019",), ("Peat Annals",))
    others = (Spelling(name, "") for name in (*long, "Peat Annals", "Peat Ann."))
    assert set(grouped("venue", taught, *others).clusters) == {0}
