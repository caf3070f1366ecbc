import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfbase.pdfmetrics import stringWidth

from citedb.errors import InputError
from citedb.extract.document import extract
from citedb.extract.entries import find_entries
from citedb.extract.labelling import label_lines
from citedb.extract.labels.tokens import Shape, tokenise
from citedb.extract.lines import Label
from citedb.extract.lists import opens_as_list, split_list
from citedb.extract.pdf import read_pdf
from citedb.extract.plain import text_lines
from citedb.settings.extract import ExtractSettings
from tests.extract.drawn import Text, column, listing, pdf_of, prose, read, references, unwrapped
from tests.extract.printed import ABSTRACT, PROSE, TITLE, write_paper

BODY = textwrap.wrap(PROSE * 16, 105)
OPENING = [Text(70, 100, TITLE[:55], 17, "Times-Bold"), Text(70, 130, "Ingrid Larsen", 12), *column(70, 170, BODY)]


def heading(y, text):
    return Text(70, y, text, 12, "Times-Bold")


def entries_in(*pages):
    lines = read(*pages)
    label_lines(lines)
    return find_entries(lines)


def extracted(tmp_path, content, name="a.txt"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return extract(tmp_path / name, ExtractSettings())


@pytest.mark.parametrize("title", ["References", "Literaturverzeichnis", "Ouvrages cités", "Heimildir", ""])
@pytest.mark.parametrize(
    "shape", [{"hang": 14}, {"hang": 0, "gap": 8}, {"hang": 0, "indent": 14}, {"hang": 0}, {"hang": 36, "gap": 14}]
)
def test_a_list_is_found_under_any_heading_and_in_any_shape(title, shape):
    wanted = references(12)
    page = [*column(70, 80, BODY[:8]), heading(200, title), *listing(225, wanted, **shape)]
    assert unwrapped(entries_in(OPENING, page)) == wanted


def test_a_list_runs_across_pages_and_a_table_and_ends_at_an_appendix():
    wanted = [f"[{number}] {text}" for number, text in enumerate(references(30), 1)]
    items = listing(110, wanted)
    cut = next(n for n, item in enumerate(items) if n > 35 and item.x > 70)
    table = [Text(150, 80, "Table 2. Counts of rafts at each station.", 9)]
    table += [Text(150 + 90 * n, 100 + 12 * row, f"{row * n}.4", 9) for row in range(6) for n in range(4)]
    rest = [item._replace(y=item.y - items[cut].y + 220) for item in items[cut:]]
    appendix = [heading(560, "Appendix A"), *column(70, 585, BODY[:9])]
    assert unwrapped(entries_in(OPENING, [heading(90, "References"), *items[:cut]], table + rest + appendix)) == wanted


def test_each_chapter_may_have_a_list_in_its_own_style():
    first, second = references(10), [f"{n}. {text}" for n, text in enumerate(references(10, 1), 1)]
    pages = [
        [heading(90, "References"), *listing(115, first, hang=0, gap=8)],
        [heading(100, "Chapter 2"), *column(70, 130, BODY)],
        column(70, 85, prose(45)),
        [heading(130, "Bibliography"), *listing(155, second)],
    ]
    assert unwrapped(entries_in(OPENING, *pages)) == first + second


def test_entries_keep_their_line_breaks_and_raised_markers():
    page = [heading(90, "References")]
    for number, text in enumerate(references(8), 1):
        y = 90 + 24 * number
        page += [Text(70 - stringWidth("1", "Times-Roman", 6), y - 3, str(number), 6), *listing(y, [text], hang=5)]
    found = entries_in(OPENING, page)
    assert unwrapped(found) == [f"{number} {text}" for number, text in enumerate(references(8), 1)]
    assert all(entry.text.count("\n") == len(entry.lines) - 1 for entry in found)


def test_entries_that_start_in_mid_line_are_parted():
    wanted = [f"[{number}] {text}" for number, text in enumerate(references(9), 1)]
    page = [heading(90, "References"), *listing(115, [*wanted[:3], " ".join(wanted[3:5]), *wanted[5:]])]
    assert unwrapped(entries_in(OPENING, page)) == wanted


def test_a_paper_without_a_list_cites_in_its_footnotes():
    cited = [
        "Marta Gallo, The Fishing Villages of Liguria (Turin: Einaudi, 1984), 31-40",
        "Paul Moreau, “Salt and the State in Brittany,” Past and Present 61 (1973): 3-29",
        "Anna Novak, Harbours and Hinterlands (Oxford: Clarendon Press, 1999), 12.",
    ]
    notes = [f"See {cited[0]}; {cited[1]}.", "Ibid., 17.", "The ledgers for these years were lost in a fire.", cited[2]]
    page = column(70, 80, prose(48))
    for number, (note, y) in enumerate(zip(notes, (680, 699.2, 708.8, 718.4), strict=True), 1):
        page += [Text(70, y - 3, str(number), 5), *listing(y, [note], hang=0, indent=4, size=8, width=120)]
    found = entries_in(OPENING, page)
    assert unwrapped(found) == [f"1 {cited[0]}", f"{cited[1]}.", f"4 {cited[2]}"]
    assert all(entry.in_footnote for entry in found)


def test_the_parts_of_a_paper_get_their_labels(tmp_path):
    lines = read_pdf(write_paper(tmp_path / "a.pdf"), 9)
    label_lines(lines)
    for opening, label in (
        ("Seasonal Drift", Label.HEADER),
        ("Drifting kelp", Label.HEADER),
        ("1. Introduction", Label.HEADING),
        ("The rafts were", Label.BODY),
        ("This work was", Label.ACKNOWLEDGEMENT),
        ("[1] Hansen", Label.REFERENCE_START),
    ):
        assert lines.labels[[text.startswith(opening) for text in lines.texts()].index(True)] == label, opening


def test_an_archives_cover_sheet_is_set_aside():
    terms = ["Recommended citation:", references(1)[0], "Downloaded from the university's repository.", "Terms of use"]
    lines = read(column(70, 300, terms), OPENING)
    label_lines(lines)
    assert lines.having(Label.COVER).tolist() == [0, 1, 2, 3]
    assert not find_entries(lines)


def test_a_pdf_that_is_only_a_bibliography_is_a_list(tmp_path):
    found = extracted(
        tmp_path, pdf_of([[heading(90, "Readings on the coast"), *listing(120, references(15))]]), "a.pdf"
    )
    assert (found.status, unwrapped(found.references)) == ("list", references(15))
    assert "Readings on the coast" in found.reason


def test_a_plain_text_paper_is_not_a_list(tmp_path):
    parts = [TITLE, "Ingrid Larsen", "Abstract", ABSTRACT, "1 Introduction", *[PROSE * 4] * 8, "References"]
    found = extracted(tmp_path, "\n\n".join(textwrap.fill(part, 80) for part in parts + references(14)))
    assert found.status == "paper"
    assert [text.replace("- ", "-") for text in unwrapped(found.references)] == references(14)


@pytest.mark.parametrize("title", ["", "References\n", "Reading list for Coastal Ecology\n\n"])
@pytest.mark.parametrize("marker", ["", "[{}] ", "{}. "])
@pytest.mark.parametrize(
    ("width", "indent", "between"), [(999, 0, "\n"), (60, 0, "\n"), (72, 4, "\n"), (72, 0, "\n\n")]
)
def test_plain_lists_in_every_shape(tmp_path, title, marker, width, indent, between):
    wanted = [marker.format(number) + text for number, text in enumerate(references(15), 1)]
    filled = (textwrap.fill(text, width, subsequent_indent=" " * indent, break_on_hyphens=False) for text in wanted)
    found = extracted(tmp_path, title + between.join(filled) + "\n")
    assert (found.status, unwrapped(found.references)) == ("list", wanted)
    assert found.reason == (f'not read as references: "{title.strip()}"' if title else "")


@pytest.mark.parametrize("count", [1, 2, 3, 12_000])
def test_a_list_of_one_entry_a_line_loses_and_joins_nothing(tmp_path, count):
    wanted = references(count)
    if count > 3:
        wanted[40:40] = ["van der Berg, untitled notes", "https://example.org/kelp", "Ibid.", "10.5555/kelp.17"]
    assert [reference.text for reference in extracted(tmp_path, "\n".join(wanted)).references] == wanted


def test_a_wrapped_list_longer_than_one_batch(tmp_path):
    wanted = references(2600)
    text = "\n".join(textwrap.fill(entry, 60, subsequent_indent="  ", break_on_hyphens=False) for entry in wanted)
    assert unwrapped(extracted(tmp_path, text).references) == wanted


def test_a_list_of_dois_and_a_list_in_one_paragraph(tmp_path):
    dois = [f"10.5555/kelp.{number}" for number in range(20)]
    numbered = [f"[{number}] {text}" for number, text in enumerate(references(9), 1)]
    assert unwrapped(extracted(tmp_path, "\n".join(dois)).references) == dois
    assert unwrapped(extracted(tmp_path, " ".join(numbered)).references) == numbered


def test_a_text_of_spaces_gives_its_cause(tmp_path):
    with pytest.raises(InputError, match="no text"):
        extracted(tmp_path, " \n\n")


def test_token_shapes_and_words():
    tokens = tokenise(text_lines("Müller, K. et 1999 7:120\nMu\u0308LLER"))
    shapes = [Shape.CAPITALISED, ord(","), Shape.INITIAL, ord("."), Shape.SHORT_LOWER]
    shapes += [Shape.YEAR, Shape.DIGIT, ord(":"), Shape.NUMBER, Shape.CAPITALISED]
    assert (tokens.shape.tolist(), tokens.starts.tolist()) == (shapes, [0, 9, 10])
    assert tokens.word[0] == tokens.word[-1]


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    st.lists(
        st.sampled_from([*references(3), "References", "1.", "", "\f", "  and"]) | st.text(max_size=12), min_size=1
    )
)
def test_any_text_is_labelled_and_no_line_is_in_two_entries(rows):
    lines = text_lines("\n".join([*rows, "end"]))
    if opens_as_list(lines):
        found = split_list(lines)
    else:
        label_lines(lines)
        found = [entry for entry in find_entries(lines) if not entry.in_footnote]
    used = [line for entry in found for line in entry.lines]
    assert used == sorted(set(used))


@pytest.mark.parametrize(("size", "count"), [(9, 7), (14, 6)])
def test_a_supplements_title_is_no_entry(size, count):
    lines = read([*listing(100, references(6), width=200), Text(70, 300, "Additional Material for This Paper", size)])
    lines.labels[:] = Label.REFERENCE_START
    assert len(find_entries(lines)) == count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Appendix A. Proof of the lemma", 6),
        ("A. Appendix", 6),
        ("Appendix to the Report of the Board. Oslo, 1931.", 7),
    ],
)
def test_the_heading_of_an_appendix_is_no_entry(text, count):
    lines = read([*listing(100, references(6), width=200), Text(70, 300, text, 10)])
    lines.labels[:] = Label.REFERENCE_START
    assert len(find_entries(lines)) == count
