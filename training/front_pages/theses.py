"""The title pages of theses and reports, which the labelled headers seldom have, made from a paper's header."""

from random import Random

from citedb.extract.front.byline_names import split_byline
from citedb.extract.front.roles import Role
from citedb.records import full_name
from training.front_pages.wording import Paragraph

_STATEMENTS = (
    "A thesis submitted in partial fulfilment|of the requirements for the degree of|{degree}",
    "A Dissertation|Presented to the Faculty of the Graduate School|in Candidacy for the Degree of|{degree}",
    "Submitted to the Department of {field}|in partial fulfillment of the requirements for the degree of|{degree}",
    "This dissertation is submitted for the degree of|{degree}",
    "A thesis|submitted for the degree of {degree}|in|{field}",
    "{degree} in {field}",
    "Dissertation|zur Erlangung des akademischen Grades|Doktor der Naturwissenschaften",
    "Thèse présentée pour obtenir le grade de|Docteur de l'Université",
    "Tesis que para obtener el grado de|Doctor en Ciencias",
    "Tesi di laurea magistrale|Anno accademico {year}",
    "Technical Report No. {year}-12",
)
_KINDS = (
    "Master's Thesis",
    "PhD Thesis",
    "Doctoral Dissertation",
    "Dissertation",
    "Bachelor Thesis",
    "Masterarbeit",
    "Thèse",
)
_DEGREES = ("Doctor of Philosophy", "Master of Science", "Master of Arts", "Bachelor of Engineering")
_FIELDS = ("Physics", "Computer Science", "Economics", "Civil Engineering", "History", "Chemistry", "Education")
_BY = ("by", "by", "By", "BY", "presented by", "Submitted by", "Author:", "vorgelegt von", "par", "Candidate")
_OVERSEERS = (
    "Supervisor:",
    "Advisors:",
    "Doctoral Committee:",
    "Approved by:",
    "Supervised by",
    "Gutachter:",
    "Examiner",
)
_DECLARATION = (
    "I declare that this thesis is my own work, that it has not been submitted for any other degree, and that all the"
    " sources that I have used are acknowledged. I agree that the library may lend or copy it for scholarly purposes."
)


def as_thesis(paragraphs: list[Paragraph], others: list[str], rng: Random) -> list[Paragraph]:
    """`others` are people's names."""
    first = {paragraph.kind: paragraph for paragraph in reversed(paragraphs)}
    names = split_byline("\n".join(first["author"].rows))
    if not names:
        return paragraphs
    year, cased = rng.randint(1985, 2026), rng.choice((str, str, str.upper))

    def note(kind: str, *rows: str, role: Role = Role.OTHER) -> Paragraph:
        return Paragraph(kind, role, [cased(row) if kind != "note" else row for row in rows])

    statement = rng.choice(_STATEMENTS).format(degree=rng.choice(_DEGREES), field=rng.choice(_FIELDS), year=year)
    places = (
        first["affiliation"].rows[0].lstrip("1a ").split(", ")[:2] if "affiliation" in first else ["The University"]
    )
    place = note(rng.choice(("masthead", "statement", "statement")), *places, role=Role.AFFILIATION)
    byline = [note("statement", rng.choice(_BY))] * (rng.random() < 0.6)
    byline.append(note("author", full_name(names[0]), role=Role.AUTHOR))
    middle = [byline, [note("statement", *statement.split("|"))]][:: rng.choice((1, 1, -1))]
    overseers = (
        rng.choice(("Prof. ", "Professor ", "Dr. ", "")) + name for name in rng.sample(others, rng.randint(1, 3))
    )
    is_place_first = rng.random() < 0.45
    page = [
        *[place] * is_place_first,
        *[note(rng.choice(("genre", "masthead")), rng.choice(_KINDS))] * (rng.random() < 0.3),
        note("title", *first["title"].rows, role=Role.TITLE),
        *middle[0],
        *middle[1],
        *[place] * (not is_place_first),
        *[note("note", rng.choice(_OVERSEERS), *overseers)] * (rng.random() < 0.6),
        note("statement", f"{rng.choice(('May ', 'December ', ''))}{year}"),
    ]
    if rng.random() < 0.4:
        page += [note("page"), note("heading", "Declaration"), Paragraph("body", Role.OTHER, [_DECLARATION])]
    return [*page, note("page"), *(paragraph for paragraph in paragraphs if paragraph.kind == "abstract")]
