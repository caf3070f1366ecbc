"""Bylines made of real names, with the marks, degrees and separators that title pages have."""

from collections.abc import Sequence
from random import Random

from citedb.records import Name
from training.synthetic.marks import CLOSE, OPEN, labelled
from training.synthetic.people import printed_name

_FORMS: dict[str, float] = {
    "John R. Doe": 30,
    "J. R. Doe": 4,
    "J.R. Doe": 3,
    "J R Doe": 1,
    "Doe, John R.": 1,
    "Doe JR": 1,
}
_FORMS |= {"Doe J.R.": 1, "Doe John R.": 2.5}
_MARKS = ("", "", "", "1234", "1234", "1234", "abcdef", "abcdef", "*†‡§¶", "yzx")
_DEGREES = "MD; M.D.; PhD; Ph.D.; MSc; MPH; RN; BSc; DDS; DVM; MBBS; FRCS; MS; MA; PharmD; FRCP; BA; DPhil; DO"
_MEMBERS = ("Member, IEEE", "Senior Member, IEEE", "Student Member, IEEE", "Fellow, IEEE", "M.ASCE")
_OPENINGS = ("By ", "by ", "BY ", "Von ", "par ", "Authors: ", "Dr. ", "Prof. Dr. ", "Dipl.-Ing. ", "From ")
_ROLES = (
    "Professor",
    "Assistant Professor",
    "Corresponding author",
    "Research Fellow",
    "Director",
    "Lecturer",
    "Chair",
)
_GROUPS = ("Study Group", "Collaboration", "Consortium", "Investigators", "Research Network", "Working Group", "Team")
_JOINS = (", for the ", " on behalf of the ", ", and the ", ", ", "; for the ", "\n(")


def marked_byline(people: Sequence[Name], words: Sequence[str], rng: Random) -> str:
    """`words` may go into the name of a group."""
    form = rng.choices(list(_FORMS), list(_FORMS.values()))[0]
    capitals = rng.choices(("", "all", "family"), (30, 4, 30 if form == "Doe John R." else 1))[0]
    marks, gap = rng.choice(_MARKS), rng.choice(("", " ", " "))
    titles = rng.choices(((), _DEGREES.split("; "), _MEMBERS), (16, 3, 1))[0]
    between = rng.choices((", ", " ", "\n", "; ", " · "), (20, 6, 3, 1, 2))[0]
    if "," in form and between == " ":
        between = "; "
    last = rng.choice((" and ", ", and ", " & ", between) if between == ", " else (between, between, " and "))
    text = rng.choice(_OPENINGS) if rng.random() < 0.04 else ""
    for place, person in enumerate(people):
        name = printed_name(person, form, capitals, with_parts=True)
        if place:
            text += (last.upper() if capitals == "all" else last) if place == len(people) - 1 else between
        if between != "\n" and rng.random() < 0.04:
            text, name = (text.rstrip() + "\n", name) if rng.random() < 0.6 else (text, name.replace(" ", "\n", 1))
        if rng.random() < 0.01 and not form.startswith("Doe"):
            name += rng.choice((" ", ", ")) + OPEN["suffix"] + rng.choice(("Jr", "Jr.", "III", "II", "Sr.")) + CLOSE
        text += OPEN["author"] + name + CLOSE
        if titles and rng.random() < 0.85:
            text += ", " + ", ".join(rng.sample(titles, rng.choice((1, 1, 2))))
        if rng.random() < (0.05 if titles else 0.003):
            text += rng.choice((" ", ", ", "\n")) + rng.choice(_ROLES)
        if marks:
            text += (gap or " " * marks.isalpha()) + ",".join(sorted(rng.sample(marks, rng.choice((1, 1, 1, 2)))))
        if rng.random() < 0.07:
            text += rng.choice(("*", " *", ",*", " ✉", " †", " ⁎"))
    if rng.random() < 0.05:
        group = [rng.choice((word.title(), word.upper()[:6])) for word in rng.sample(words, min(len(words), 2))]
        name = labelled("institution", " ".join([*group[: rng.randint(1, 2)], rng.choice(_GROUPS)]))
        text = text + rng.choice(_JOINS) + name if rng.random() < 0.8 else rng.choice(("", "The ")) + name
    return text
