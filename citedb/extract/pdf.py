"""PDF -> lines."""

from dataclasses import replace
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium

from citedb.errors import InputError
from citedb.extract.glyphs import GlyphReader, Glyphs
from citedb.extract.layout.assembly import assemble
from citedb.extract.lines import MAX_CHARACTERS, Lines
from citedb.extract.plain import text_lines

_CAUSES = {
    pdfium.FPDF_ERR_PASSWORD: "the PDF is encrypted and needs a password",
    pdfium.FPDF_ERR_SECURITY: "the PDF is encrypted by an unsupported scheme",
}


def read_pdf(source: Path | bytes, max_pages: int) -> Lines:
    """A scan has pages but no lines."""
    with _open(source) as document:
        if len(document) > max_pages:
            raise InputError(f"the PDF has {len(document):,} pages, and extract.max_pages is {max_pages:,}")
        glyphs = _read_pages(document)
    if not len(glyphs.table):
        return replace(text_lines(""), page_sizes=glyphs.page_sizes, typeset=True)
    return assemble(glyphs)


def _open(source: Path | bytes) -> pypdfium2.PdfDocument:
    try:
        if not (source.stat().st_size if isinstance(source, Path) else source):
            raise InputError("the file is empty")
        return pypdfium2.PdfDocument(source)
    except OSError as error:
        raise InputError(f"the file cannot be opened: {error.strerror or 'it is not a file'}") from error
    except pypdfium2.PdfiumError as error:
        raise InputError(_CAUSES.get(error.err_code, "the file is damaged or is not a PDF")) from error


def _read_pages(document: pypdfium2.PdfDocument) -> Glyphs:
    reader, total, unreadable = GlyphReader(), 0, 0
    for index in range(len(document)):
        page = pdfium.FPDF_LoadPage(document, index)
        text_page = pdfium.FPDFText_LoadPage(page) if page else None
        if text_page:
            total += reader.add_page(page, text_page)
            pdfium.FPDFText_ClosePage(text_page)
        else:
            reader.add_unreadable_page()
            unreadable += 1
        pdfium.FPDF_ClosePage(page)
        if total > MAX_CHARACTERS:
            raise InputError(f"the PDF has more than {MAX_CHARACTERS:,} characters")
    if unreadable == len(document):
        raise InputError("the PDF is damaged: it has no page that can be read")
    return reader.glyphs()
