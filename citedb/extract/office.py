"""A Word, OpenDocument or RTF file -> paragraphs, as they read once tracked changes are accepted."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import anydoc

from citedb.errors import InputError
from citedb.extract.archives import xml_parts
from citedb.extract.lines import BOLD, RAISED
from citedb.settings.extract import ExtractSettings

Kind: TypeAlias = Literal["docx", "odt", "rtf"]

# The library reports italic and struck text, but not raised, hidden or, in RTF, deleted text. So italics are taken
# out and then stand for raised text, and all that is not to be read is struck.
_RESTYLINGS = {
    "docx": (
        (rb"<w:i(?: [^<>]*)?/>", b""),
        (rb'<w:vertAlign w:val="superscript" ?/>', b"<w:i/>"),
        (rb"<w:vanish ?/>", b"<w:strike/>"),
        # It would drop this hyphen, which holds page ranges together.
        (rb"<w:noBreakHyphen ?/>", b"<w:t>-</w:t>"),
    ),
    "odt": (
        # It would put a comment into the sentence that it is about.
        (rb"(?s)<office:annotation[ >].*?</office:annotation>", b""),
        (rb' fo:font-style="\w+"', b""),
        (rb' style:text-position="(?:super|[1-9])[^"]*"', b' fo:font-style="italic"'),
        (rb'(<style:text-properties [^<>]*)text:display="none"', rb'\1style:text-line-through-style="solid"'),
    ),
    "rtf": (
        (rb"\\\\", rb"\\'5c"),
        (rb"\\i[01]?(?![a-z])", rb"\\i0"),
        (rb"\\super(?![a-z])", rb"\\i"),
        (rb"\\nosupersub(?![a-z])", rb"\\i0"),
        (rb"\\(?:deleted|mvf|v)(?![a-z])", rb"\\strike"),
    ),
}
_SPACES_AND_BREAKS = str.maketrans("\t\r\n\f\v\x85\u2028\u2029", "   \n\n\n\n\n")


class Paragraph(NamedTuple):
    text: str
    """A line feed is a soft line break."""
    style: bytes
    """The bits of `Lines.style`, for each character."""
    level: int = 0
    """Of a heading."""

    @classmethod
    def of(cls, text: str, style: int = 0) -> "Paragraph":
        return cls(text, bytes([style]) * len(text))


def joined(parts: Iterable[Paragraph], separator: str = "") -> Paragraph:
    parts = list(parts)
    return Paragraph(separator.join(p.text for p in parts), bytes(len(separator)).join(p.style for p in parts))


def read_office(path: Path, kind: Kind, settings: ExtractSettings) -> tuple[list[Paragraph], list[Paragraph]]:
    """The paragraphs of the text, and the footnotes and endnotes, each of which opens with its raised number."""
    content = _restyled(_whole_rtf(path), kind) if kind == "rtf" else _repacked(path, kind, settings)
    try:
        document = anydoc.to_document(content, kind)
    except anydoc.EncryptedError:
        raise InputError("it needs a password") from None
    except anydoc.ResourceLimitError as error:
        raise InputError(f"it is too large or too deeply nested ({error})") from None
    except anydoc.ConvertError as error:
        raise InputError(f"the {kind} file is damaged ({error})") from None
    reader = _Reader()
    text = list(reader.paragraphs(document.blocks))
    notes = {note.id: note.blocks for note in document.notes}
    return text, [
        joined([Paragraph.of(str(number), RAISED), *reader.paragraphs(notes.get(called, []))], " ")
        for called, number in list(reader.note_numbers.items())
    ]


def _whole_rtf(path: Path) -> bytes:
    """The library would read a file that is cut off as far as it goes."""
    content = path.read_bytes()
    groups = re.sub(rb"\\[\\{}]", b"", content)
    if groups.count(b"{") > groups.count(b"}") and not re.search(rb"\\bin\d", groups):
        raise InputError("the file is cut off")
    return content


def _restyled(markup: bytes, kind: Kind) -> bytes:
    for pattern, replacement in _RESTYLINGS[kind]:
        markup = re.sub(pattern, replacement, markup)
    return markup


def _repacked(path: Path, kind: Kind, settings: ExtractSettings) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, markup in xml_parts(path, settings):
            archive.writestr(name, _restyled(markup, kind))
    return packed.getvalue()


class _Reader:
    def __init__(self) -> None:
        self.note_numbers: dict[str, int] = {}
        """In the order of their calls. A note whose call is deleted has none."""

    def paragraphs(self, blocks: Iterable[anydoc.Block]) -> Iterator[Paragraph]:
        for block in blocks:
            if block.list:
                yield from self._items(block.list)
            elif block.table:
                yield from self._rows(block.table)
            elif block.blocks:
                yield from self.paragraphs(block.blocks)
            elif block.kind == "code_block":
                yield Paragraph.of("\n".join((block.text or "").splitlines()))
            elif (paragraph := joined(self._runs(block.content or []))).text.strip():
                yield paragraph._replace(level=block.level or 0)

    def _items(self, listing: anydoc.List) -> Iterator[Paragraph]:
        """A word processor prints the numbers of a list; they are not in its text."""
        numbers = count(listing.start)
        for item in listing.items:
            paragraphs = list(self.paragraphs(item.blocks))
            if paragraphs and listing.marker == "decimal":
                marker = Paragraph.of(f"{next(numbers)}." if item.marker_label is None else item.marker_label)
                paragraphs[0] = joined([marker, paragraphs[0]], " ")._replace(level=paragraphs[0].level)
            yield from paragraphs

    def _rows(self, table: anydoc.Table) -> Iterator[Paragraph]:
        """A row is one paragraph, as in Word's numbered bibliographies, unless its cells hold several."""
        for row in table.grid:
            cells = [list(self.paragraphs(slot.cell.blocks)) for slot in row if slot.cell]
            paragraphs = [paragraph for cell in cells for paragraph in cell]
            yield from [joined(paragraphs, " ")] if max(map(len, cells), default=0) == 1 else paragraphs

    def _runs(self, inlines: Iterable[anydoc.Inline]) -> Iterator[Paragraph]:
        for inline in inlines:
            if inline.kind == "line_break":
                yield Paragraph.of("\n")
            elif inline.note_id:
                number = self.note_numbers.setdefault(inline.note_id, len(self.note_numbers) + 1)
                yield Paragraph.of(str(number), RAISED)
            elif inline.content:
                yield from self._runs(inline.content)
            elif inline.text and not (style := inline.style):
                yield Paragraph.of(" ".join(inline.text.split()))
            elif inline.text and style and not style.strike:
                yield Paragraph.of(inline.text.translate(_SPACES_AND_BREAKS), BOLD * style.bold + RAISED * style.italic)
