"""People, variants of names, and venues: python -m benchmarks.entities CORPUS"""

import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations
from pathlib import Path

from citedb.entities.names import NAMINGS, cluster_names, name_keys
from citedb.entities.person_names import Agreement, agreement, name_parts, person_name
from citedb.records import Record
from training.entities import journal_parts
from training.reference_corpus import rows


def venue_pairs(journals: Sequence[Record]) -> dict[str, float]:
    """Over pairs of a name and an abbreviation, all clustered together."""
    names = {journal["key"]: journal["name"] for journal in journals}
    shorts = sorted({(journal["key"], journal["abbreviation"]) for journal in journals})
    texts = [*names.values(), *(text for _, text in shorts)]
    forms = [NAMINGS["venue"].form(text, "") for text in texts]
    distinct = {form: place for place, form in enumerate(dict.fromkeys(forms))}
    labels = cluster_names("venue", list(distinct), name_keys("venue", list(distinct)))
    found: list[Hashable] = [labels[distinct[form]] for form in forms]
    of_name, names_in = dict(zip(names, found, strict=False)), Counter(found[: len(names)])
    hits = sum(of_name[key] == label for (key, _), label in zip(shorts, found[len(names) :], strict=True))
    predicted = sum(names_in[label] for label in found[len(names) :])
    return {"precision": hits / predicted, "recall": hits / len(shorts), "f1": 2 * hits / (predicted + len(shorts))}


def joinable_variants(corpus: Path) -> dict[str, float]:
    """The share of pairs of one person's spellings that may join, and that count as the same full name."""
    verdicts = [
        agreement(a.given, b.given)[0] if a.block == b.block else Agreement.CONFLICT
        for row in rows(corpus / "lexicons/person-name-variants.jsonl.gz")
        for a, b in combinations((person_name(*name_parts(name)) for name in row["names"]), 2)
    ]
    return {
        "compatible": 1 - verdicts.count(Agreement.CONFLICT) / len(verdicts),
        "same full name": verdicts.count(Agreement.FULL) / len(verdicts),
    }


def main(corpus: Path) -> None:
    for name, scores in (("venues", venue_pairs(journal_parts(corpus)[1])), ("variants", joinable_variants(corpus))):
        print(f"{name:10}", "  ".join(f"{measure} {100 * value:.1f}" for measure, value in scores.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
