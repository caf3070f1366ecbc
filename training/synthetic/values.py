"""What each slot of a template prints. A slot is empty when the record has nothing for it."""

from collections.abc import Callable
from random import Random

from citedb.records import Fields, as_record, family_name, year_of
from training.synthetic.marks import OPEN, labelled
from training.synthetic.people import name_list
from training.synthetic.styles import Style
from training.synthetic.wording import in_case, journal_name, meeting_name

_COUNTERS = {"zh": ("第{}卷", "第{}期", "第{}页"), "ja": ("{}巻", "{}号", "{}頁"), "ko": ("제{}권", "제{}호", "{}쪽")}

# Slots that print one key of the record, or of its `custom`, as it is.
_COPIED = {
    "series": ("collection-title", "series"),
    "volume": ("volume", "volume"),
    "issue": ("issue", "issue"),
    "publisher": ("publisher", "publisher"),
    "institution": ("publisher", "institution"),
    "place": ("publisher-place", "location"),
    "site": ("container-title", "booktitle"),
    "doi": ("DOI", "identifier"),
    "url": ("URL", "url"),
    "pmid": ("PMID", "identifier"),
    "pmcid": ("PMCID", "identifier"),
    "isbn": ("ISBN", "identifier"),
    "issn": ("ISSN", "identifier"),
    "arxiv": ("arxiv", "identifier"),
    "mr": ("mr", "identifier"),
    "extent": ("number-of-pages", "pages"),
    "cited": ("locator", "pages"),
    "city": ("city", "location"),
    "subject": ("subject", "note"),
    "sent_to": ("sent_to", "note"),
    "status": ("status", "note"),
    "remark": ("note", "note"),
    "version": ("version", "note"),
    "erratum": ("erratum", "note"),
    "epub": ("epub", "note"),
    "unpublished": ("unpublished", "note"),
}


class Values(dict[str, str]):
    """Each slot is worked out when a template first asks for it."""

    def __init__(self, record: Fields, style: Style, rng: Random, with_name_parts: bool = False) -> None:
        self.record = record | record["custom"] if "custom" in record else record
        self.style, self.rng, self.with_name_parts = style, rng, with_name_parts

    def __missing__(self, slot: str) -> str:
        if slot in _COPIED:
            key, label = _COPIED[slot]
            value = labelled(label, str(self.record.get(key, "")))
        else:
            value = _COMPUTED[slot](self)
        self[slot] = value
        return value

    def names(self, role: str) -> str:
        return name_list(role, self.record.get(role, ()), self.style, self.with_name_parts)


def _author(values: Values) -> str:
    record, style = values.record, values.style
    if record.get("repeated") and style["REPEATS"]:
        return labelled("author", style["REPEATS"])
    if "author" in record or "editor" not in record:
        return values.names("author")
    editors = name_list("author", record["editor"], style, values.with_name_parts)
    values["editor"] = ""
    word = values["eds"] if style["PP"] != "pages " else "editors" if len(record["editor"]) > 1 else "editor"
    cue = f" ({word})" if "(" in style["EDITORS"] and style["PP"] != "pages " else f", {word}"
    return OPEN["editor"] + editors[1:] + cue


def _date(values: Values, form: str) -> str:
    """`form` spells a date with Y, M (month), m (short month), N (month number) and D."""
    parts = values.record.get("issued", {}).get("date-parts", [[]])[0]
    if not parts:
        return labelled("date", values.style["NO_DATE"]) if values.record.get("undated") else ""
    if form == "Y" or len(parts) < (3 if "D" in form else 2):
        return labelled("date", f"{parts[0]}{values.record.get('year-suffix', '')}")
    return labelled("date", _spelt(form, values.style, *parts))


def _spelt(form: str, style: Style, year: int, month: int, day: int | str = 1) -> str:
    name = style["MONTHS"].split()[int(month) - 1]
    numeric = "N" in form
    parts = {"Y": str(year), "M": name, "m": name[:3], "N": f"{month:02}", "D": f"{day:02}" if numeric else str(day)}
    return "".join([parts.get(letter, letter) for letter in form]).replace("May.", "May")


def _days(values: Values) -> str:
    """The days of a meeting. Where the year has been printed already, they stand alone."""
    parts = values.record.get("issued", {}).get("date-parts", [[]])[0]
    if len(parts) < 3:
        return values["late_year"]
    form = values.style["DAY_FORM"] if "N" not in values.style["DAY_FORM"] else "M D, Y"
    if "year" in values:
        form = form.strip("Y, ")
    return labelled("date", _spelt(form, values.style, parts[0], parts[1], f"{parts[2]}-{parts[2] + 3}"))


def _accessed(values: Values) -> str:
    if "accessed" not in values.record:
        return ""
    day = _spelt(values.style["DAY_FORM"], values.style, *values.record["accessed"]["date-parts"][0])
    return labelled("note", f"{values.style['ACCESSED']} {day}")


def _pages(values: Values) -> str:
    first, _, last = values.record.get("page", "").partition("-")
    if values.style["RANGE"] and len(first) == len(last):
        shared = next((n for n, (a, b) in enumerate(zip(first, last, strict=True)) if a != b), 0)
        last = last[shared:]
    return labelled("pages", first + values.style["DASH"] + last if last else first)


def _genre(values: Values) -> str:
    record, style = values.record, values.style
    genre = record.get("genre", "")
    if record.get("type") == "thesis":
        genre = style["MASTERS" if "aster" in genre else "THESIS"]
    elif record.get("type") == "report" and genre.lower() in ("", "technical report") and "number" in record:
        genre = style["REPORT"]
    cue = " No. " if genre and len(style["REPORT"]) % 4 == 0 else " "
    return labelled("genre", f"{genre}{cue}{record['number']}".strip() if "number" in record else genre)


def _edition(values: Values) -> str:
    ordinals, edition = values.style["ORDINALS"].split(), str(values.record.get("edition", ""))
    return labelled("edition", ordinals[(int(edition) - 2) % len(ordinals)] if edition.isdecimal() else edition)


def _journal(values: Values) -> str:
    name, short = values.record.get("container-title", ""), values.record.get("container-title-short", "")
    return labelled("journal", journal_name(name, short, values.style["VENUE"]))


def _booktitle(values: Values) -> str:
    is_meeting = values.record.get("type") == "paper-conference" or values.style["MEETING"] == "capitals"
    form = values.style["MEETING"] if is_meeting else "full"
    return labelled("booktitle", meeting_name(values.record.get("container-title", ""), form))


def _year_cited(values: Values) -> int | None:
    return year_of(as_record(values.record))


def _surnames(values: Values) -> list[str]:
    return [family_name(name) or "Anon" for name in values.record.get("author") or [{}]]


def _key(values: Values) -> str:
    names = _surnames(values)
    letters = names[0][: values.rng.randint(1, 3)] if len(names) == 1 else "".join(name[0] for name in names[:4])
    return labelled("marker", letters + values.rng.choice((str(_year_cited(values) or "")[2:], "", "1", "2")))


def _dated_key(values: Values) -> str:
    gap = ("", "-", " ")[len(values.style["MONTHS"] + values.style["AND"]) % 3]
    return labelled("marker", f"{_surnames(values)[0]}{gap}{str(_year_cited(values) or 1990)[2:]}")


def _label(values: Values) -> str:
    names = _surnames(values)
    who = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
    return labelled("marker", f"{who}{values.rng.choice((', ', ' '))}{_year_cited(values) or ''}".strip(", "))


def _counted(values: Values, slot: str, position: int) -> str:
    return values[slot] and _COUNTERS.get(values.style.language, _COUNTERS["zh"])[position].format(values[slot])


def _prefixed(values: Values, label: str, prefix: str, key: str) -> str:
    return labelled(label, prefix + values.record[key]) if key in values.record else ""


_COMPUTED: dict[str, Callable[[Values], str]] = {
    "number": lambda v: labelled("marker", str(1 + int(v.rng.expovariate(1 / 30)))),
    "key": _key,
    "label": _label,
    "dated_key": _dated_key,
    "length": lambda v: labelled("note", f"{v.record['number-of-pages']} pp.") if v["extent"] else "",
    "author": _author,
    "editor": lambda v: v.names("editor"),
    "translator": lambda v: v.names("translator"),
    "eds": lambda v: v.style["EDS" if len(v.record.get("editor", ())) > 1 else "ED"],
    "title": lambda v: labelled("title", in_case(v.record.get("title", ""), v.style["CASE"])),
    "clipped": lambda v: labelled("title", journal_name(v.record.get("title", ""), "", "capitals")),
    "journal": _journal,
    "booktitle": _booktitle,
    "year": lambda v: _date(v, "Y"),
    "late_year": lambda v: "" if "year" in v else _date(v, "Y"),
    "date": lambda v: _date(v, v.style["DATE_FORM"]),
    "day": lambda v: _date(v, v.style["DAY_FORM"]),
    "month": lambda v: _date(v, "M Y"),
    "days": _days,
    "accessed": _accessed,
    "pages": _pages,
    "first": lambda v: labelled("pages", v.record.get("page", "").partition("-")[0]),
    "pp": lambda v: v.style["PP" if "-" in v.record.get("page", v.record.get("locator", "")) else "P"],
    "nth_volume": lambda v: _counted(v, "volume", 0),
    "nth_issue": lambda v: _counted(v, "issue", 1),
    "page_words": lambda v: _counted(v, "pages", 2),
    "edition": _edition,
    "genre": _genre,
    "doi_url": lambda v: _prefixed(v, "url", v.style["RESOLVER"], "DOI"),
    "abs": lambda v: _prefixed(v, "identifier", "abs/", "arxiv"),
}
