"""Gives each word of an author list a one-letter class. The classes of a list, joined, are its shape.

W  a word                     U  a word in capitals          H  a whole name in CJK letters
I  initials with dots         i  one bare capital            C  capitals that are initials or a short name
D  the same, pronounceable    p  a particle: "van"           P  "Van", which may be a name
Q  "VAN" or "AL"              S  a suffix: "Jr."             R  a Roman numeral: a suffix or initials
B  a word of a body's name    f  "of", "for" and the like    l  any other word in lower case
&  "and"                      y  "and" in some language      e  "et al." or an ellipsis
x  no part of a name          g  in need of tidying          , ;  themselves
"""

import re

from citedb.records.patterns import LETTER

_PARTICLES = """van von vom der den de del della delle degli dei di da das do dos du des la le les los las lo ter ten te
    zu zur zum af av al el bin ibn ben abu 't ’t op st. mc mac d' d’"""
_BODY_WORDS = """academy agence agencia agency akademie alliance american authority bundesamt bureau center centers
    centre centro co college comité company conseil consejo contributors corp council dept developers editors european
    federal force forum fund gmbh government group health hospital inc initiative international investigators
    library llc ltd museum national nationale nacional nations network office panel parliament
    program programme project research service services statistics survey systems team trust
    union united verband world"""
_BODY_STEMS = re.compile(
    r"administra|as+ocia[tcçz]|collab|com+is+i[oó]n|committee|consorti|corporat|department|director|federati"
    r"|f[ou]+nda[tcçz]|gesellschaft|in?stitu|laborat|minist[eèér]|observator|organi[sz]a|partnership|secretari"
    r"|soci[eé][td]|technolog|universi|министерств|институт"
)
_FUNCTION_WORDS = "of for the on in at to für pour sur per para voor"
_NO_NAME = frozenset({"eds", "editor", "edited", "hrsg", "prof", "dr", "phd", "msc"})
_CLASSES = {
    **dict.fromkeys(_BODY_WORDS.split(), "B"),
    **dict.fromkeys(("and", "und", "et", "with", "&", "/", "·", "•", "|"), "&"),
    **dict.fromkeys(("jr", "sr", "jnr", "snr", "2nd", "3rd", "4th", "2d", "3d", "filho", "júnior"), "S"),
}
_EXACT = {
    **dict.fromkeys(("y", "e", "i", "en", "och", "og", "ja", "ve", "és", "и", "dan"), "y"),
    **dict.fromkeys([*_FUNCTION_WORDS.split(), "The", "OF", "FOR", "THE"], "f"),
    **dict.fromkeys(("II", "III", "IV"), "R"),
    **dict.fromkeys(("JR", "SR", "ET", "CO"), "C"),
    **dict.fromkeys(("Bin", "Co"), "W"),
    **dict.fromkeys(("Idem", "Eadem", "Ibid", "Ibidem", "Id", "Ders", "Ebd"), "x"),
    **{mark: mark for mark in ",;"},
    "…": "e",
}
_PARTICLE_SET = frozenset(_PARTICLES.split())
_DIGRAPHS = "Yu|Ya|Ye|Yo|Iu|Ia|Th|Ch|Sh|Zh|Kh|Ph|Ts|Dj|Gy|Sz|Zs|Cs|Chr|Wm|Md|Fr|Ju|Ja|YU|YA"
_RUN_TOGETHER = r"[A-Z](?=[A-Z]{1,2}[.-]|[A-Z]$)"  # The J of "JR."
_INITIALS = re.compile(rf"(?:(?:{_DIGRAPHS})\.-?|{LETTER}(?:\.-?|-|$)|{_RUN_TOGETHER}){{1,8}}")
_GLUED_INITIAL, _FINAL_STOP = rf"{LETTER}\.{LETTER}{{2}}", rf"{LETTER}{{2}}\.$"
_UNTIDY = re.compile(rf"{_GLUED_INITIAL}|[^\w.'’-]|\d|\.\.|^[-.]|{_FINAL_STOP}")
_PRONOUNCEABLE = re.compile(r".[AEIOUY].|..[AEIOU]|[AEIOU]..")
_MOST_REMEMBERED = 200_000
_LONGEST_REMEMBERED = 40
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_CJK_BODY = re.compile(r"..(?:大学|[学协協员員]会|研究[所院]|中心|公司|[학협원]회|연구[원소]|[局省庁부청]$)|...部$")


class _Remembered(dict[str, str]):
    """Quicker to look up than `lru_cache`, which reorders a list at every hit."""

    def __missing__(self, word: str) -> str:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        found = _class_of(word)
        if len(word) < _LONGEST_REMEMBERED:
            self[word] = found
        return found


word_class = _Remembered().__getitem__


def _class_of(word: str) -> str:
    lower = word.lower()
    if known := _EXACT.get(word) or _CLASSES.get(lower.rstrip(".")):
        return known
    if lower in _PARTICLE_SET:
        return "p" if word == lower else "Q" if word.isupper() else "P"
    if word.isalpha():
        if len(word) > 6 and _BODY_STEMS.match(lower):
            return "B"
        if word.isupper():
            return "i" if len(word) == 1 else "U" if len(word) > 4 else "D" if _PRONOUNCEABLE.match(word) else "C"
        if word.istitle():
            return "W"
    return _rare_class(word, lower)


def _rare_class(word: str, lower: str) -> str:
    if (lower.replace(".", "") in _NO_NAME and not word.isupper()) or not any(map(str.isalpha, word)):
        return "x"
    if _CJK.search(word):
        return "B" if _CJK_BODY.search(word) else "H"
    if not word.islower() and _INITIALS.fullmatch(word):
        return "I"
    if _UNTIDY.search(word):
        return "g"
    if _BODY_STEMS.match(lower):
        return "B"
    return "l" if word.islower() else "U" if word.isupper() else "W"
