"""What the margins of a page leave in a reference."""

from citedb.records.footers import blank_footer
from citedb.records.line_numbers import blank_line_numbers


def blank_margins(text: str) -> str:
    """The text with spaces in place of line numbers and a footer. Offsets into it stay right."""
    return blank_line_numbers(blank_footer(text) if "\n" in text else text)
