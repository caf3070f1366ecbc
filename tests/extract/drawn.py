"""PDFs drawn a line at a time, and made-up references to put in them."""

import io
import random
import textwrap
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

from citedb.extract.pdf import read_pdf
from tests.extract.printed import PROSE

FAMILIES = "Abara Brandt Castillo Dufour Eriksen Fujita Gallo Haddad Ivanova Jensen Kowalski Lindqvist Moreau Novak"
TOPICS = ["Salt marshes", "Grazing", "Tidal mixing", "The winter diet of eiders", "Light", "Shell growth"]
SETTINGS = ["in a warming fjord", "and the recovery of seagrass meadows after thirty years of decline", "revisited"]
JOURNALS = ["Marine Biology", "Journal of Sea Research", "Estuaries and Coasts", "Ecology"]


class Text(NamedTuple):
    x: float
    y: float
    """From the top of the page."""
    text: str
    size: float = 10
    font: str = "Times-Roman"
    angle: float = 0


def pdf_of(pages, **options):
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(600, 800), invariant=True, **options)
    for page in pages:
        for item in page:
            canvas.saveState()
            canvas.translate(item.x, 800 - item.y)
            canvas.rotate(item.angle)
            canvas.setFont(item.font, item.size)
            canvas.drawString(0, 0, item.text)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def read(*pages):
    return read_pdf(pdf_of(pages), 1000)


def column(x, y, texts, size=10):
    return [Text(x, y + 1.2 * size * row, text, size) for row, text in enumerate(texts)]


def prose(count, width=100, seed=0):
    """Lines that all differ."""
    words = random.Random(seed).sample(PROSE.split() * count, len(PROSE.split()) * count)
    return textwrap.wrap(" ".join(words), width)[:count]


def references(count, seed=0):
    rng, families = random.Random(seed), FAMILIES.split()
    return sorted(
        f"{rng.choice(families)}, {rng.choice('ABKLM')}. and {rng.choice(families)}, {rng.choice('PRST')}."
        f" ({rng.randint(1970, 2020)}). {rng.choice(TOPICS)} {rng.choice(SETTINGS)}. {rng.choice(JOURNALS)},"
        f" {rng.randint(1, 90)}({rng.randint(1, 6)}), {100 + number}-{120 + number}."
        for number in range(count)
    )


def listing(y, entries, hang=14, indent=0, gap=0, size=9, width=95, x=70):
    items = []
    for entry in entries:
        for row, text in enumerate(textwrap.wrap(entry, width, break_on_hyphens=False)):
            items.append(Text(x + (hang if row else indent), y, text, size))
            y += 1.2 * size
        y += gap
    return items


def unwrapped(found):
    return [" ".join(item.text.split()) for item in found]
