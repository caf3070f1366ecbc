import gzip
import json
from random import Random

import pytest

from citedb.records.from_spans import to_record
from citedb.records.text import words
from citedb.segment.labels import LABELS
from training.synthetic.damage import KINDS
from training.synthetic.marks import with_marks, without_marks
from training.synthetic.references import print_reference, random_style
from training.synthetic.rows import labelled_rows
from training.synthetic.styles import families

PEOPLE = [{"family": "Müller", "given": "Anne B."}, {"family": "van Dijk", "given": "Jean-Luc"}]
WORK = {"title": "Efficient ferries in the far north", "author": PEOPLE, "issued": {"date-parts": [[2001]]}}
ARTICLE = WORK | {"type": "article-journal", "container-title": "Transport Letters", "volume": "12", "page": "115-132"}
OTHER_TYPES = ("paper-conference", "book", "chapter", "thesis", "report", "article")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("corpus") / "records").mkdir()
    published = ARTICLE | {"publisher": "Harrow", "editor": PEOPLE, "collection-title": "Harbour Studies"}
    records = [ARTICLE, *(published | {"type": kind} for kind in OTHER_TYPES)]
    (folder / "works.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    return folder.parent


@pytest.mark.parametrize("family", families())
def test_a_printed_article_normalises_to_its_record(family):
    rng = Random(0)
    for _ in range(10):
        record = to_record(*print_reference(ARTICLE, random_style(rng, family), rng))
        assert record["volume"] == "12"
        assert record.get("page") in ("115", "115-132", None)
        assert words(record.get("title", WORK["title"])) == words(WORK["title"])
        assert record.get("issued", WORK["issued"]) == WORK["issued"]


def test_rows_keep_the_convention_and_use_every_label(corpus):
    labels = set()
    for row in labelled_rows(corpus, 4000, damage_level=0, with_names=True):
        text, position = row["text"], 0
        assert not set(text) & set("{}$")
        for start, end, label in row["spans"]:
            assert position <= start < end <= len(text)
            assert text[end - 1] != "." or label in ("author", "editor", "translator")
            position = end
            labels.add(label)
        assert all(any(a <= start and end <= b + 1 for a, b, _ in row["spans"]) for start, end, _ in row["names"])
    assert labels == set(LABELS) - {"other"}


def test_the_seed_settles_the_rows(corpus):
    first, again, other = (list(labelled_rows(corpus, 50, seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("kind", [kind for kind, _ in KINDS], ids=lambda kind: kind.__name__)
def test_each_kind_of_damage_changes_the_text_and_keeps_the_labels(kind):
    text = (
        "Müller, A. (2001). Efficient ferries in the far north of Europe. Transport, 115-132. https://example.org/a/b"
    )
    values = {"author": "Müller, A.", "date": "2001", "pages": "115-132", "url": "https://example.org/a/b"}
    spans = [(text.index(value), text.index(value) + len(value), label) for label, value in values.items()]
    outcomes = [without_marks(kind(with_marks(text, spans), Random(seed))) for seed in range(20)]
    assert any(damaged != text for damaged, _ in outcomes)
    for damaged, moved in outcomes:
        assert [label for *_, label in moved][:2] == ["author", "date"]
        assert len(damaged[slice(*moved[1][:2])]) == 4
