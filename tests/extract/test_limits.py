"""The limits on one document, from both sides."""

from pathlib import Path

import pytest

from citedb.errors import InputError
from citedb.extract import labelling, pdf
from citedb.extract.loading import load_lines
from citedb.extract.plain import text_lines
from citedb.settings.extract import ExtractSettings
from tests.extract.drawn import Text, pdf_of


def loaded(content, **settings):
    Path("document").write_bytes(content)
    return load_lines(Path("document"), ExtractSettings(**settings))[0]


def test_pages():
    page = [Text(70, 90, "On the cats of the harbour")]
    assert len(loaded(pdf_of([page] * 3), max_pages=3, ocr=False).page_sizes) == 3
    with pytest.raises(InputError, match="has 4 pages"):
        loaded(pdf_of([page] * 4), max_pages=3)


def test_file_size():
    content = (b"a" * 1023 + b"\n") * 1024
    assert len(loaded(content, max_file_mb=1)) == 1024
    with pytest.raises(InputError, match="max_file_mb, which is 1"):
        loaded(content + b"a", max_file_mb=1)


@pytest.mark.parametrize("limit", ["_MAX_LINES", "MAX_CHARACTERS"])
def test_lines_and_characters(monkeypatch, limit):
    lines = text_lines("On cats\nA. Doe\nThey sleep.")
    size = len(lines) if limit == "_MAX_LINES" else len(lines.text)
    monkeypatch.setattr(labelling, limit, size - 1)
    with pytest.raises(InputError, match=rf"\b{size - 1} (lines|characters)"):
        labelling.label_lines(lines)
    monkeypatch.setattr(labelling, limit, size)
    labelling.label_lines(lines)


def test_characters_of_a_pdf(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_CHARACTERS", 30)
    assert loaded(pdf_of([[Text(70, 90, "a" * 30)]])).texts() == ["a" * 30]
    with pytest.raises(InputError, match="more than 30 characters"):
        loaded(pdf_of([[Text(70, 90, "a" * 31)]]))
