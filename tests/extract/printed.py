"""A small paper as a PDF, for the tests of headers, contexts and the command."""

from reportlab.lib.enums import TA_CENTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate

TITLE = "Seasonal Drift of Kelp Rafts along the Norwegian Coast and Its Effect on Larval Transport"
ABSTRACT = (
    "Drifting kelp carries many small animals far from their home shores. We tracked ninety rafts for two years and"
    " found that they travel three times as far in winter as in summer. The results suggest that storms, rather than"
    " steady currents, connect distant populations of coastal invertebrates."
)
PROSE = (
    "The rafts were followed by satellite until they sank or stranded, and the animals on them were counted each week."
    " We compared the tracks with a model of the wind and found that they agree well in all seasons of the year. "
)
REFERENCES = [
    "Hansen, P. and Moe, K. (2001). Floating algae of the North Sea. Marine Biology, 12(3), 101-119.",
    "Hansen, P. and Moe, K. (2004). Rafting as a means of dispersal. Ecology Letters, 7(1), 33-48.",
    "Ito, Y., Park, S. and Diaz, M. (2010). Storms and the loss of kelp. Oecologia, 160(2), 201-215.",
    "Okafor, N. (1998). Larval transport in coastal water. Journal of Plankton Research, 20(4), 55-70.",
    "Weber, L. (2015). Tracking small objects at sea. Ocean Science, 11(6), 901-910.",
]


def paragraph(text, size=10, font="Times-Roman", **style):
    return Paragraph(
        text, ParagraphStyle("", fontName=font, fontSize=size, leading=1.22 * size, **{"spaceAfter": 7} | style)
    )


def write_pdf(path, paragraphs):
    SimpleDocTemplate(str(path), invariant=True).build(paragraphs)
    return path


def write_paper(path, citing="Rafts are common [1, 2]. They sink in time [3-5].", note="DOI: 10.5555/kelp.2021.17"):
    centred = {"alignment": TA_CENTER}
    return write_pdf(
        path,
        [
            paragraph(f"Journal of Coastal Ecology, 14(2), 55-71, 2021<br/>{note}", 8, spaceAfter=25),
            paragraph(TITLE, 17, "Times-Bold", spaceAfter=14, **centred),
            paragraph(
                "Ingrid Larsen<super>1</super>, Tomás Rivera<super>1,2</super> and Mei Chen<super>2</super>",
                12,
                **centred,
            ),
            paragraph(
                "<super>1</super>Department of Biology, University of Bergen, Norway<br/>"
                "<super>2</super>Institute of Marine Research, Lisbon, Portugal",
                9,
                "Times-Italic",
                spaceAfter=16,
                **centred,
            ),
            paragraph("Abstract", 11, "Times-Bold"),
            paragraph(ABSTRACT, 9),
            paragraph("Keywords: kelp; rafting; larval dispersal", 9, spaceAfter=16),
            paragraph("1. Introduction", 12, "Times-Bold"),
            paragraph(PROSE * 3 + citing),
            *(paragraph(PROSE * 4) for _ in range(6)),
            paragraph("Acknowledgements", 12, "Times-Bold"),
            paragraph("This work was supported by the National Science Foundation under grant OCE-1234567."),
            paragraph("References", 12, "Times-Bold"),
            *(
                paragraph(f"[{number}] {text}", 9, leftIndent=14, firstLineIndent=-14, spaceAfter=2)
                for number, text in enumerate(REFERENCES, 1)
            ),
        ],
    )


def write_homework(path):
    tasks = (
        f"Exercise {number}. Show your work, and compute the sum of the first {number} squares."
        for number in range(1, 7)
    )
    heading = paragraph("Homework 3", 16, "Times-Bold"), paragraph("Due in the lecture on Monday. Instructor: A. Berg")
    return write_pdf(path, [*heading, *map(paragraph, tasks)])
