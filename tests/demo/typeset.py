"""Writes the PDFs in fixtures/: python -m tests.demo.typeset"""

from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import (
    BaseDocTemplate,
    Frame,
    FrameBreak,
    NextPageTemplate,
    PageTemplate,
    Paragraph,
    SimpleDocTemplate,
    Table,
)

from tests.demo import content

FIXTURES = Path(__file__).parents[2] / "fixtures"
WIDTH, HEIGHT = A4
MARGIN, GUTTER, HEAD = 64, 18, 100


def columns(count, top):
    width = (WIDTH - 2 * MARGIN - GUTTER * (count - 1)) / count
    return [Frame(MARGIN + i * (width + GUTTER), MARGIN, width, top - MARGIN) for i in range(count)]


def number_page(canvas, document):
    canvas.setFont("Times-Roman", 9)
    canvas.drawCentredString(WIDTH / 2, MARGIN / 2, str(document.page))


def typeset(paper, path, head=None):
    plain, bold = "Times-Roman" if paper.font == "Times" else paper.font, f"{paper.font}-Bold"

    def paragraph(text, size=10, font=plain, **style):
        return Paragraph(escape(text), ParagraphStyle("", fontName=font, fontSize=size, leading=1.25 * size, **style))

    def heading(text):
        return paragraph(text, 12, bold, spaceBefore=12, spaceAfter=5, keepWithNext=True)

    story = [
        NextPageTemplate("later"),
        paragraph(paper.title, 17, bold, alignment=1, spaceAfter=8),
        paragraph(paper.byline, 11, alignment=1, spaceAfter=2),
        paragraph(paper.affiliation, 9, alignment=1),
        FrameBreak(),
    ]
    for name, text in (
        ("Abstract", paper.abstract),
        ("1 Introduction", paper.introduction),
        ("2 Method", content.METHOD),
        ("3 Results", content.RESULTS),
        ("4 Discussion", content.DISCUSSION),
    ):
        story += [heading(name), paragraph(text, alignment=4)]
    story.append(heading("References"))
    story += [
        paragraph(line, 9, leftIndent=14, firstLineIndent=-14, spaceAfter=2) for line in paper.references.splitlines()
    ]

    def first_page(canvas, document):
        number_page(canvas, document)
        if head:
            canvas.drawString(MARGIN, HEIGHT - MARGIN / 2, head)

    top = Frame(MARGIN, HEIGHT - MARGIN - HEAD, WIDTH - 2 * MARGIN, HEAD)
    pages = [
        PageTemplate("first", [top, *columns(paper.columns, HEIGHT - MARGIN - HEAD)], onPage=first_page),
        PageTemplate("later", columns(paper.columns, HEIGHT - MARGIN), onPage=number_page),
    ]
    BaseDocTemplate(str(path), pagesize=A4, pageTemplates=pages, invariant=True).build(story)


def typeset_invoice(path):
    lines = "INVOICE 2041", "Harbour Stationers, 3 Quay Street", "Bill to: the Reading Room", "Date: 14 March 2022"
    story = [Paragraph(line, ParagraphStyle("", fontSize=12, spaceAfter=10)) for line in lines]
    SimpleDocTemplate(str(path), pagesize=A4, invariant=True).build([*story, Table(content.INVOICE)])


if __name__ == "__main__":
    for paper in content.PAPERS:
        typeset(paper, FIXTURES / paper.file)
    typeset_invoice(FIXTURES / "invoice.pdf")
