"""Headings whose words say what follows them."""

import re
from enum import IntEnum

import numpy as np

from citedb.extract.lines import Indices, Lines
from citedb.records.text import fold

_LONGEST = 60


class Heading(IntEnum):
    NONE = 0
    REFERENCES = 1
    NOTES = 2
    THANKS = 3
    OPENING = 4
    OTHER = 5
    INTRODUCTION = 6


# Matched against a line's letters alone, so that numbering, colons and letter spacing do not matter.
_WORDS = {
    Heading.REFERENCES: """(selected|cited|main|primary|secondary|additional|supplementary|listof|notesand)?
        (references?|bibliograph(y|ie|ies)|literature|works|sources)(cited|list|consulted|andnotes|andlinks)?
        |furtherreadings?|(verwendete|zitierte|primar|sekundar|weiterfuhrende|quellenund)?literatur(verzeichnis|angaben|hinweise|liste)?
        |quellen(verzeichnis|undliteratur)?|schrifttum|referenzen|referencesbibliographiques|ouvragescites
        |referencias(bibliograficas)?|bibliografi[aej]a?|riferimenti(bibliografici)?|referenties|literatuur(lijst)?
        |referen[sc]er|litteratur|kirjallisuus|lahteet|literatura|pismiennictwo|irodalom(jegyzek)?|kaynak(ca|lar)
        |daftarpustaka|(список)?литератур[аы]|библиография|βιβλιογραφια|参考文献|參考文獻|引用文献""",
    Heading.NOTES: "(end|foot)?notes?|anmerkung(en)?|endnoten|fussnoten|notas|noten",
    Heading.THANKS: """acknowledge?ments?(and[a-z]+)?|funding(information|sources?|statement)?|financialsupport[a-z]*
        |danksagung|remerciements?|agradecimi?entos?|ringraziamenti""",
    Heading.OPENING: "abstract|summary|background|zusammenfassung|resumen?|resumo",
    Heading.INTRODUCTION: "introduction|einleitung|introduccion|introducao",
    Heading.OTHER: """[a-z]?(appendi(x|ces)|anhang|annexe?|supplement(ary|al)|supportinginformation)[a-z]*
        |(about)?(the)?authors?(contributions?|details|information|biograph[a-z]+|notes?)?|biograph[a-z]+
        |(conflicts?of|competing)interests?[a-z]*|(figure|table)s?(legends|captions)?|index|publishersnote|citation
        |conclusions?|discussion|methods|results|abbreviations|zu[mr]autor(in)?|autor(in|en)?|(tableof)?contents""",
}
_HEADING = re.compile(
    "[ivx]{0,4}?(?:" + "|".join(f"(?P<{kind.name}>{words})" for kind, words in _WORDS.items()) + ")", re.VERBOSE
)
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_RUN_IN_THANKS = re.compile(r"\n(?:Acknowledge?ments?|ACKNOWLEDGE?MENTS?|Funding)[.:\s—–]+[A-Z]")


def known_headings(lines: Lines) -> Indices:
    """A `Heading` for each line."""
    kinds, starts = np.zeros(len(lines), np.int64), lines.starts.tolist()
    kinds[lines.starts.searchsorted([found.start() + 1 for found in _RUN_IN_THANKS.finditer(lines.text)])] = (
        Heading.THANKS
    )
    for line in np.flatnonzero(np.diff(lines.starts) <= _LONGEST).tolist():
        text = lines.text[starts[line] : starts[line + 1] - 1]
        if not text[0].islower() and (found := _HEADING.fullmatch(_NOT_LETTERS.sub("", fold(text)))):
            kinds[line] = Heading[found.lastgroup or "NONE"]
    return kinds
