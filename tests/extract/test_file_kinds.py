import shutil
import subprocess

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citedb.errors import InputError
from citedb.extract.conversion import can_ocr
from citedb.extract.document import extract
from citedb.extract.html import read_html
from citedb.settings.extract import ExtractSettings
from tests.extract.printed import ABSTRACT, PROSE, REFERENCES, TITLE, write_paper

needs_ghostscript = pytest.mark.skipif(not shutil.which("gs"), reason="Ghostscript is not installed")

META = f"""<meta name="citation_title" content="{TITLE}">
<meta name="citation_author" content="Rivera, Tomás">
<meta name="citation_author_institution" content="University of Bergen">
<meta name="citation_author" content="Mei Chen">
<meta name="citation_journal_title" content="Coastal Ecology">
<meta name="citation_publication_date" content="2021/03/04">
<meta name="citation_doi" content="doi:10.5555/kelp"><meta name="citation_firstpage" content="55">"""
ITEMS = "".join(f"<li><p>{text}</p><p><a href='x'>Google Scholar</a></p></li>" for text in REFERENCES)
BODY = f"""<nav>Home</nav><h1>{TITLE}</h1><p>Tomás Rivera and Mei Chen</p><h2>Abstract</h2><p>{ABSTRACT}</p>
<h2>Introduction</h2><p>{PROSE * 20}Rafts drift.<sup><a href="#2">2</a>,4</sup> Most sink.</p>
<h2>References</h2><ol>{ITEMS}</ol><p>All rights are reserved by the publisher.</p><script>let a = 1</script>"""


def read(tmp_path, content, **settings):
    (tmp_path / "file").write_bytes(content)
    return extract(tmp_path / "file", ExtractSettings(**settings))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_web_page_gives_its_declared_header_and_its_list(tmp_path, encoding):
    found = read(tmp_path, f"<!DOCTYPE html><html><head>{META}</head><body>{BODY}".encode(encoding))
    assert found.header["author"] == [
        {"family": "Rivera", "given": "Tomás", "affiliation": [{"name": "University of Bergen"}]},
        {"family": "Chen", "given": "Mei"},
    ]
    assert (found.header["DOI"], found.header["issued"]) == ("10.5555/kelp", {"date-parts": [[2021, 3, 4]]})
    assert [reference.text for reference in found.references] == [
        f"{n}. {text}" for n, text in enumerate(REFERENCES, 1)
    ]
    assert [len(reference.contexts) for reference in found.references] == [0, 1, 0, 1, 0]


def test_a_web_page_without_meta_tags_is_read_by_its_text(tmp_path):
    header = read(tmp_path, f"<html><body>{BODY}".encode()).header
    assert (header["title"], header["abstract"]) == (TITLE, ABSTRACT)
    assert [author["family"] for author in header["author"]] == ["Rivera", "Chen"]


def test_references_in_meta_tags(tmp_path):
    fields = (
        "citation_title=On rafts; citation_author=L Weber; citation_publication_date=2015; citation_journal_title=Oikos"
    )
    tags = "".join(f'<meta name="citation_reference" content="{text}">' for text in (fields, REFERENCES[0]))
    found = read(tmp_path, f"<html><head>{META}{tags}</head></html>".encode())
    assert [reference.text for reference in found.references] == ["L Weber (2015). On rafts. Oikos", REFERENCES[0]]


TAGS = [
    "<ol>",
    "</ol>",
    "<li>",
    "<sup>",
    "</sup>",
    "<h2>References</h2>",
    "<div class=references>",
    "</div>",
    "<br>",
    "<h1>",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*TAGS, REFERENCES[0]]) | st.text(max_size=3)).map("".join))
def test_any_markup_gives_lines_that_are_not_blank(markup):
    lines, _ = read_html(f"<html><body>{markup}")
    assert len(lines.texts()) == len(lines)
    assert all(text.strip() for text in lines.texts())


@needs_ghostscript
def test_postscript_is_read_as_its_pdf_is(tmp_path):
    subprocess.run(["gs", "-q", "-sDEVICE=ps2write", "-o", "a.ps", write_paper(tmp_path / "a.pdf")], check=True)
    found = extract(tmp_path / "a.ps", ExtractSettings())
    assert (found.header["title"], len(found.references)) == (TITLE, 5)


@needs_ghostscript
def test_postscript_can_neither_write_files_nor_run_for_ever(tmp_path):
    with pytest.raises(InputError, match="Ghostscript could not read it"):
        read(tmp_path, f"%!PS\n({tmp_path}/made) (w) file".encode())
    assert not (tmp_path / "made").exists()
    with pytest.raises(InputError, match="longer than"):
        read(tmp_path, b"%!PS\n{} loop", max_seconds=0.3)


@pytest.fixture
def scan(tmp_path):
    with pypdfium2.PdfDocument(write_paper(tmp_path / "a.pdf")) as document:
        document[0].render(scale=2.5, grayscale=True).to_pil().save(tmp_path / "scan.pdf", resolution=180)
    return tmp_path / "scan.pdf"


def test_a_scan_needs_ocr(scan):
    assert extract(scan, ExtractSettings(ocr=False), force_paper=True).status == "needs_ocr"


@pytest.mark.skipif(not can_ocr(), reason="the OCR extra is not installed")
def test_a_scan_is_read_with_the_ocr_extra(scan):
    assert extract(scan, ExtractSettings(), force_paper=True).header["title"] == TITLE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04 word/document.xml", "Office"),
        (b"\x89PNG\r\n", "image"),
        (b"%PDF-1.4 and nothing more", "damaged"),
        (bytes(range(256)) * 4, "unsupported"),
        (b"a" * (2 << 20), "max_file_mb"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gives_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, max_file_mb=1)
