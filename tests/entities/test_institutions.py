import json
from collections import Counter

import pytest
from citedb.pipeline import api

from citedb import entities
from citedb.entities.institutions.affiliations import institutions_in
from citedb.entities.institutions.funders import funder_of
from citedb.entities.mentioned import named_in, uses_in
from citedb.entities.names import NAMINGS
from citedb.entities.spellings import Spellings
from citedb.entities.stored import Spelling


def found(text):
    return [each[:2] for each in institutions_in([text])[0]]


def clusters(kind, names):
    grouping = Spellings(kind, Counter(Spelling(*name) for name in names)).group([])
    cluster = dict(zip(dict.fromkeys(names), grouping.clusters, strict=True))
    return [grouping.descriptions[cluster[name]] for name in names]


def institutions(*texts):
    return clusters("institution", [found(text)[0] for text in texts])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Department of Botany, University of Otago, Dunedin, New Zealand", [("University of Otago", "NZ")]),
        ("Univ Graz, Inst Plant Sci, Schubertstr 51, A-8010 Graz, Austria", [("Univ Graz", "AT")]),
        ("Quillon Technol, Boulder Res Ctr, Boulder, CO 80301 USA", [("Quillon Technol", "US")]),
        ("Zorbix, Inc., 12 Mill Street, Leeds LS2 9JT", [("Zorbix, Inc", "GB")]),
        ("Quillon University School of Medicine, Dayton, Ohio", [("Quillon University", "US")]),
        ("Faculty of Law of Leiden University", [("Leiden University", "NL")]),
        ("CSIRO Oceans & Atmosphere, Hobart, Tas, Australia", [("CSIRO", "AU")]),
        ("Quillon Institute, Atlanta, Georgia", [("Quillon Institute", "US")]),
        ("Quillon Institute, Tbilisi, Georgia", [("Quillon Institute", "GE")]),
        ("Lingnan Univ, Dept Econ, Hong Kong, Peoples R China", [("Lingnan Univ", "HK")]),
        ("Quillon College, Columbia, Missouri", [("Quillon College", "US")]),
        ("奇伦大学机械工程学院", [("奇伦大学", "")]),
        ("Department of Physics, Caltech, USA", [("Caltech", "US")]),
        ("Quillon Institute, Uppsala", [("Quillon Institute", "SE")]),
        (
            "Uppsala University, Uppsala, Sweden, and University of Ghana, Accra, Ghana",
            [("Uppsala University", "SE"), ("University of Ghana", "GH")],
        ),
        ("Department of Physics, 14 Mill Road, Cork, Ireland", []),
        ("Rua das Flores 12, Curitiba, PR, Brazil", []),
        ("Independent Researcher, Lyon, France", []),
        ("", []),
        ("(, ; ) - . [] 12", []),
    ],
)
def test_an_affiliation_gives_its_organisations_and_their_countries(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "texts",
    [
        ("University of California at Berkeley", "UC Berkeley", "Univ Calif Berkeley, Dept Math, Berkeley, CA USA"),
        ("University of California, Davis", "Univ Calif, Dept Entomol, Davis, CA 95616 USA"),
        (
            "Federal University of Quixaba, Brazil",
            "Univ Fed Quixaba, Brazil",
            "Universidade Federal de Quixaba, Brasil",
        ),
        ("Technical University of Munich", "Technische Universität München", "Tech Univ Munich, Munich, Germany"),
        ("Quillon Institute of Marine Research (QIMR), Norway", "Quillon Inst Marine Res, Norway", "QIMR, Norway"),
        ("North Quillon State University", "N Quillon State Univ, Dept Biol, Fargo, ND USA"),
        ("World Bank, Washington, DC, USA", "The World Bank, Nairobi, Kenya"),
        ("International Quillon Trust, Lima, Peru", "Int Quillon Trust, Bogor, Indonesia"),
        ("Microsoft Corporation", "Microsoft Research, Cambridge, UK"),
    ],
)
def test_the_names_of_one_organisation_join_under_the_fullest(texts):
    described = institutions(*texts)
    assert len(set(described)) == 1
    assert not {"Univ", "Inst", "Int"} & set(described[0].name.split())


@pytest.mark.parametrize(
    "texts",
    [
        ("Univ Calif Berkeley", "Univ Calif Davis", "University of California, Irvine"),
        ("University of Texas, Austin, TX", "University of Texas, El Paso, TX"),
        ("Quillon University, Leeds, UK", "Quillon University, Toronto, Canada"),
        ("Quillon State University, Russia", "Quillon State Technical University, Russia"),
        ("Washington University, St. Louis, MO", "University of Washington, Seattle, WA"),
        ("Children's Hospital, Leipzig, Germany", "Children's Hospital, Bremen, Germany"),
        ("Ministry of Health, Kampala, Uganda", "Ministry of Health, Lima, Peru"),
        ("Université de Quillon CNRS, France", "CNRS, France"),
    ],
)
def test_campuses_and_namesakes_stay_apart(texts):
    assert len(set(institutions(*texts))) == len(texts)


@pytest.mark.parametrize(
    ("written", "countries", "expected"),
    [
        ("the CAREER Program of the National Science Foundation", (), ("National Science Foundation", "US")),
        ("National Science Foundation Graduate Fellowship", ("DE",), ("National Science Foundation", "US")),
        ("DFG Heisenberg Grant", (), ("DFG", "DE")),
        ("Ministry of Education", ("CL",), ("Ministry of Education", "CL")),
        ("Ministry of Education, India", ("CL",), ("Ministry of Education, India", "IN")),
        ("Quillon Family Fund", ("US",), ("Quillon Family Fund", "")),
    ],
)
def test_a_funder_is_its_organisation(written, countries, expected):
    assert funder_of(written, countries) == expected


def test_each_funder_has_its_own_grants():
    awards = [("81234567", "Wellcome Trust"), ("81234567", "Deutsche Forschungsgemeinschaft"), ("81234567", "DFG")]
    assert [each.qualifier for each in clusters("grant", awards)] == [awards[0][1], awards[1][1], awards[1][1]]


def test_an_address_takes_the_full_name_that_its_database_lists():
    listed = [{"name": "Quillon University System"}, {"name": "University of Quillon"}]
    (address,) = uses_in({"affiliation": [{"name": "Univ Quillon, Dept Chem, Lyon, France"}], "organisations": listed})
    assert [use.name for use in named_in(address, institutions_in([address.name])[0])] == ["University of Quillon"]


def ingest(tmp_path, db, *records):
    rows = [{"id": str(i), "record": {"title": f"On topic {'xyz'[i] * 9}", **each}} for i, each in enumerate(records)]
    (path := tmp_path / f"{len(rows)}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    api.ingest(path, db)


def by(**place):
    return {"author": [{"family": "Doe", "given": "J.", "affiliation": [place]}]}


def test_a_body_with_offices_is_one_and_each_affiliation_keeps_its_country(tmp_path, db):
    ingest(tmp_path, db, by(name="World Bank, Lima, Peru"), by(name="World Bank, Nairobi, Kenya"))
    assert api.sql("SELECT name, country, n_papers FROM institutions", db) == [
        {"name": "World Bank", "country": "United States", "n_papers": 2}
    ]
    assert {row["country_code"] for row in api.sql("SELECT country_code FROM affiliations", db)} == {"PE", "KE"}


def test_a_ror_id_joins_any_names(tmp_path, db):
    ror = "https://ror.org/0abcdef12"
    funded = {"funder": [{"name": "Zorbix Fund", "id": [{"id": ror, "id-type": "ROR"}]}]}
    ingest(tmp_path, db, by(name="Quillon Institute", ROR=ror), by(id=[{"id": ror}]), funded)
    assert api.sql("SELECT ror, n_papers FROM institutions WHERE name NOT LIKE 'http%'", db) == [
        {"ror": "0abcdef12", "n_papers": 3}
    ]


def test_a_new_name_finds_an_institution_that_older_rules_stored(tmp_path, db, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(entities, "RULES_VERSION", 0)
        older.setitem(NAMINGS, "institution", NAMINGS["institution"]._replace(keys=lambda _: ["an older key"]))
        ingest(tmp_path, db, by(name="University of Quillon, Lyon, France"))
    ingest(tmp_path, db, {}, by(name="Univ Quillon, Lyon, France"))
    assert api.sql("SELECT name, n_papers FROM institutions", db) == [{"name": "University of Quillon", "n_papers": 2}]
