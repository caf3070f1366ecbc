"""Learns the parser's word classes and known names from the records and word lists of a corpus."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from citedb.segment.lexicon import ROLE_BITS, ROLES, Table, known_names
from citedb.segment.tokens import tokenise
from training.reference_corpus import rows

_COUNT_STEPS = (1, 2, 4, 12, 50, 300, 3000)


def word_roles(texts: Mapping[str, Sequence[str]]) -> Table:
    """From texts by role: for each word, a few bits for the size of its count in each."""
    hashes, flags = [], []
    for role, found in texts.items():
        words, counts = np.unique(tokenise(found).words, return_counts=True)
        hashes.append(words)
        flags.append(np.searchsorted(_COUNT_STEPS, counts, "right").astype(np.int32) << ROLE_BITS * ROLES.index(role))
    return Table.merging(hashes, flags)


def _record_texts(corpus: Path) -> dict[str, list[str]]:
    texts: dict[str, list[str]] = defaultdict(list)
    for path in sorted((corpus / "records").glob("*.jsonl.gz")):
        for record in rows(path):
            for name in (*record.get("author", ()), *record.get("editor", ())):
                texts["family"].append(name.get("family", ""))
                texts["given"].append(name.get("given", ""))
            texts["title"].append(record["title"])
            texts["title end"].append(record["title"].rpartition(" ")[2])
            texts["journal" if record["type"] == "article-journal" else "book"].append(
                record.get("container-title", "")
            )
            texts["book"].append(record.get("collection-title", ""))
            texts["abbreviation"].append(record.get("container-title-short", ""))
            texts["publisher"].append(record.get("publisher", ""))
            texts["place"].append(record.get("publisher-place", ""))
    return texts


def _repeated(texts: list[str], times: int = 2) -> list[str]:
    return [text for text, count in Counter(texts).items() if count >= times]


def learn_lexicon(corpus: Path) -> tuple[Table, Table]:
    """Word roles and known names."""
    texts = _record_texts(corpus)
    journals, bodies, cities = (
        list(rows(corpus / "lexicons" / f"{name}.jsonl.gz")) for name in ("journals", "organisations", "cities")
    )
    # A venue counts once, not once for each of its papers.
    for role in ("journal", "abbreviation", "book"):
        texts[role] = [text for text, count in Counter(texts[role]).items() for _ in range(count.bit_length())]
    texts["journal"] += {journal["name"] for journal in journals}
    texts["abbreviation"] += {journal["abbreviation"] for journal in journals}
    texts["place"] += [place for city in cities for place in (city["name"], city["country"]) if place]
    texts["institution"] = [body["name"] for body in bodies]
    names = {
        "venue": {*texts["journal"], *texts["abbreviation"]},
        "place": {part for place in texts["place"] for part in place.split(",")},
        "body": _repeated(texts["publisher"]),
        "family": _repeated(texts["family"], 3),
    }
    roles = word_roles(texts)
    # Words seen once are half of the table, and would mark every printed record's words as known.
    telling = roles.values[:-1] & (roles.values[:-1] - 1) != 0
    telling |= roles.values[:-1] & 0o6666666666 != 0
    return Table(roles.index.keys[telling], roles.values[:-1][telling]), known_names(names)
