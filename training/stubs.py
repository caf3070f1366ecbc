"""Generated stubs: a work as the Web of Science cites it, with the mistakes that its editors and its matching make."""

import re
from random import Random
from typing import Any
from zlib import crc32

from citedb.formats.checked import checked
from citedb.formats.cited import wos_reference
from citedb.formats.entry import Problem
from citedb.records import Fields, Name, as_record, family_name, year_of
from citedb.records.text import fold
from training.edit_variants import mistype

_SMALL_WORD = re.compile("an?|the|o[fn]|in|for|and|to|with|at|by|from|de[rs]?|l[ae]s?|die|das|und|et")
_CONTRACTIONS = {"proceedings": "p", "conference": "c", "symposium": "s", "transactions": "t", "journal": "j"}
_CONTRACTIONS |= {"handbook": "hdb", "center": "ctr", "centre": "ctr", "university": "u", "foundations": "fdn"}
SERIES = (
    *("Lecture Notes in Computer Science", "Lecture Notes in Physics", "LNAI", "CEUR Workshop Proceedings", "PMLR"),
    *("Procedia Engineering", "Journal of Learning Research - Proceedings Track", "Advances in Intelligent Systems"),
)
_WIDTH = 20


def abbreviated(name: str, rng: Random) -> str:
    """Without its small words, shortened, and cut off. A word is mostly shortened in one way, whoever cites it."""
    habit, is_terse = rng.choice((0, 0, 0, 1, 2)), rng.random() < 0.25

    def short(word: str) -> str:
        own = Random(crc32(word.encode()) + habit)
        if word in _CONTRACTIONS or not word.isalpha():
            return _CONTRACTIONS.get(word, re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "", word))
        if len(word) > (3 if is_terse else 6) and (is_terse or own.random() < 0.45):
            return word[: own.choice((2, 3, 3, 4, 4) if is_terse else (2, 3, 3, 4, 5, 6, 7))]
        return word

    listed = re.findall(r"[^\W_]+", fold(name).replace("-", rng.choice((" ", "", " "))).replace("'", ""))
    return " ".join(short(word) for word in listed if not _SMALL_WORD.fullmatch(word)).upper()[:_WIDTH].strip()


def stub_row(paper: Fields, donor: Fields, rng: Random) -> dict[str, Any]:
    """Mostly with its fields, as an export gives it, and otherwise as a bare string."""
    source, is_linked = _source(paper, donor, rng)
    parts = [_author(paper, is_linked, rng), str(year_of(as_record(paper)) or ""), source]
    if "volume" in paper and (is_linked or rng.random() < 0.4):
        parts.append(f"V{paper['volume']}")
    if "page" in paper and rng.random() < (0.8 if is_linked else 0.4):
        parts.append(f"P{paper['page'].partition('-')[0]}")
    elif paper["type"] in ("book", "report") and rng.random() < 0.2:
        parts.append(f"P{rng.choice((1, rng.randint(2, 400)))}")
    if "DOI" in paper and is_linked:
        parts.append(f"DOI {paper['DOI']}")
    text = ", ".join(filter(None, parts))
    entry = checked(1, wos_reference, text)
    is_bare = isinstance(entry, Problem) or not entry.record or rng.random() < 0.2
    return {"text": text} if is_bare or isinstance(entry, Problem) else {"text": text, "record": entry.record}


def _source(paper: Fields, donor: Fields, rng: Random) -> tuple[str, bool]:
    """And whether the index has linked the reference to a record of its own."""
    draw, venue = rng.random(), paper.get("container-title", "")
    if paper["type"] == "thesis" and draw < 0.7:
        return f"THESIS {abbreviated(paper.get('publisher', ''), rng)}"[:_WIDTH].strip(), False
    if paper["type"] == "report" and draw < 0.4 and "publisher" in paper:
        return abbreviated(f"{paper.get('number', '')} {paper['publisher']}", rng), False
    if paper["type"] == "article" and draw < 0.6:
        return f"ARXIV{re.sub(r'[^0-9]', '', paper.get('number', '')) * (draw < 0.4)}", False
    if not venue or draw < (0.04 if paper["type"] == "article-journal" else 0.25):
        return abbreviated(paper["title"], rng) if rng.random() < 0.9 else paper["title"].replace(",", ""), False
    if paper["type"] != "article-journal" and "page" in paper and draw < 0.4:
        return abbreviated(paper.get("collection-title") or rng.choice(SERIES), rng), True
    if draw > 0.9:
        return rng.choice((venue, venue.upper())).replace(",", ""), True
    short = paper.get("container-title-short", "")
    is_linked = paper["type"] == "article-journal" or rng.random() < 0.5
    return abbreviated(short if short and rng.random() < 0.7 else venue, rng), is_linked


def _author(paper: Fields, is_linked: bool, rng: Random) -> str:
    names: list[Name] = paper.get("author") or paper.get("editor") or []
    draw = rng.random()
    if not names or draw < (0.005 if is_linked else 0.08):
        return "[Anonymous]"
    name = rng.choice(names) if draw > (0.995 if is_linked else 0.95) else names[0]
    family, given = family_name(name).replace(",", ""), name.get("given", "")
    initials = [part[0].upper() for part in re.findall(r"[^\W\d]+", given)][: rng.choice((1, 3, 3, 3))]
    draw = rng.random()
    if draw < 0.15:
        return f"{re.sub(r'[ -]', '', fold(family)).upper()} {''.join(initials)}".strip()
    if draw < 0.25 and not is_linked:
        return f"{family} {given}".strip()
    if draw < 0.27:
        family = mistype(family, rng)
    elif draw < 0.5 and " " in family:
        family, initials = family.split()[-1], [*initials, family[0].upper()]
    elif draw > 0.97:
        initials = initials[1:] or [rng.choice("ACDJM"), *initials]
    return f"{fold(family).title()} {''.join(initials) if is_linked else ' '.join(f'{i}.' for i in initials)}".strip()
