from pathlib import Path
from typing import Self

from pydantic import PositiveFloat, PositiveInt, field_validator

from citedb.records.encoding import code_page
from citedb.settings.section import Section


class ExtractSettings(Section):
    encoding: str | None = None
    """The encoding of text files that are not Unicode and declare none, such as windows-1250; empty to detect it."""
    max_seconds: PositiveFloat = 120
    """A document that takes longer to read is given up."""
    max_memory_mb: PositiveInt = 2000
    """A document that needs more memory is given up."""
    max_pages: PositiveInt = 3000
    """A longer document is refused."""
    max_file_mb: PositiveInt = 500
    """A larger document is refused."""
    line_tree: Path | None = None
    """A model made by `citedb train --method tree`, which labels blocks and lines jointly; empty for the chain."""
    ocr: bool = True
    """Read scans with OCRmyPDF, if it is installed."""
    ocr_languages: str = "eng"
    """Tesseract's names for the languages of the scans, such as eng+deu."""
    ocr_seconds_per_page: PositiveFloat = 60
    """OCR that takes longer is given up. It does not count towards max_seconds."""
    archive_max_mb: PositiveInt = 20_000
    """Unpacking stops when one archive has given this much."""
    archive_max_ratio: PositiveInt = 250
    """A member that unpacks to over 32 MB and over this many times its packed size is refused."""
    archive_max_members: PositiveInt = 100_000
    """An archive of more files is refused."""
    archive_max_depth: PositiveInt = 4
    """How many archives deep a file may lie; a .tar.gz counts as two."""

    @field_validator("encoding")
    @classmethod
    def _as_codec(cls, name: str | None) -> str | None:
        return code_page(name) if name else None

    def with_encoding(self, name: str | None) -> Self:
        return self.model_copy(update={"encoding": name})
