"""The whole of extraction, in order."""

from pathlib import Path

from citedb.errors import InputError
from citedb.extract.contexts import find_contexts
from citedb.extract.entries import PrintedEntry, find_entries
from citedb.extract.filtering import judge
from citedb.extract.funding import read_funders
from citedb.extract.header import read_header
from citedb.extract.labelling import label_lines
from citedb.extract.lines import Label, Lines
from citedb.extract.lists import is_list, left_out, opens_as_list, split_list
from citedb.extract.loading import NEEDS_OCR, is_scan, load_lines
from citedb.extract.result import Extraction, Reference
from citedb.settings.extract import ExtractSettings


def extract(path: Path, settings: ExtractSettings, force_paper: bool = False, parser: Path | None = None) -> Extraction:
    """Raises InputError for a file that cannot be read. `force_paper` overrules the filter.

    `parser` is the setting `segment.model`: the reference parser reads the line that names the paper's venue.
    """
    lines, declared = load_lines(path, settings)
    if is_scan(lines):
        return Extraction("needs_ocr", NEEDS_OCR)
    if not len(lines):
        raise InputError("the file holds no text")
    is_labelled = len(lines.having(Label.REFERENCE_START, Label.FOOTNOTE)) > 0
    may_be_list = not (force_paper or declared.get("title"))
    if may_be_list and not (lines.typeset or is_labelled) and opens_as_list(lines):
        return _bare_list(lines, split_list(lines))
    if not is_labelled:
        label_lines(lines, labeller=settings.line_tree)
    entries = find_entries(lines)
    if may_be_list and is_list(lines):
        return _bare_list(lines, entries)
    is_paper, reason = judge(lines, entries) if may_be_list else (True, "")
    if not is_paper:
        return Extraction("not_paper", reason)
    header = read_header(lines, parser) | declared
    if funders := read_funders(lines):
        header["funder"] = funders
    contexts = find_contexts(lines, entries)
    references = [Reference(entry.text, found) for entry, found in zip(entries, contexts, strict=True)]
    return Extraction("paper", reason, header, references)


def _bare_list(lines: Lines, entries: list[PrintedEntry]) -> Extraction:
    return Extraction("list", left_out(lines, entries), references=[Reference(entry.text) for entry in entries])
