"""Reads a tiny paper, so that models are loaded and kernels compiled before any file's time limit runs."""

import tempfile
from functools import cache
from pathlib import Path

from citedb.extract.document import extract
from citedb.extract.filtering import judge
from citedb.extract.front.byline_names import split_byline
from citedb.extract.funding import funders_in
from citedb.extract.labelling import load_labeller
from citedb.extract.pdf import read_pdf
from citedb.segment.parser import load_parser
from citedb.settings.extract import ExtractSettings

_PAPER = (
    *("On Starting Up", "Ann Lee and Bo Chen", "Department of Physics, University of Oslo, Norway", "Abstract"),
    *["We show that the first reading of a paper is slower than those that follow it [1]."] * 6,
    "References",
    *(
        f"[{number}] A. Smith and B. Jones. On waiting. Journal of Time, 3(2):10-20, 199{number}."
        for number in range(1, 7)
    ),
)


def load_own(labeller: Path | None, parser: Path | None) -> None:
    if labeller:
        load_labeller(labeller)
    if parser:
        load_parser(parser)


@cache
def rehearse(labeller: Path | None, parser: Path | None) -> None:
    shown = "".join(f"({line}) ' " for line in _PAPER)
    content = f"BT /F 10 Tf 14 TL 50 750 Td {shown}ET"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>"
    objects = (
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 2/Kids[3 0 R 4 0 R]>>",
        *[f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 5 0 R/Resources<</Font<</F{font}>>>>>>"] * 2,
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
    )
    numbered = "".join(f"{number} 0 obj\n{body}\nendobj\n" for number, body in enumerate(objects, 1))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "paper.pdf")
        path.write_text(f"%PDF-1.4\n{numbered}trailer\n<</Root 1 0 R>>\n%%EOF\n")
        extract(path, ExtractSettings(line_tree=labeller), force_paper=True, parser=parser)
        judge(read_pdf(path, 2), [])
    split_byline(_PAPER[1])
    funders_in(["Funded by the Research Council."])
