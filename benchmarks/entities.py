"""People, variants of names, and venues: python -m benchmarks.entities CORPUS"""

import sys
import tempfile
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations
from pathlib import Path
from statistics import mean

import orjson
from citedb.pipeline import api

from citedb.entities.names import NAMINGS, cluster_names, name_keys
from citedb.entities.person_names import Agreement, PersonName, agreement, name_parts, person_name
from citedb.entities.readings import readings_of
from citedb.records import Fields
from training.people import with_affiliation
from training.reference_corpus import rows
from training.venue_spellings import journal_parts


def venue_pairs(journals: Sequence[Fields]) -> dict[str, float]:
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


def _verdicts(a: PersonName, b: PersonName) -> list[Agreement]:
    pairs = [(a, b), *((read, other) for own, other in ((a, b), (b, a)) for read, _ in readings_of(own))]
    return [agreement(own.given, other.given)[0] for own, other in pairs if own.block == other.block]


def joinable_variants(corpus: Path) -> dict[str, float]:
    """The share of pairs of one person's spellings that may join, and that count as the same full name."""
    verdicts = [
        max(_verdicts(a, b), default=Agreement.CONFLICT)
        for row in rows(corpus / "lexicons/person-name-variants.jsonl.gz")
        for a, b in combinations((person_name(*name_parts(name)) for name in row["names"]), 2)
    ]
    return {
        "compatible": 1 - verdicts.count(Agreement.CONFLICT) / len(verdicts),
        "same full name": verdicts.count(Agreement.FULL) / len(verdicts),
    }


def people_b_cubed(labelled: Path) -> dict[str, float]:
    """Through `citedb ingest`, which sees every author of each paper."""
    examples = list(rows(labelled))
    query = "SELECT external_id, position, person_id FROM mentions JOIN authorships USING (paper_id)"
    with tempfile.TemporaryDirectory() as folder:
        path, db = Path(folder, "papers.jsonl"), Path(folder, "papers.db")
        path.write_bytes(b"\n".join(orjson.dumps({"id": r["id"], "record": with_affiliation(r)}) for r in examples))
        api.ingest(path, db)
        person = {(row["external_id"], row["position"] - 1): row["person_id"] for row in api.sql(query, db)}
    pairs = [(row["cluster"], person.get((row["id"], row["author_index"]), row["id"])) for row in examples]
    both, gold, found = Counter(pairs), *(Counter(side) for side in zip(*pairs, strict=True))
    precision = mean(both[pair] / found[pair[1]] for pair in pairs)
    recall = mean(both[pair] / gold[pair[0]] for pair in pairs)
    return {"precision": precision, "recall": recall, "f1": 2 * precision * recall / (precision + recall)}


def main(corpus: Path) -> None:
    for name, scores in (
        *((path.name.partition(".")[0], people_b_cubed(path)) for path in sorted((corpus / "people/dev").iterdir())),
        ("variants", joinable_variants(corpus)),
        ("venues", venue_pairs(journal_parts(corpus)[1])),
    ):
        print(f"{name:10}", "  ".join(f"{measure} {100 * value:.1f}" for measure, value in scores.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
