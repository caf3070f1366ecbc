"""Authors' identifiers and e-mail addresses, as databases list them."""

import pytest
from citedb.pipeline import api

from citedb.formats.author_ids import add_author_ids
from citedb.formats.bylines import listed

ORCID = "0000-0002-1825-0097"
DOE = {"researcher-id": "A-1234-2010", "email": "xy7@example.org"}
SCOPUS = [{"scopus-id": "7000000001", "email": "xy7@example.org"}, {"scopus-id": "57000000002"}]
CONTACT = "J. Doe; Univ Oslo, Norway; email: xy7@example.org"
EXPORTS = {
    "wos.txt": (
        "FN Web of Science\nPT J\nAF Doe, Jane\n   Roe, Rick\nTI Cats\nRP Doe, J (corresponding author), Oslo.\n"
        "EM xy7@example.org\nRI Roe, Rick/; Doe,\n   Jane/A-1234-2010\nER\n",
        [DOE, {}],
    ),
    "wos.csv": (
        "Publication Type,Authors,Article Title,Reprint Addresses,Email Addresses,Researcher Ids,UT (Unique WOS ID)\n"
        'J,"Doe, J; Roe, R",Cats,"Doe, J (corresponding author), Oslo.",xy7@example.org,"Doe, J/A-1234-2010",WOS:1\n',
        [DOE, {}],
    ),
    "wos.bib": (
        "@article{a, Author = {Doe, Jane and Roe, Rick}, Title = {Cats}, Author-Email = {xy7@example.org},\n"
        "Affiliation = {Doe, J (Corresponding Author), Oslo.}, Unique-ID = {WOS:1},\n"
        "ResearcherID-Numbers = {Roe, Rick/\n   Doe, Jane/A-1234-2010}}",
        [DOE, {}],
    ),
    "scopus.csv": (
        "Author full names,Title,Correspondence Address\n"
        f'"Doe, Jane (7000000001); Roe, Rick (57000000002)",Cats,"{CONTACT}"\n',
        SCOPUS,
    ),
    "older scopus.csv": (
        "Authors,Author(s) ID,Title,Correspondence Address\n"
        '"Doe J., Roe R.",7000000001;57000000002;,Cats,"Doe, J.; Oslo; email: xy7@example.org"\n',
        SCOPUS,
    ),
    "scopus.ris": (
        f"TY  - JOUR\nAU  - Doe, J.\nAU  - Roe, R.\nTI  - Cats\nN1  - Correspondence Address: {CONTACT}\nER  -\n",
        [{"email": "xy7@example.org"}, {}],
    ),
    "scopus.bib": (
        "@article{a, author = {Doe, J. and Roe, R.}, title = {Cats},\n"
        "correspondence_address1 = {Doe, J.email: xy7@example.org}}",
        [{"email": "xy7@example.org"}, {}],
    ),
}


def details(authors):
    return [{key: part for key, part in name.items() if key not in ("family", "given")} for name in authors]


@pytest.mark.parametrize("name", EXPORTS)
def test_each_form_of_export(tmp_path, name):
    text, expected = EXPORTS[name]
    (tmp_path / name).write_text(text)
    api.ingest(tmp_path / name, tmp_path / "db")
    assert details(api.show(1, tmp_path / "db")["record"]["author"]) == expected


@pytest.mark.parametrize(
    ("role", "text", "expected"),
    [
        ("ORCIDs", f"Yang, Ying/{ORCID}", [{}, {}]),
        ("ORCIDs", f"YANG, Y/{ORCID}", [{"ORCID": ORCID}, {}]),
        ("ORCIDs", f"Nunes da Rocha, Ana/{ORCID}", [{}, {"ORCID": ORCID}]),
        (
            "ResearcherIDs",
            "Yang, Yu/A-1111-2010; Yang, Yu/BCD-2222-2020",
            [{"researcher-id": "A-1111-2010; BCD-2222-2020"}, {}],
        ),
        ("Scopus ids", "7000000001", [{}, {}]),
        ("e-mails", "rocha@a.org; yyang2@b.org; lab@c.org", [{"email": "yyang2@b.org"}, {"email": "rocha@a.org"}]),
    ],
)
def test_only_a_sure_owner_gets_one(role, text, expected):
    authors = listed(["Yang, Yu; da Rocha, Ana Nunes"])
    add_author_ids(authors, {role: [text]})
    assert details(authors) == expected
