"""Trains the chain that gives the lines of a paper's first pages their roles."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from citedb.crf import training
from citedb.crf.features import concatenate
from citedb.crf.labels import bio_transitions
from citedb.crf.tagger import Tagger
from citedb.extract.front.byline_names import split_byline
from citedb.extract.front.roles import STATES, Role, front_rows, role_features
from citedb.models import MODELS
from citedb.records import full_name
from training.front_pages.aligned import Page, aligned_pages
from training.front_pages.setting import as_text, set_page
from training.front_pages.theses import as_thesis
from training.front_pages.wording import paragraphs_of, varied
from training.line_corpus.published import may_train_on
from training.line_corpus.typesetting import typeset
from training.lines import texts
from training.reference_corpus import rows
from training.spans import read_rows
from training.taggers import allowed_states, save_tagger

_TYPESET_PAPERS = 300
_WEIGHT_OF_A_REAL_PAGE = 4
_BODY_ROWS = 32


def invented_pages(corpus: Path, split: str = "train") -> Iterator[Page]:
    """Real headers, each followed by the opening of some real body, in random designs."""
    rng = Random(0)
    papers = rows(corpus / "lines" / split / "grobid_segmentation.jsonl.gz")
    bodies = [
        [" ".join(text.split())[:200] for text, label in paper["lines"] if label == "body" and text.strip()]
        for paper in papers
    ]
    bodies = [body[:_BODY_ROWS] for body in bodies if len(body) > _BODY_ROWS]
    headers = read_rows(corpus / "headers" / split)
    bylines = (
        row["text"][start:end] for row in headers[:300] for start, end, label in row["spans"] if label == "author"
    )
    people = [full_name(name) for byline in bylines for name in split_byline(byline)]
    for row in headers:
        paragraphs = paragraphs_of(row)
        has_a_word_a_line = row["text"].count("\n") > row["text"].count(" ") / 2
        if {"title", "author"} <= {paragraph.kind for paragraph in paragraphs} and not has_a_word_a_line:
            versions = [paragraphs] * (2 if row["source"] == "grobid" else 1)
            if rng.random() < 0.25:
                versions.append(as_thesis(paragraphs, people, rng))
            for version in versions:
                page = set_page(varied(version, rng.choice(bodies), people, rng), rng)
                yield as_text(page, rng) if rng.random() < 0.15 else page


def fit(real: Sequence[Page], made: Sequence[Page], l2: float = 3.0) -> Tagger:
    rng = Random(0)
    pages = [*real, *made, *(as_text(page, rng) for page in real)]
    features = concatenate([role_features(page.lines, front_rows(page.lines)) for page in pages])
    gold = allowed_states(STATES, (_states(page.roles) for page in pages))
    weights = [_WEIGHT_OF_A_REAL_PAGE] * len(real) + [1.0] * (len(pages) - len(real))
    transitions = bio_transitions(STATES)
    return training.train(
        STATES, features, gold, transitions=transitions, weights=weights, l2=l2, iterations=60, min_count=4
    )


def _states(roles: list[set[Role]]) -> Iterator[set[str]]:
    for before, possible in zip([set(), *roles], roles, strict=False):
        going_on = {f"I-{role.name}" for role in possible & before}
        yield going_on | {f"B-{role.name}" for role in possible if before != {role}}


def train(corpus: Path, out: Path) -> None:
    real = [page for row, page in aligned_pages(corpus / "documents/train") if may_train_on(row)]
    with tempfile.TemporaryDirectory() as folder:
        typeset(corpus, texts(corpus)[1], Path(folder), _TYPESET_PAPERS)
        made = [page for _, page in aligned_pages(Path(folder))]
    save_tagger(fit(real, [*made, *invented_pages(corpus)]), out / "header_lines.npz", smallest=0.01)


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
