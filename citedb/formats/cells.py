"""Cells that a spreadsheet shows as text and never runs as formulas."""

import re

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def as_text_cell(text: str) -> str:
    """Puts an apostrophe before what could start a formula."""
    return "'" + text if text and _FORMULA.match(text) else text


def from_text_cell(cell: str) -> str:
    """Undoes `as_text_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
