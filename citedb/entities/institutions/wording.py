"""The words of an organisation's name, reduced so that "Univ Fed Minas Gerais" has those of its English name."""

import re
from bisect import bisect_left
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from citedb import models
from citedb.crf.arrays import Keys
from citedb.crf.features import key_of
from citedb.records.text import words

Stems: TypeAlias = tuple[str, ...]

SMALL_WORDS = frozenset(
    """the of and in at on for to de du la le les et en au aux sur pour der die das des und fur fuer zu zum zur am an im
    di del della delle dei degli per il studi los las el para da do dos voor van het och og til na w we v y e i
    a""".split()  # noqa: SIM905
)
LEGAL_FORMS = frozenset(
    """inc incorporated corp corporation co company ltd limited llc plc pte pty pvt gmbh ggmbh ag kg ev sa spa srl bv
    nv ab oy kk ltda""".split()  # noqa: SIM905
)
_CONCEPTS = {
    "univ": r"uni|univ|uni[vw]er[sz](?:it|it[aeiyu]\w*|id\w+|yt\w+)?|yliopisto|egyetem|университет",
    "inst": r"inst|ist|[iy]n?st[iy]tu+t\w{0,2}|институт",
    "centre": r"ctrs?|cent(?:er|re|ro|rum)s?|zentrum",
    "college": r"coll|col+eg(?:e|io)",
    "school": r"sch|schools?|ecole|escuela|escola|scuola",
    "academy": r"a[ck]+ad|a[ck]+adem(?:y|i[ae]?)",
    "hospital": r"hosp|hospitals?|hopital|hopitaux|ospedale|osped|krankenhaus|ziekenhuis",
    "lab": r"labs?|laborato\w+",
    "dept": r"dept?|dpto?|d[ei]part[aei]?ment\w{0,2}|dipartimento|abt|abteilung|fachbereich|lehrstuhl|div|division",
    "faculty": r"fac|fak|fa[ck]ult\w+|faculdade|facolta",
    "ministry": r"minist|minist(?:ry|er\w+)",
    "foundation": r"fdn|f[ou]u?nda(?:tion|cion|cao|zione)|stiftung|stichting",
    "council": r"council|conseil|consejo|conselho|consiglio",
    "agency": r"agcy|agen(?:cy|ce|cia|zia)",
    "national": r"natl|nacl|nazl?|na[tcz]ional(?:e|es)?",
    "international": r"intl?|internat|interna[tcz]ional(?:e|es)?",
    "federal": r"fed|federal(?:e|es)?",
    "state": r"state|estadual|estatal",
    "technology": r"tech?|tech?n|tech?nol\w*|tech?ni(?:cal|sche|que|ca|co)",
    "polytechnic": r"pol[iy]te[ck]h?\w*",
    "science": r"sci|sciences?|scientifi(?:c|que)|scienze|ciencias?|wissenschaften",
    "research": r"res|research|rech|recherches?|ricerc(?:a|he)|pesquisas?|investigac\w+|forschung",
    "engineering": r"eng|engn|engr|engg|engineering|ingenieria|engenharia|ingegneria",
    "medicine": r"med|medic(?:al|ine|ina|a)|medizin\w*",
    "health": r"hlth|health|sante|salud|saude",
    "catholic": r"cath|[ck]ath?oli\w+|cattolica",
    "saint": r"st|saint|sankt",
    "programme": r"program(?:me|a)?s?|projects?|grants?|fellowships?|scholarships?|awards?|schemes?",
}
_CONCEPT, _NAMES = re.compile("|".join(f"({pattern})" for pattern in _CONCEPTS.values())), ["", *_CONCEPTS]
_SHORT_FORMS = frozenset(("univ", "inst", "ctr", "natl", "sci", "technol", "res", "acad", "fed", "int", "fdn", "hosp"))

_DOTTED = re.compile(r"\b(?:[A-Z]\. ?)+[A-Z]\b\.?")
_SPELT_OUT = {"N": "North", "E": "East", "S": "South", "So": "South", "W": "West"}
_SPELT_OUT |= {"TU": "Technical University", "Nat.": "National"}
_SHORTHAND = re.compile(r"(?:(?:^|(?<=Univ ))(?:[NESW]|So)|\bTU|\bNat\.)(?= [A-Z][a-zà-ü])")
_NAMED_AFTER = re.compile(r"(?i) named (?:after|for) .*")
_ELISION = re.compile(r"(?i)\b(?:d|l|dell|all)['’](?=\w)")
_CLOSED_UP = re.compile(r"(?<=\w)['’`*](?=\w)|(?<=\b[A-Z]) ?& ?(?=[A-Z]\b)|(?<=[A-Z])&(?=[A-Z])")
_UMLAUT = re.compile("(?<=[aou])e(?=[^s]|s.)")
_ACRONYM = re.compile(r"(?=(?:[^A-Z]*[A-Z]){2})(?![A-Z][a-z]+-)[A-Za-z][A-Z&*\d]*[a-z]{0,3}[A-Z][A-Z&*\d]*[a-z]{0,3}")
_NUMERAL = re.compile("[IVX]+")


class Kind(IntEnum):
    """Of a word."""

    RARE = 0
    PLACE = 1
    """Or another name that many organisations have."""
    COMMON = 2
    ABBREVIATION = 3
    """Of a common word."""


class Word(NamedTuple):
    stem: str
    kind: Kind


def plain_words(text: str) -> list[str]:
    """With "U.S.", "A&M" and "Xi'an" as one word each, and "oe" as "ö"."""
    text = _SHORTHAND.sub(lambda short: _SPELT_OUT[short[0]], _NAMED_AFTER.sub("", text))
    if "." in text:
        text = _DOTTED.sub(lambda run: re.sub("[. ]", "", run[0]) + " ", text)
    return [_UMLAUT.sub("", word) for word in words(_CLOSED_UP.sub("", _ELISION.sub("", text)))]


@lru_cache(maxsize=1 << 16)
def telling_words(text: str) -> tuple[str, ...]:
    found = [word for word in plain_words(text) if word not in SMALL_WORDS]
    while len(found) > 1 and found[-1] in LEGAL_FORMS:
        found.pop()
    return tuple(found)


def concept_of(word: str) -> str:
    found = _CONCEPT.fullmatch(word)
    return _NAMES[found.lastindex or 0] if found else ""


@lru_cache(maxsize=1 << 16)
def word_of(word: str) -> Word:
    """A word shares its stem with its abbreviations and its commonest translations."""
    if concept := concept_of(word):
        return Word(concept, Kind.ABBREVIATION if word in _SHORT_FORMS else Kind.COMMON)
    keys, classes, kinds = models.load("institution_words", _table)
    place = bisect_left(keys, key := key_of(word))
    if place == len(keys) or keys[place] != key:
        return Word(word, Kind.RARE)
    return Word(f"#{classes[place]}" if classes[place] else word, Kind(kinds[place]))


def _table(steps: Keys, classes: NDArray[np.uint16], kinds: NDArray[np.uint8]) -> tuple[memoryview, memoryview, bytes]:
    return np.cumsum(steps, dtype=np.uint32).data, classes.data, kinds.tobytes()


@lru_cache(maxsize=1 << 16)
def stems_of(text: str) -> Stems:
    """A name of one word is no abbreviation."""
    found = telling_words(text)
    return found if len(found) == 1 and not concept_of(found[0]) else tuple(word_of(word).stem for word in found)


def is_generic(text: str) -> bool:
    """Whether it has only common words, as "Institute of Physics"."""
    return all(word_of(word).kind >= Kind.COMMON for word in telling_words(text))


def is_acronym(token: str) -> bool:
    return len(token) <= 12 and bool(_ACRONYM.fullmatch(token)) and not _NUMERAL.fullmatch(token)
