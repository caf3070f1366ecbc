"""Learns the words, names and places of organisations from the lexicons, as tables of hashes."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from citedb import models
from citedb.crf.arrays import Keys
from citedb.crf.features import key_of
from citedb.entities.institutions.known import Sort, acronym_key, is_in_fixed_order, ordered_key, unordered_key
from citedb.entities.institutions.places import town_key, word_key
from citedb.entities.institutions.wording import Kind, concept_of, is_acronym, stems_of, telling_words
from citedb.records.countries import country_code, is_country, is_region, stated_country
from training.record_corpus import all_records
from training.reference_corpus import rows

Row: TypeAlias = dict[str, Any]

_FEW_TOWNS, _MANY_TOWNS, _LONGEST_STEM = 6, 20, 5
_COUNTRY_OF_BRANCH = re.compile(r" \([^()]*\)$")
_CAMPUS = re.compile(r", | at | in |–| - | System$")
_SORTS = {"company": Sort.COMPANY, "education": Sort.EDUCATION, "facility": Sort.FACILITY}


def organisations(corpus: Path) -> list[Row]:
    """Each with all its `names` and its country's `code`."""
    return [
        row | {"names": [_COUNTRY_OF_BRANCH.sub("", name) for name in (row["name"], *row["aliases"])], "code": code}
        for row in rows(corpus / "lexicons/organisations.jsonl.gz")
        if (code := country_code(row["country"] or "")) and not _is_an_office_abroad(row, code)
    ]


def _is_an_office_abroad(row: Row, code: str) -> bool:
    """It would take the name of its organisation, if that is not listed."""
    first = row["name"].split()[0]
    return stated_country(first) not in ("", code) and not is_region(first) and "education" not in row["types"]


def learn_words(corpus: Path, bodies: Sequence[Row], titles: Sequence[str]) -> dict[str, tuple[str, Kind]]:
    """The stem and the kind of each word that is common, a place, or the beginning of one."""
    towns: defaultdict[str, set[str]] = defaultdict(set)
    counts: Counter[str] = Counter()
    for body in bodies:
        for word in {word for name in body["names"] for word in telling_words(name) if word.isalpha()}:
            towns[word].add(body["city"])
            counts[word] += 1
    lower = Counter(telling_words(" ".join(re.findall(r"(?<!\S)[a-z]{3,}\b", " ".join(titles)))))
    in_towns = Counter(word for body in bodies for word in telling_words(body["city"] or ""))
    places = {word for word in counts if is_country(word) or is_region(word) or in_towns[word] > counts[word] / 3}
    places -= {word for word in places if lower[word] > 3 * in_towns[word] + 20 and not is_country(word)}
    common = {word for word in counts if len(towns[word]) >= _FEW_TOWNS or lower[word] >= 5} - places
    brands = {own[0] for body in bodies for name in body["names"] if len(own := telling_words(name)) == 1}
    common -= {word for word in brands if lower[word] < 5 and len(towns[word]) < 2 * _MANY_TOWNS}
    lengths = _usual_lengths(corpus)
    words = {word: (word[: lengths.get(word, _LONGEST_STEM)], Kind.COMMON) for word in common if len(word) > 2}
    places |= {word for word in common if len(towns[word]) < _MANY_TOWNS and not lower[word] and len(word) > 2}
    words |= {word: (words.get(word, (word,))[0], Kind.PLACE) for word in places}
    for word in sorted(words, key=lambda word: (counts[word], word)):
        for short in (word[:length] for length in range(3, len(word) - 1) if counts[word] >= _FEW_TOWNS):
            if 10 * counts[short] < counts[word] and short not in places and lower[short] < 30:
                words[short] = words[word][0], Kind.ABBREVIATION if word not in places else Kind.PLACE
    return {word: found for word, found in words.items() if not concept_of(word)}


def _usual_lengths(corpus: Path) -> dict[str, int]:
    """How much of a word journals' abbreviations keep, within the bounds of a stem."""
    seen: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for journal in rows(corpus / "lexicons/journals.jsonl.gz"):
        full, short = telling_words(journal["name"]), telling_words(journal["abbreviation"])
        for word, kept in zip(full, short, strict=True) if len(full) == len(short) > 1 else ():
            seen[word][len(kept)] += word.startswith(kept)
    return {word: min(max(lengths.most_common(1)[0][0], 4), _LONGEST_STEM) for word, lengths in seen.items()}


def save_words(words: Mapping[str, tuple[str, Kind]]) -> None:
    classes = {stem: number for number, stem in enumerate(sorted({stem for stem, _ in words.values()}), 1)}
    shared = Counter(stem for stem, _ in words.values())
    table = {
        key_of(word): (classes[stem] if shared[stem] > 1 else 0, kind) for word, (stem, kind) in sorted(words.items())
    }
    keys = sorted(table)
    numbers, kinds = np.array([table[key] for key in keys]).T
    path = models.shipped_file("institution_words")
    models.save(path, steps=_steps(keys), classes=numbers.astype(np.uint16), kinds=kinds.astype(np.uint8))


def with_branches_joined(bodies: Sequence[Row]) -> list[Row]:
    """The lexicon lists a company once for each country."""
    joined: dict[object, Row] = {}
    for body in sorted(bodies, key=lambda body: (-len(body["names"]) - ("funder" in body["types"]), body["ror"])):
        key = telling_words(body["names"][0]) if "company" in body["types"] else body["ror"]
        if (first := joined.setdefault(key, body)) is not body:
            joined[key] = first | {field: first[field] + body[field] for field in ("names", "acronyms")}
    return list(joined.values())


def keys_of(body: Row) -> Iterator[tuple[int, int]]:
    """Each with its distance from the organisation's own name. The nearest organisations of a country keep a key."""
    town, is_school = stems_of(body["city"] or ""), "education" in body["types"]
    for distance, name in enumerate(body["names"]):
        stems, distance = stems_of(name), min(distance, 1)
        variants = [(stems, distance)]
        if is_school:
            system = stems_of(_CAMPUS.split(name)[0]) if "univ" in stems[:3] else stems
            if len(stems) > len(town) + 1 and stems[-len(town) :] == town:
                system = min(system, stems[: -len(town)], key=len)
            campuses = [town, *(stems_of(word) for word in re.split("[-–]", name)[1:])]
            variants += [(stems + town, distance + 1), *((system + each, 2) for each in campuses if len(system) > 1)]
            if system[:1] == ("univ",):
                yield from ((ordered_key((*system[1:], "univ", *each)), 3) for each in campuses)
            elif "univ" not in stems and len(stems) > 1:
                yield ordered_key((*stems, "univ")), 3
        yield from ((ordered_key(variant), far) for variant, far in variants)
        if len(stems) > 1 and not is_in_fixed_order(stems, body["code"]):
            yield unordered_key(stems), distance
    for acronym in (*body["acronyms"], *filter(is_acronym, body["names"])):
        # A part may list the acronym of the whole, with which its name begins.
        yield acronym_key(acronym), body["name"].lower().startswith(f"{acronym.lower()} ")
        if is_school:
            yield ordered_key((*stems_of(acronym), *town)), 2


def save_names(bodies: Sequence[Row], mentions: Counter[str]) -> None:
    nearest: dict[tuple[int, str], tuple[int, list[int]]] = {}
    for number, body in enumerate(bodies):
        for key, distance in keys_of(body):
            least, owners = nearest.get((key, body["code"]), (distance, []))
            if distance <= least:
                nearest[key, body["code"]] = distance, [*owners, number] if distance == least else [number]
    pairs = sorted({(key, owner) for (key, _), (_, owners) in nearest.items() for owner in owners})
    models.save(
        models.shipped_file("institution_names"),
        steps=_steps([key for key, _ in pairs]),
        owners=np.array([owner for _, owner in pairs], np.uint16),
        sorts=np.array([_sort(body) for body in bodies], np.uint8),
        countries=np.array([body["code"] for body in bodies], "S2"),
        prominences=np.array(_prominences(bodies, mentions), np.uint8),
    )


def _sort(body: Row) -> Sort:
    sort = next((sort for name, sort in _SORTS.items() if name in body["types"]), Sort.OTHER)
    return Sort.SYSTEM if sort == Sort.EDUCATION and body["name"].endswith(" System") else sort


def _prominences(bodies: Sequence[Row], mentions: Counter[str]) -> list[int]:
    """From 1 up: funders, the much translated and the much mentioned are likelier to be meant."""
    names = [{"".join(stems_of(name)) for name in body["names"]} for body in bodies]
    acronyms = [{"".join(stems_of(name)) for name in body["acronyms"]} for body in bodies]
    merits = [1 + 2 * ("funder" in b["types"]) + min(len(own) - 1, 4) / 2 for b, own in zip(bodies, names, strict=True)]
    for each in names, acronyms:
        # Namesakes share the mentions, by what is known of them so far.
        claims: defaultdict[str, float] = defaultdict(float)
        for own, merit in zip(each, merits, strict=True):
            for name in own:
                claims[name] += merit**2
        counts = (
            sum(mentions[name] * m**2 / claims[name] for name in own) for own, m in zip(each, merits, strict=True)
        )
        merits = [merit + 3 * sqrt(count) for merit, count in zip(merits, counts, strict=True)]
    return [min(round(merit), 255) for merit in merits]


def mentions_in(corpus: Path, publishers: Sequence[str]) -> Counter[str]:
    labelled = [
        row["text"][start:end].partition(" (")[0]
        for folder in ("affiliations", "funding")
        for path in sorted((corpus / folder / "train").glob("*.jsonl"))
        for row in rows(path)
        for start, end, label in row["spans"]
        if label in ("institution", "funder", "affiliation")
    ]
    return Counter("".join(stems_of(name)) for name in (*labelled, *set(publishers)))


def save_places(bodies: Sequence[Row]) -> None:
    """A town goes with each country that has one of its name, and a word only with one that has nearly all its uses."""
    towns: defaultdict[int, Counter[str]] = defaultdict(Counter)
    words: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for body in bodies:
        towns[town_key(body["city"] or "")][body["code"]] += 1
        for word in {word for name in (*body["names"], body["city"] or "") for word in telling_words(name)}:
            words[word_key(word)][body["code"]] += len(word) > 3
    table = [(key, code) for key, seen in towns.items() if key != town_key("") for code, _ in seen.most_common()]
    for key, seen in words.items():
        ((code, count),) = seen.most_common(1)
        if count >= 0.75 * (seen.total() + 0.6):
            table.append((key, code))
    keys, codes = zip(*sorted(table, key=lambda pair: pair[0]), strict=True)
    models.save(models.shipped_file("institution_places"), steps=_steps(keys), countries=np.array(codes, "S2"))


def _steps(keys: Sequence[int]) -> Keys:
    return np.diff(keys, prepend=0).astype(np.uint32)


def train(corpus: Path) -> None:
    """In place, since the names are hashed by the stems of their words."""
    bodies, records = organisations(corpus), all_records(corpus)
    save_words(learn_words(corpus, bodies, [record["title"] for record in records]))
    mentions = mentions_in(corpus, [record.get("publisher", "") for record in records])
    save_names(with_branches_joined(bodies), mentions)
    save_places(bodies)


if __name__ == "__main__":
    train(Path(sys.argv[1]))
