"""Prints one record in one style."""

import re
from random import Random

from citedb.records import Fields, Span
from training.synthetic.damage import damage
from training.synthetic.grammar import rendered
from training.synthetic.marks import CLOSE, without_marks
from training.synthetic.styles import Style, random_style
from training.synthetic.values import Values

__all__ = ["damage", "marked_reference", "print_reference", "random_style"]

_TEMPLATES = {
    "article-journal": "ARTICLE",
    "paper-conference": "CONFERENCE",
    "chapter": "CHAPTER",
    "thesis": "THESIS_WORK",
    "report": "REPORT_WORK",
    "webpage": "WEB",
    "dataset": "DATASET",
    "software": "SOFTWARE",
    "patent": "PATENT",
    "standard": "STANDARD",
    "article-newspaper": "NEWS",
    "legal_case": "LAWSUIT",
    "manuscript": "MANUSCRIPT",
}
_SECOND_STOP = re.compile(rf"([.?!]{CLOSE}+|{CLOSE}\.|(?<=[^\W\d_])\.)\.")
_EMPTY_PLACE = re.compile(r"[,.:] (?=[,.;)](?! \.))| \(\)")
_OUTSIDE_QUOTE = re.compile(rf"(?<={CLOSE})([”\"’']+)([.,])")
_ASKED = re.compile(rf"([?!]{CLOSE})[.,](?=[”\"’'])")
_ARXIV_NUMBER = re.compile(r"arXiv:(\S+)")


def print_reference(record: Fields, style: Style, rng: Random) -> tuple[str, list[Span]]:
    """Only what the record holds is printed, beside a marker and cue words."""
    return without_marks(marked_reference(record, style, rng))


def marked_reference(record: Fields, style: Style, rng: Random, with_name_parts: bool = False) -> str:
    kind = _TEMPLATES.get(record.get("type", ""), "BOOK")
    if record.get("type") == "article":
        if found := _ARXIV_NUMBER.match(record.get("number", "")):
            record = record | {"arxiv": found[1], "URL": f"https://arxiv.org/abs/{found[1]}"}
        kind = "PREPRINT" if "arxiv" in record else "REPORT_WORK"
    elif kind in ("ARTICLE", "CONFERENCE", "CHAPTER") and "container-title" not in record:
        kind = "BOOK"
    text = rendered(style.template(kind), Values(record, style, rng, with_name_parts), rng)
    text = _SECOND_STOP.sub(r"\1", text)
    if style.family != "scopus":
        text = _EMPTY_PLACE.sub("", text)
    if style["INSIDE"]:
        text = _ASKED.sub(r"\1", _OUTSIDE_QUOTE.sub(r"\2\1", text))
    return text.lstrip(" ,.:;").rstrip(" ,:")
