"""Prints lists of names. A form is written as it would print John R. Doe."""

import re
from collections.abc import Sequence
from functools import lru_cache

from citedb.records import Name, family_name
from training.synthetic.marks import CLOSE, OPEN
from training.synthetic.styles import Style

# The order of the parts, what follows an initial, and what stands between initials. None keeps given names whole.
_FORMS: dict[str, tuple[str, str | None, str]] = {
    "J. R. Doe": ("{1} {0}", ".", " "),
    "J.R. Doe": ("{1} {0}", ".", ""),
    "J R Doe": ("{1} {0}", "", " "),
    "JR Doe": ("{1} {0}", "", ""),
    "John R. Doe": ("{1} {0}", None, ""),
    "Doe, J. R.": ("{0}, {1}", ".", " "),
    "Doe, J.R.": ("{0}, {1}", ".", ""),
    "Doe, JR": ("{0}, {1}", "", ""),
    "Doe, John R.": ("{0}, {1}", None, ""),
    "Doe J. R.": ("{0} {1}", ".", " "),
    "Doe J.R.": ("{0} {1}", ".", ""),
    "Doe J R": ("{0} {1}", "", " "),
    "Doe JR": ("{0} {1}", "", ""),
    "Doe John R.": ("{0} {1}", None, ""),
    "Doe (J. R.)": ("{0} ({1})", ".", " "),
}
_REVERSED = {"Doe, John R.": "John R. Doe", "Doe, J.R.": "J.R. Doe", "Doe, J. R.": "J. R. Doe", "Doe, JR": "JR Doe"}
_GIVEN_NAME = re.compile(r"(-?)([^\W\d_])[^\s.-]*")
_KEEPS_PERIOD = re.compile(rf"(?:(?<![^\W\d_])[^\W\d_]|\bJr|\bal)\.{CLOSE}?$")


def name_list(label: str, names: Sequence[Name], style: Style, with_parts: bool = False) -> str:
    """One span for the whole list, "et al." included."""
    if not names:
        return ""
    group = ""
    if len(names) > 1 and "literal" in names[-1] and "family" in names[0] and style["GROUP"]:
        names, group = names[:-1], style["GROUP"].replace("@", names[-1]["literal"])
    first = style["NAME" if label == "author" else "EDITOR_NAME"]
    later = style["LATER_NAME"] if label == "author" else first
    if later == "reversed":
        later = _REVERSED.get(style["NAME"], style["NAME"])
        first = later if first == "reversed" else first
    most, kept = style["MOST_NAMES"].split()
    is_cut = len(names) > int(most)
    if is_cut:
        names = [*names[:6], names[-1]] if kept == "ellipsis" else names[: 1 if kept == "silent" else int(kept)]
    capitals, between = style["CAPITALS"], style["BETWEEN"]
    printed = [printed_name(name, later if n else first, capitals, with_parts) for n, name in enumerate(names)]
    if is_cut and kept != "ellipsis":
        text = between.join(printed) + ("" if kept == "silent" else style["BEFORE_ETAL"] + style["ETAL"])
    elif len(printed) > 1:
        last = ", . . . " if is_cut else style["AND"]
        if len(printed) == 2 and "," not in first and len(last) > 2:
            last = last.removeprefix(",")
        text = between.join(printed[:-1]) + (last.upper() if capitals == "all" else last) + printed[-1]
    else:
        text = printed[0]
    text += group[1:] if text.endswith(".") and group.startswith(".") else group
    if text.endswith(".") and not _KEEPS_PERIOD.search(text[-6:]):
        return f"{OPEN[label]}{text[:-1]}{CLOSE}."
    return f"{OPEN[label]}{text}{CLOSE}"


def printed_name(name: Name, form: str, capitals: str = "", with_parts: bool = False) -> str:
    order, dot, gap = _FORMS[form]
    family, given, suffix = family_name(name), name.get("given", ""), name.get("suffix", "")
    if dot is not None:
        given = _initials(given, dot, gap)
    if capitals:
        family, given = family.upper(), given.upper() if capitals == "all" else given
    if with_parts and "literal" not in name:
        family, given, suffix = (
            part and f"{OPEN[label]}{part}{CLOSE}"
            for label, part in (("family", family), ("given", given), ("suffix", suffix))
        )
    if not given:
        return family
    if not family.isascii() and family[-1] >= "\u3040" and not with_parts:
        return f"{family}{given}"
    text = order.format(family, given)
    return f"{text}{', ' if dot != '' else ' '}{suffix}" if suffix else text


@lru_cache(maxsize=1 << 17)
def _initials(given: str, dot: str, gap: str) -> str:
    if given.isupper() and given.isalpha() and len(given) <= 3:
        given = " ".join(given)
    letters = [(hyphen, letter) for hyphen, letter in _GIVEN_NAME.findall(given) if not letter.islower()]
    return "".join((hyphen if hyphen and dot else gap) + letter + dot for hyphen, letter in letters).lstrip(" -")
