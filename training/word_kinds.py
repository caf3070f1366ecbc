"""Learns which words are names, places or common words, for the taggers of front matter."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from citedb import models
from citedb.crf.features import key_of
from citedb.extract.spans import word_kinds
from citedb.records.text import fold
from training.record_corpus import all_records
from training.reference_corpus import rows

_WORD = re.compile(r"[^\W\d_]{2,}")


def learn_kinds(corpus: Path) -> dict[str, tuple[int, int, int]]:
    records = all_records(corpus)
    people = {
        (name.get("given", ""), name.get("family", "")) for record in records for name in record.get("author", ())
    }
    given, family = (_count(parts) for parts in zip(*people, strict=True))
    lower = _count(filter(str.islower, _WORD.findall(" ".join(record["title"] for record in records))))
    bodies = list(rows(corpus / "lexicons/organisations.jsonl.gz"))
    in_bodies = _count(name for body in bodies for name in (body["name"], *body["aliases"]))
    places = dict.fromkeys(
        (word for word, n in in_bodies.items() if n > 2 + lower[word] / 4), word_kinds.IN_ORGANISATIONS
    )
    for kind, field in (word_kinds.CITY, "city"), (word_kinds.COUNTRY, "country"):
        places |= {
            word: kind for word, n in _count(body[field] or "" for body in bodies).items() if n > lower[word] / 2
        }
    places |= dict.fromkeys(("usa", "uk"), word_kinds.COUNTRY)
    known = {word for word, count in (given + family + lower).items() if count > 1} | places.keys()
    return {
        word: (
            _name_kind(given[word], family[word], lower[word]),
            places.get(word, 0),
            bisect((1, 4, 30, 300), lower[word]),
        )
        for word in sorted(known)
    }


def _count(texts: Iterable[str]) -> Counter[str]:
    return Counter(_WORD.findall(fold(" ".join(texts))))


def _name_kind(given: int, family: int, lower: int) -> int:
    if not given + family:
        return word_kinds.UNKNOWN
    if given + family < 2 * lower:
        return word_kinds.SELDOM_A_NAME if 8 * (given + family) < lower else word_kinds.SOMETIMES_A_NAME
    if given > 4 * family:
        return word_kinds.GIVEN_NAME
    return word_kinds.FAMILY_NAME if family > 4 * given else word_kinds.EITHER_NAME


def save_kinds(kinds: dict[str, tuple[int, int, int]], path: Path) -> None:
    packed = {key_of(word): name | place << 3 | common << 5 for word, (name, place, common) in kinds.items()}
    keys, values = np.array(sorted(packed.items())).T
    models.save(path, steps=np.diff(keys, prepend=0).astype(np.uint32), kinds=values.astype(np.uint8))
