import random

import pypdfium2
import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from citedb.errors import InputError
from citedb.extract.lines import BOLD, ITALIC, RAISED, Label
from citedb.extract.pdf import read_pdf
from citedb.extract.plain import text_lines
from tests.extract.drawn import Text, column, pdf_of, prose, read


def kept(lines):
    return [lines.line(line) for line in lines.having(Label.BODY)]


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("drawing", ["by column", "by row", "shuffled"])
def test_columns_are_read_one_after_another_however_they_were_drawn(count, drawing):
    texts = prose(20 * count, 105 // count)
    items = [item for n in range(count) for item in column(50 + n * 510 // count, 200, texts[20 * n : 20 * n + 20])]
    if drawing == "by row":
        items.sort(key=lambda item: item.y)
    elif drawing == "shuffled":
        random.Random(1).shuffle(items)
    title = "A title that is long enough to run across every one of the gutters"
    assert kept(read([*items, Text(60, 170, title, 17)])) == [title, *texts]


def test_a_section_that_starts_below_both_columns_comes_after_both():
    texts = prose(32, 50)
    places = ((50, 200), (310, 200), (50, 400), (310, 400))
    page = [item for n, (x, y) in enumerate(places) for item in column(x, y, texts[8 * n : 8 * n + 8])]
    assert kept(read(page)) == texts


def test_markers_stay_with_their_own_column():
    texts = prose(24, 48)
    page = column(50, 200, texts[:12])
    for row in range(12):
        page += [Text(305, 200 + 12 * row, f"{row + 1}."), Text(335, 200 + 12 * row, texts[12 + row])]
    assert [text.replace("\t", " ") for text in kept(read(page))[12:]] == [
        f"{row + 1}. {text}" for row, text in enumerate(texts[12:])
    ]


def test_table_rows_stay_whole():
    cells = [(f"Station {letter}", f"{row}.5", f"{row * 7}") for row, letter in enumerate("ABCDEFGH")]
    page = [Text(80 + 130 * n, 300 + 12 * row, cell) for row in range(8) for n, cell in enumerate(cells[row])]
    assert kept(read(page)) == ["\t".join(row) for row in cells]


def test_running_heads_page_numbers_stamps_and_watermarks_are_furniture():
    texts = prose(160)
    pages = [
        [
            Text(70, 40, f"Coastal Ecology 14 (2021), page {55 + n}"),
            *column(70, 90, texts[40 * n : 40 * n + 40]),
            Text(295, 770, str(n + 1)),
            Text(30, 500, "arXiv:2101.00001v1 [q-bio.PE]", 16, angle=90),
            Text(150, 600, "Not for citation", 50, angle=45),
            Text(200, 400, "DRAFT", 60),
        ]
        for n in range(4)
    ]
    lines = read(*pages)
    assert kept(lines) == texts
    assert "arXiv:2101.00001v1 [q-bio.PE]" in lines.texts()


@pytest.mark.parametrize("step", [1, 5])
def test_margin_line_numbers_are_furniture(step):
    texts = prose(40)
    numbers = [Text(35, 200 + 12 * row, str(row + 1), 7) for row in range(step - 1, 40, step)]
    assert kept(read(column(70, 200, texts) + numbers)) == texts


@pytest.mark.parametrize("width", [100, 40])
def test_the_bare_numbers_of_a_list_are_not_line_numbers(width):
    texts = prose(20, width)
    page = [item for row, text in enumerate(texts) for item in column(70, 200 + 12 * row, [text])]
    page += [Text(45, 200 + 24 * n, str(n + 1)) for n in range(10)]
    assert kept(read(page))[2].split()[0] == "2"


def test_a_page_on_its_side_is_read_upright():
    texts = prose(10)
    lines = read([Text(100 + 12 * row, 700, text, angle=90) for row, text in enumerate(texts)])
    assert kept(lines) == texts
    assert lines.page_sizes.tolist() == [[800, 600]]


def test_places_styles_and_superscripts():
    end = 100 + stringWidth("Kelp drifts", "Times-Bold", 12)
    lines = read([Text(100, 300, "Kelp drifts", 12, "Times-Bold"), Text(end, 295, "3", 8, "Times-Italic")])
    assert lines.texts() == ["Kelp drifts3"]
    assert lines.size.tolist() == [12]
    assert lines.box[0].tolist() == pytest.approx([100, 290.4, end + 4, 302.4], abs=1)
    assert (lines.style[0], lines.style[11]) == (BOLD, ITALIC | RAISED)


def test_an_accent_drawn_apart_joins_its_letter():
    over_u = 100 + stringWidth("M", "Times-Roman", 10) + 0.8
    assert read([Text(100, 300, "Muller and others"), Text(over_u, 300, "¨")]).texts() == ["Mu\u0308ller and others"]


def test_text_with_a_shadow_is_read_once():
    letters = [Text(100 + 8 * n + shift, 300 + shift, letter) for n, letter in enumerate("KELP") for shift in (0, 2)]
    assert read(letters).text.replace(" ", "") == "KELP\n"


def test_plain_text_has_pages_indents_and_running_heads():
    texts = prose(18)
    pages = (f"Kelp Notes  {n + 1}\n\n  " + "\r\n".join(texts[6 * n : 6 * n + 6]) for n in range(3))
    lines = text_lines("\n\f".join(pages))
    assert kept(lines) == texts
    assert lines.page.tolist() == [0] * 7 + [1] * 7 + [2] * 7
    assert lines.box[1, 0] > lines.box[2, 0]


def test_a_page_without_text_keeps_its_place():
    lines = read([], [Text(100, 300, "Second")])
    assert (lines.page.tolist(), len(lines.page_sizes), len(read([]))) == ([1], 2, 0)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.4\nand no more", "damaged"),
        (pdf_of([[Text(9, 9, "secret")]], encrypt="password"), "needs a password"),
        (pdf_of([[]] * 4), "has 4 pages, and extract.max_pages is 3"),
    ],
    ids=["empty", "broken", "encrypted", "long"],
)
def test_a_file_that_cannot_be_read_gives_its_cause(tmp_path, data, cause):
    (tmp_path / "a.pdf").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_pdf(tmp_path / "a.pdf", 3)


def test_scattered_text_loses_no_character():
    rng = random.Random(0)
    for _ in range(25):
        page = [
            Text(rng.uniform(150, 450), rng.uniform(150, 650), text, rng.choice((4, 9, 10, 16)), angle=angle)
            for text in prose(rng.randint(1, 60), 15, rng.random())
            for angle in [rng.choice((0, 0, 0, 0, 90, 180, 270, 30))]
        ]
        data = pdf_of([page])
        plain = pypdfium2.PdfDocument(data)[0].get_textpage().get_text_range()
        assert sorted("".join(read_pdf(data, 1).text.split())) == sorted("".join(plain.split()))


def test_damaged_bytes_give_lines_or_a_cause():
    rng, whole = random.Random(0), pdf_of([column(70, 90, prose(12))] * 2, pageCompression=0)
    readable = 0
    for _ in range(150):
        data = bytearray(whole)
        for _ in range(8):
            data[rng.randrange(len(data))] = rng.choice(b"0123456789-. ()\xff")
        try:
            lines = read_pdf(bytes(data), 10)
        except InputError:
            continue
        readable += 1
        assert len(lines.texts()) == len(lines) == len(lines.box)
        assert len(lines.text) == len(lines.style) == lines.starts[-1]
    assert readable > 50
