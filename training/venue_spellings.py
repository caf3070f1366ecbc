"""Journals and meetings, each with its real spellings and with ones made as databases and authors make them."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from citedb.coref.clustering import connected
from citedb.entities.venues.evidence import main_length
from citedb.entities.venues.names import BRACKETS, CUT_AT, HYPHEN, PLAIN, Venue, is_meeting, shown_name, venue_of
from citedb.records import Fields, Record
from citedb.records.text import letters
from training.edit_variants import mistype
from training.reference_corpus import rows

HELD_OUT_JOURNALS = 2000

Shortenings: TypeAlias = Mapping[str, Counter[str]]
"""For each word, what it becomes in abbreviated names."""

_TO_A_LETTER = ("journal", "transactions", "proceedings", "bulletin", "zeitschrift", "institute")
_SHORT_PLACES = ("US", "USA", "America", "UK", "NY", "Lond", "Jpn", "Ger", "Neth", "Switz")
_CITIES = 400
_REGIONS = ("European", "Asian", "National", "Nordic", "Pacific", "Brazilian", "Australasian")
_SUBJECT = re.compile(r"(?:\w+ )?(?:Journal of|Transactions o[fn]|Annals of) (?:the )?([A-Z][a-zA-Z ]+)")
_ASIDE = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
_SUBTITLE = re.compile(r" ?: | / | = | [-–] ")


class Journal(NamedTuple):
    number: int
    """The same in each list that has the journal."""
    name: str
    abbreviation: str
    source: str


def journal_parts(corpus: Path) -> tuple[list[Fields], list[Fields]]:
    """For training, and held out. The held-out rows lack the abbreviations that belong to several names."""
    journals = list(rows(corpus / "lexicons/journals.jsonl.gz"))
    owners = defaultdict(set)
    for journal in journals:
        journal["key"] = letters(journal["name"])
        owners[letters(journal["abbreviation"])].add(journal["key"])
    clear = [journal for journal in journals if len(owners[letters(journal["abbreviation"])]) == 1]
    held = set(Random(0).sample(sorted({journal["key"] for journal in clear}), HELD_OUT_JOURNALS))
    return [j for j in journals if j["key"] not in held], [j for j in clear if j["key"] in held]


def journals_of(listed: Sequence[Fields], records: Iterable[Record]) -> list[Journal]:
    """Rows are one journal if they have the same words, or the same main title and abbreviation or section.
    Records add the abbreviations that databases give to listed names."""
    keys = {row["key"] for row in listed}
    given = {(record.get("container-title", ""), record.get("container-title-short", "")) for record in records}
    found = [(row["name"], row["abbreviation"].strip('"'), row["list"]) for row in listed]
    found += [(name, short, "") for name, short in sorted(given) if short and letters(name) in keys]

    def signs(name: str, short: str) -> list[Hashable]:
        venue = venue_of(name)
        main = venue.words[: main_length(venue)]
        return ["".join(venue.words), (main, "" if len(main) > 1 and len(main[-1]) == 1 else letters(short))]

    numbers = _grouped([signs(name, short) for name, short, _ in found])
    return [Journal(number, *row) for number, row in zip(numbers, found, strict=True) if letters(row[1])]


def meetings_of(records: Iterable[Record]) -> list[list[str]]:
    """Names are one meeting's if they state one acronym, and share most words with its usual name."""
    names = sorted({record.get("container-title", "") for record in records if record["type"] == "paper-conference"})
    stating, silent = defaultdict(list), defaultdict(list)
    for name in names:
        subject = (venue := venue_of(name)).subject().words
        own = _own_acronyms(venue)
        if len(own) == 1 and len(subject) > 1:
            stating[own[0]].append((name, subject))
        elif len(subject) > 2:
            silent[subject, "workshop" in venue.frame].append(name)
    groups = []
    for named in stating.values():
        usual = set(Counter(subject for _, subject in named).most_common(1)[0][0])
        alike = [(name, subject) for name, subject in named if 2 * len(usual.intersection(subject)) >= len(usual)]
        groups.append([name for name, _ in alike])
        for name, subject in alike:
            groups[-1] += silent.pop((subject, "workshop" in venue_of(name).frame), [])
    return groups + [group for (_, is_workshop), group in silent.items() if is_workshop]


def _own_acronyms(venue: Venue) -> Sequence[str]:
    """One among a workshop's words is its host's."""
    apart = [acronym for acronym in venue.acronyms if acronym not in venue.words]
    return apart if apart or "workshop" in venue.frame else venue.acronyms


def meetings_on_subjects_of(journals: Iterable[Journal]) -> dict[str, Journal]:
    """Made ones, since the real ones are too few to have many near misses."""
    meetings = {}
    for journal in journals:
        if found := _SUBJECT.fullmatch(journal.name):
            acronym = "".join(word[0] for word in venue_of(found[1]).words).upper()
            meetings[f"International Conference on {found[1].title()} (IC{acronym})"] = journal
            if journal.number % 3 == 0:
                region = _REGIONS[journal.number % len(_REGIONS)]
                meetings[f"{region} Conference on {found[1].title()} ({region[0]}C{acronym})"] = journal
    return meetings


def places_in(corpus: Path) -> list[str]:
    """The words of countries, and of the cities with most organisations."""
    cities = sorted(rows(corpus / "lexicons/cities.jsonl.gz"), key=lambda city: -city["organisations"])[:_CITIES]
    names = [*(city[part] for city in cities for part in ("name", "country")), *_SHORT_PLACES]
    return sorted({word for name in names for word in venue_of(name).words})


def _grouped(signs: Sequence[Sequence[Hashable]]) -> list[int]:
    first: dict[Hashable, int] = {}
    ties = np.array([(at, first.setdefault(sign, at)) for at, own in enumerate(signs) for sign in own])
    return list(connected(len(signs), *ties.T.copy()).tolist())


def journal_spellings(
    journal: Journal, others: Sequence[Journal], shortenings: Shortenings, places: Sequence[str], rng: Random
) -> set[str]:
    name, short, other = journal.name, journal.abbreviation, rng.choice(others)
    found = {name, short, other.name, other.abbreviation}
    bare = _ASIDE.sub("", name)
    main = _SUBTITLE.split(bare)[0]
    if len(venue_of(main).words) >= len(venue_of(_ASIDE.sub("", short)).words):
        found |= {main, _ASIDE.sub("", short)}
    elif section := re.match(r".+ [A-H]\b(?=[:.,] \w| - \w)", bare):
        found |= {section[0], _abbreviated(section[0], shortenings, rng)}
    else:
        main = bare
    if (rng.random() < 0.5 and len(venue_of(short).words) > 1) or len(main.split()) == 1:
        cut, place = _cut(main, shortenings, rng), rng.choice(rng.choice([places, _SHORT_PLACES]))
        if len(cut) < CUT_AT - 5 and rng.random() < (0.1 if " " in cut else 0.3):
            cut = f"{cut}-{place.upper()}"[:CUT_AT]
            found.add(f"{main} ({rng.choice(places).title()})")
        found |= {cut, _SUBTITLE.sub("-", rng.choice([bare, main])).upper()}
    if (body := re.fullmatch(r"(.{25,}?)(?:,| of| of the| in) ([A-Z][\w .]*)", main)) and rng.random() < 0.8:
        if all(word in places for word in venue_of(body[2]).words):
            found |= {body[1], _abbreviated(body[1], shortenings, rng)}
    elif len(venue_of(main).words) > 3 and rng.random() < 0.06:
        placed = f"{main} of {rng.choice(rng.choice([places, _SHORT_PLACES]))}"
        found |= {placed, _abbreviated(placed, shortenings, rng), _cut(placed, shortenings, rng)}
    if " = " in bare:
        found |= {bare.replace(" = ", "/"), bare.split(" = ")[-1]}
    if rng.random() < 0.3:
        found.add(_SUBTITLE.sub(rng.choice([" ", ", ", " - "]), _abbreviated(main, shortenings, rng)))
    if rng.random() < 0.1:
        found.add(mistype(main, rng))
    if rng.random() < 0.08 and 2 < len(words := venue_of(main).words) < 7:
        acronym = "".join(word[0] for word in words).upper()
        found |= {acronym, rng.choice([main, f"{main} ({acronym})"])}
    return {spelling for spelling in found if letters(spelling)}


def meeting_spellings(names: Sequence[str], shortenings: Shortenings, rng: Random) -> set[str]:
    """For some meetings no spelling states the acronym, as happens in a small database."""
    real = rng.sample(names, min(len(names), 6))
    acronyms = Counter(acronym.upper() for venue in map(venue_of, real) for acronym in _own_acronyms(venue))
    hides = rng.random() < 0.4
    found = set() if hides else set(real)
    for name in real[:3]:
        plain = shown_name(name, venue_of(name))
        for acronym in acronyms:
            plain = re.sub(rf"(?i)\W*\({acronym}\)|^{acronym}[:,] |, {acronym}$", "", plain)
        loose = re.sub(r"\b(?:International|Annual|IEEE|ACM) ", lambda word: word[0] * (rng.random() < 0.5), plain)
        found |= {plain, _abbreviated(f"Proceedings of the {loose}", shortenings, rng)}
        found.add(rng.choice([loose, plain.upper(), mistype(plain, rng), _cut(plain, shortenings, rng)]))
    found = {spelling for spelling in found if spelling in real or is_meeting(spelling)}
    if (subject := re.search(r"(?:Conference|Symposium) on (.{25,})", plain)) and rng.random() < 0.5:
        volume = rng.choice(["", "", "Advances in "]) + subject[1]
        found |= {volume, _abbreviated(rng.choice([volume, f"Proceedings of {volume}"]), shortenings, rng)}
    if rng.random() < 0.25 and acronyms and len(topic := re.findall(r" (?!Int|Con|Sym|Wor)[A-Z][a-z]{4,}", plain)) > 2:
        # A meeting that is renamed keeps its acronym.
        found.add(f"{plain.replace(rng.choice(topic), '', 1)} ({acronyms.most_common(1)[0][0]})")
        found.add(f"{plain} ({acronyms.most_common(1)[0][0]})")
    if rng.random() < 0.1:
        found.add(re.sub("Conference|Symposium|Workshop", rng.choice(["Conference", "Symposium", "Workshop"]), plain))
    for acronym, _ in acronyms.most_common(1):
        found |= {acronym, rng.choice([f"Proc. {acronym}", f"{acronym} 2004", f"12th {acronym}"])}
    return {spelling for spelling in found if letters(spelling)}


def _shortened(name: str, shortenings: Shortenings, rng: Random) -> Iterator[tuple[str, str, str]]:
    """Each word with the mark before it, and an abbreviation."""
    venue = venue_of(name)
    for word, mark in zip(venue.words, venue.marks, strict=True):
        known = shortenings.get(word)
        if mark != BRACKETS:
            yield mark, word, rng.choices(list(known), list(known.values()))[0] if known else word


def _abbreviated(name: str, shortenings: Shortenings, rng: Random) -> str:
    """As an author does it, who leaves some words whole and cuts others where it suits."""

    def shorten(found: re.Match[str]) -> str:
        word, draw = found[0], rng.random()
        known = shortenings.get(word.lower())
        if not known or draw < 0.2 or word.isupper():
            return word
        usual = rng.choices(list(known), list(known.values()))[0]
        short = word[: max(len(usual) + rng.choice([-2, -1, 1, 2]), 3)] if draw > 0.85 else usual.capitalize()
        return short + "." * (len(short) < len(word))

    return re.sub(r"\w{4,}", shorten, name) if " " in name else name


def _cut(name: str, shortenings: Shortenings, rng: Random) -> str:
    """As the Web of Science does it: at most twenty capitals, with some words whole and others cut short."""
    parts = list(_shortened(name, shortenings, rng))
    if len(parts) == 1:
        return parts[0][1][:CUT_AT].upper()
    words = [
        word[0] if word in _TO_A_LETTER else word.removesuffix("s") if len(word) < 10 and rng.random() < 0.25 else short
        for _, word, short in parts
    ]
    for at in rng.choices(range(len(words)), k=2):
        if len(" ".join(words)) > CUT_AT and len(words[at]) > 3:
            words[at] = words[at][: rng.randint(3, len(words[at]))]
        elif rng.random() < 0.15 and len(words[at]) > 2:
            words[at] = parts[at][1][: len(words[at]) + rng.choice([1, 2])]
    if len(" ".join(words)) > CUT_AT + 4 and len(words) > 4 and rng.random() < 0.3:
        words[rng.randrange(2, len(words) - 1)] = ""
    marked = zip(parts, words, strict=True)
    text = "".join((PLAIN if mark == PLAIN else HYPHEN) + word for (mark, _, _), word in marked if word)[1:]
    if len(text) > CUT_AT and rng.random() < 0.5 and (end := text.rfind(" ", CUT_AT - 5, CUT_AT + 1)) > 0:
        text = text[:end]
    return text[:CUT_AT].strip(" -").upper()
