"""Trains the potentials that choose canonical records, on parsed citations of records that are known."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

import numpy as np
from rapidfuzz import fuzz

from benchmarks.workload import citations, printable_records
from citedb.models import MODELS, save
from citedb.records import Name, Record, as_record, family_name, full_name, loose, year_of
from citedb.records.text import letters, words
from citedb.refine.candidate_features import FORM_FEATURES, WORDING_FEATURES, Features
from citedb.refine.canonical import DOUBTED_FIELDS, KIND_OF_FIELD, PRESENCE_FEATURES, Witness, canonical_record
from citedb.refine.potentials import Potentials
from citedb.refine.spelling import FINGERPRINT_MASK, GIVEN_NAME, SLOT_BITS, SLOT_MASK, TOP_LEVEL
from citedb.segment.parser import Parser, load_parser
from training.choices import Choice, fit_choices
from training.record_corpus import record_parts
from training.reference_corpus import rows

KINDS = sorted({*KIND_OF_FIELD.values(), "year", "names", "family", "given"})
_MENTIONS = 60_000


class Paper(NamedTuple):
    truth: Record
    witnesses: list[Witness]


class Teacher(Potentials):
    """Makes each choice by looking at the true record, and remembers it."""

    def __init__(self, table: bytes) -> None:
        super().__init__({}, table)
        self.truth: Record = {}
        self.choices: dict[str, list[Choice]] = defaultdict(list)

    def best(self, potential: str, values: Sequence[str], features: Sequence[Features]) -> int:
        step, kind = potential.split()
        if step == "presence":
            nearness = [100.0 * (kind in self.truth), 100.0 * (kind not in self.truth)]
        else:
            plain = letters if step == "wording" else str
            wanted = [plain(value) for value in _true_values(self.truth, kind)]
            nearness = [max((fuzz.ratio(plain(value), true) for true in wanted), default=0) for value in values]
        if max(nearness) >= 60 and min(nearness) < max(nearness):
            self.choices[potential].append(Choice(features, [near == max(nearness) for near in nearness]))
        return nearness.index(max(nearness))


def cited_papers(records: Sequence[Record], mentions: int, parser: Parser) -> list[Paper]:
    """The papers of a generated workload that have several mentions, as the parser reads those."""
    made = list(citations(records, mentions))
    parses = parser.parse([citation.text for citation in made])
    papers: dict[str, Paper] = {}
    for place, citation in enumerate(made):
        witness = Witness("reference", parses.record(place), float(parses.confidence[place]))
        papers.setdefault(citation.truth["id"], Paper(citation.truth, [])).witnesses.append(witness)
    return [paper for paper in papers.values() if len(paper.witnesses) > 1]


def learn(papers: Iterable[Paper], table: bytes) -> Potentials:
    teacher, rng = Teacher(table), Random(0)
    for truth, witnesses in papers:
        if any(text.isupper() and " " in text for text in (truth.get("title", ""), truth.get("container-title", ""))):
            continue
        teacher.truth = truth
        canonical_record(witnesses, teacher)
        if rng.random() < 0.4:
            canonical_record([_header(truth, rng), *witnesses[: rng.choice([1, 2, 4, 30])]], teacher)
    weights: dict[str, list[float]] = {}
    for step, kinds, features in (
        ("wording", KINDS, WORDING_FEATURES),
        ("form", KINDS, FORM_FEATURES),
        ("presence", sorted(DOUBTED_FIELDS), PRESENCE_FEATURES),
    ):
        # Kinds with few examples stay near the weights that suit them all.
        by_kind = {f"{step} {kind}": teacher.choices[f"{step} {kind}"] for kind in kinds}
        common = fit_choices(
            [choice for choices in by_kind.values() for choice in choices[:3000]], np.zeros(len(features))
        )
        weights |= {name: fit_choices(choices, common).tolist() for name, choices in by_kind.items()}
    return Potentials(weights, table)


def word_counts(corpus: Path, records: Iterable[Record]) -> Counter[str]:
    counts: Counter[str] = Counter()
    parts: dict[str, Counter[str]] = {"given": Counter(), "family": Counter()}
    for record in records:
        for part, seen in parts.items():
            seen.update(words(" ".join([loose(name).get(part, "") for name in record.get("author", [])])))
        texts = [loose(record).get(field, "") for field in ("title", "container-title", "publisher", "publisher-place")]
        counts.update(set(words(" ".join(texts + [full_name(name) for name in record.get("author", [])]))))
    counts.update(GIVEN_NAME + word for word, count in parts["given"].items() if count > 2 + 3 * parts["family"][word])
    for journal in rows(corpus / "lexicons" / "journals.jsonl.gz"):
        counts.update(words(journal["name"]))
    return Counter({word: count for word, count in counts.items() if not word.isdigit()})


def word_table(counts: Mapping[str, int]) -> bytes:
    """As `citedb.refine.spelling` reads it. The commoner word keeps a contested slot."""
    table = bytearray(1 << SLOT_BITS)
    for word, count in sorted(counts.items(), key=lambda item: (item[1], item[0])):
        code = crc32(word.encode())
        level = min(count.bit_length() // 2 + 1, TOP_LEVEL)
        table[code & SLOT_MASK] = (code >> SLOT_BITS) & FINGERPRINT_MASK | level
    return bytes(table)


def parser_in(out: Path) -> Parser:
    """The reference parser that was just trained into the folder, or else the shipped one."""
    path = out / "references.npz"
    return load_parser(path if path.exists() else None)


def train(corpus: Path, out: Path) -> None:
    parts = record_parts(printable_records(corpus))
    papers = cited_papers(parts["train"], _MENTIONS, parser_in(out))
    learned = learn(papers, word_table(word_counts(corpus, parts["words"])))
    weights = {name: np.array(own, np.float32) for name, own in learned.weights.items()}
    save(out / "canonical.npz", words=np.frombuffer(learned.word_table, np.uint8), **weights)


def _true_values(truth: Record, kind: str) -> list[str]:
    lists = [truth[field] for field in ("author", "editor") if field in truth]
    if kind == "names":
        return [", ".join(map(family_name, names)) for names in lists]
    if kind in ("family", "given"):
        return [family_name(name) if kind == "family" else loose(name).get(kind, "") for name in chain(*lists)]
    if kind == "year":
        return [str(year_of(truth))]
    return [value for field, value in loose(truth).items() if KIND_OF_FIELD.get(field) == kind]


def _header(truth: Record, rng: Random) -> Witness:
    """A paper's own first page, where a title is seldom badly extracted and another field about once in twenty."""
    title, names, venue = truth["title"], truth.get("author") or truth["editor"], truth.get("container-title", "Draft")
    if rng.random() < 0.015:
        first_line = title[: len(title) * 2 // 3].rpartition(" ")[0] or title
        title = rng.choice([first_line, venue, f"{title} {full_name(names[0])}", f"Research article {title}"])
    if rng.random() < 0.04:
        stray: Name = {"family": rng.choice(["University", "Science", "Member", "Department"]), "given": "Applied"}
        names = rng.choice([names[:-1] or [stray], [*names, stray], names[1:] or [stray]])
    record: Record = {"title": title.upper() if rng.random() < 0.15 else title, "author": names}
    if rng.random() < 0.5:
        record["issued"] = {"date-parts": [[(year_of(truth) or 0) - (rng.random() < 0.05)]]}
    printed = [field for field in ("container-title", "volume", "page", "DOI") if field in truth and rng.random() < 0.3]
    record |= as_record({field: truth[field] if rng.random() < 0.95 else "12" for field in printed})
    return Witness("header", record)


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
