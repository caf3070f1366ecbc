"""Examples beyond the real and the printed references: hard values, references run together, and prose."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from citedb.segment.labels import Example
from citedb.segment.variation import ValueKind, by_kind
from training.reference_corpus import rows

# Titles with a stop inside, a first word that could be a name, a number at the end, or hardly any words.
_HARD_TITLE = re.compile(r"[.?!] \S|^\S+[,:] |^\S+ [(\d]|\d$|^\S+( \S+)?$|^[A-Z]{2}|^\w+ \w+[,:]")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}\.) (?=[A-Z])")
_TAXON_AUTHORITIES = ("L.", "L.", "(L.)", "Linn.", "spp.", "sp.", "sp. nov.", "var.", "Mill.", "DC.", "Benth.", "Lam.")
_PARTS = ("I", "II", "III", "IV", "1", "2", "Part I", "Part 2")
_PROSE_SOURCES = ("grobid_segmentation", "sectlabel")


def hard_values(corpus: Path, rng: Random) -> dict[ValueKind, list[str]]:
    """Titles that invite a wrong boundary, and journals, half of which no list holds."""
    records = (record for path in sorted((corpus / "records").glob("*.jsonl.gz")) for record in rows(path))
    titles = [title for record in records if 0 < len(title := record["title"].rstrip(". ")) < 250]
    hard = [title for title in titles if _HARD_TITLE.search(title)]
    hard += [title for title in hard if ". " in title]
    hard += [_complicated(title, rng.choice(titles), rng) for title in rng.sample(titles, len(hard) // 2)]
    listed = list(rows(corpus / "lexicons" / "journals.jsonl.gz"))
    journals = []
    for journal in listed:
        other = rng.choice(listed)
        short = (journal["abbreviation"], _spliced(journal["abbreviation"], other["abbreviation"]))
        journals += [journal["name"], _spliced(journal["name"], other["name"])]
        journals += [form for name in short for form in (name.rstrip("."), name.replace(".", ""))]
    return by_kind([*(("title", title) for title in hard), *(("journal", name) for name in journals if name)])


def _spliced(first: str, second: str) -> str:
    return f"{first.rpartition(' ')[0] or first} {second.rpartition(' ')[2]}"


def _complicated(title: str, other: str, rng: Random) -> str:
    words, name = title.split(), max(other.split(), key=len).strip(",:;.()").capitalize()
    cut = rng.randint(1, len(words))
    head, tail = " ".join(words[:cut]), " ".join(words[cut:])
    authority = rng.choice(_TAXON_AUTHORITIES)
    forms = (
        f"{name}, {rng.choice(('a ', 'an ', 'the ', ''))}{title[0].lower()}{title[1:]}",
        f"{name}: {title}",
        f"{name}. {rng.choice(_PARTS)}. {title}",
        f"{title}. {rng.choice(_PARTS)}. {other}",
        f"{name} {words[-1].lower()} {authority} {title}",
        f"{head} {name} {words[-1].lower()} {authority} {tail}".rstrip(". "),
        f"{head}{rng.choice((',', '', ' in'))} {rng.randint(1950, 2025)}",
        name,
    )
    return rng.choice(forms)


def run_together(first: Example, second: Example) -> Example:
    """Two entries that were not split. The first is the reference, and the second a note to it."""
    text = f"{first.text} {second.text}"
    return Example(text, [*first.spans, (len(first.text) + 1, len(text), "note")])


def prose(corpus: Path, count: int, rng: Random, split: str = "train") -> list[Example]:
    """One to three sentences from the bodies of papers, with no field in them."""
    passages = [
        passage
        for source in _PROSE_SOURCES
        for document in rows(corpus / "lines" / split / f"{source}.jsonl.gz")
        for passage in _passages([text for text, label in document["lines"] if label == "body"], rng)
    ]
    return [Example(passage, []) for passage in rng.sample(passages, min(count, len(passages)))]


def _passages(lines: Sequence[str], rng: Random) -> Iterator[str]:
    sentences = _SENTENCE_END.split(" ".join(lines[:300]))
    for start in range(0, len(sentences), 3):
        passage = " ".join(sentences[start : start + rng.choice((1, 1, 2, 3))])
        if 30 < len(passage) < 500:
            yield passage
