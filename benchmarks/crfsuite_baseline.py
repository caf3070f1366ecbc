"""The peer for reference parsing: python-crfsuite with BIO labels and the usual features, cached for each word.

python -m benchmarks.crfsuite_baseline CORPUS [FILE]

trains it if need be, then prints spans and fields for each line of FILE, or the scores on the dev references.
Models are kept in $CITEDB_BENCHMARK_CACHE, by default a folder under the system's temporary one.
"""

import os
import re
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import orjson
import pycrfsuite

from citedb.records import Span
from citedb.segment.evaluation import score
from citedb.segment.labels import Example
from training.reference_corpus import pooled, references, rows, without

CACHE = Path(os.environ.get("CITEDB_BENCHMARK_CACHE", Path(tempfile.gettempdir(), "citedb-benchmarks")))

_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
_LISTS = {"journal": "journals", "place": "cities", "publisher": "publishers"}
_DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}


class Baseline:
    def __init__(self, gazetteers: dict[str, list[str]]) -> None:
        self.gazetteers = {name: frozenset(words) for name, words in gazetteers.items()}
        self.tagger = pycrfsuite.Tagger()
        self._window = lru_cache(maxsize=200_000)(self._word_features)

    def _word_features(self, word: str) -> tuple[list[str], ...]:
        """What a word gives to its own position, and to those up to three before and after it."""
        lower = word.lower()
        shape = "".join("A" if c.isupper() else "a" if c.isalpha() else "9" if c.isdigit() else c for c in word)
        wide = [f"w={lower}", "s=" + re.sub(r"(.)\1+", r"\1\1", shape)]
        near = wide + [f"g={name}" for name, words in self.gazetteers.items() if lower in words]
        if re.fullmatch(r"(1[5-9]|20)\d\d", word):
            near.append("year")
        own = [*near, f"n={min(len(word), 8)}"]
        own += [affix for n in (2, 3, 4) if len(word) > n for affix in (f"p={lower[:n]}", f"x={lower[-n:]}")]
        return own, *([f"{d}{name}" for name in (near if abs(d) == 1 else wide)] for d in (-1, 1, -2, 2, -3, 3))

    def features(self, tokens: Sequence[re.Match[str]]) -> list[list[str]]:
        blank = self._window("")
        windows = [blank] * 3 + [self._window(token[0]) for token in tokens] + [blank] * 3
        items, depth, quoted = [], 0, False
        for i, token in enumerate(tokens):
            a, b, c, own, d, e, f = windows[i : i + 7]
            item = [*own[0], *c[1], *d[2], *b[3], *e[4], *a[5], *f[6], f"at={10 * i // len(tokens)}"]
            depth = max(0, depth + _DEPTH.get(token[0], 0))
            quoted ^= token[0] in '"“”'
            if depth:
                item.append("bracketed")
            if quoted:
                item.append("quoted")
            if i and tokens[i - 1].end() == token.start():
                item.append("glued")
            items.append(item)
        return items

    def spans(self, text: str) -> list[Span]:
        tokens = list(_TOKEN.finditer(text))
        spans: list[Span] = []
        previous = "O"
        for token, tag in zip(tokens, self.tagger.tag(self.features(tokens)), strict=True):
            if tag[0] == "I" and tag[2:] == previous[2:]:
                if token[0].isalnum():
                    spans[-1] = (spans[-1][0], token.end(), tag[2:])
            elif tag != "O":
                spans.append((token.start(), token.end(), tag[2:]))
            previous = tag
        return spans

    def fields(self, text: str) -> dict[str, str]:
        """The first span of each label, as printed."""
        return {label: text[start:end] for start, end, label in reversed(self.spans(text))}

    def fit(self, examples: Iterable[Example], path: Path) -> None:
        trainer = pycrfsuite.Trainer(verbose=False)
        for text, spans in examples:
            tokens = list(_TOKEN.finditer(text))
            trainer.append(self.features(tokens), _tags(tokens, spans))
        trainer.set_params({"c1": 0.05, "c2": 0.05, "max_iterations": 90, "feature.possible_transitions": True})
        trainer.train(str(path))


def _tags(tokens: Sequence[re.Match[str]], spans: Sequence[Span]) -> list[str]:
    """Punctuation after a field goes on with it, so that the chain still knows that field at the next word."""
    tags: list[str] = []
    for token in tokens:
        inside = [
            ("B-" if start == token.start() else "I-") + name
            for start, end, name in spans
            if start <= token.start() < end
        ]
        if inside:
            tags.append(inside[0])
        else:
            tags.append("O" if token[0].isalnum() or not tags or tags[-1] == "O" else f"I-{tags[-1][2:]}")
    return tags


def _gazetteers(corpus: Path) -> dict[str, list[str]]:
    lexicons = corpus / "lexicons"
    texts = {
        name: [f"{row['name']} {row.get('abbreviation', '')}" for row in rows(lexicons / f"{file}.jsonl.gz")]
        for name, file in _LISTS.items()
    }
    people = [name for row in rows(lexicons / "person-name-variants.jsonl.gz") for name in row["names"]]
    texts |= {part: [name.get(part) or "" for name in people] for part in ("family", "given")}
    return {name: sorted(set(re.findall(r"[^\W\d_]{2,}", " ".join(found).lower()))) for name, found in texts.items()}


def _model_path(left_out: str | None) -> Path:
    return CACHE / f"crfsuite-without-{left_out or 'none'}.model"


def load_baseline(corpus: Path, left_out: str | None = None) -> Baseline:
    """Trained at the first call on the training references, less one source if it is named."""
    model, gazetteers = _model_path(left_out), CACHE / "gazetteers.json"
    if not gazetteers.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        gazetteers.write_bytes(orjson.dumps(_gazetteers(corpus)))
    baseline = Baseline(orjson.loads(gazetteers.read_bytes()))
    if not model.exists():
        examples, started = without(references(corpus, "train"), left_out), time.process_time()
        partial = model.with_suffix(f".{os.getpid()}")
        baseline.fit(examples, partial)
        model.with_suffix(".seconds").write_text(f"{time.process_time() - started:.1f}")
        partial.replace(model)
    baseline.tagger.open(str(model))
    return baseline


def training_seconds(corpus: Path) -> float:
    load_baseline(corpus)
    return float(_model_path(None).with_suffix(".seconds").read_text())


def main(corpus: Path, file: Path | None = None) -> None:
    baseline = load_baseline(corpus)
    if file is None:
        dev = pooled(references(corpus, "dev"))
        scores = score(dev, [baseline.spans(example.text) for example in dev])
        print(f"whole {scores.whole:.1f}, core {scores.core.f1:.1f}, trained in {training_seconds(corpus):.0f} s")
        return
    with file.open(encoding="utf-8") as lines:
        for text in map(str.strip, lines):
            spans = baseline.spans(text)
            row = {"text": text, "spans": spans, "fields": {label: text[start:end] for start, end, label in spans}}
            sys.stdout.buffer.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
