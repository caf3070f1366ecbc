"""Author lists to CSL names. Particles stay in the family name."""

import re

from citedb.records import Name, Record
from citedb.segment.normalise.name_shapes import parts_of
from citedb.segment.normalise.name_words import word_class
from citedb.segment.normalise.repair import repair

_OTHERS = re.compile(
    r"\bet\.? ?al(?:ii|\b)\.?|(?:and|&) (?:\d+ )?(?:others|co-?authors|colleagues)|\bet coll\b\.?|\bu\. ?a\."
    r"|\be\. ?a\.?$|\bи др\b\.?|\by (?:otros|cols?\b\.?)|\be (?:outros|altri)|\bm\. ?fl\.?"
    r"|(?:等人?|ほか|[ ,]他| 외)\.?$|\.\.\.+|\. \. \.( \.)?"
    r"|\bET\.? AL\b\.?|\bEt\.? [Aa]l\b\.?"
)
_ROLE = re.compile(
    r"\((?:[Ee]ds?|[Ee]ditors?|Hrsg|Hg|[Dd]irs?|[Cc]oords?|[Oo]rgs?|éds?)\.?\)?|\b(?:[eé]ds?|editors?|Eds)\b\.?"
)
_SAME_AGAIN = re.compile(
    r"^(?:[Ii]dem|[Ee]adem|[Ii]d\.|[Ee]ad\.|[Dd]ers\.|[Dd]ies\.|[Ii]bid\w*|[Ee]bd|Ders$|Id$)(?!\w)\.?"
)
_BRACKET = re.compile(r"[()\[\]{}:，；、]")
_MARK = re.compile(r"(?<=[^\W\d_]{2})[\d*†‡§¶#]+(?=[ ,]|$)|[*†‡§¶\"“”]")
_UNGLUE = re.compile(r"(?<=[^\W\d_]\.)(?=[^\W\d_]{2})")
_LOOSE_DOT = re.compile(r"(?<=\w) (?=\.(?! ?\.))|(?<=\.) (?=-\w)")
_UNTIDY = re.compile("[gxlH]|&[pP]|CP")
_WORDS_AT_MOST = 20_000


def split_names(text: str) -> list[Name]:
    """The people (`family`, `given`, `suffix`) and bodies (`literal`) of an author or editor list."""
    return read_names(repair(text))[0]


def read_names(text: str) -> tuple[list[Name], bool]:
    """The names in repaired text, and whether "et al." or an ellipsis stands for more."""
    words = _words(text)
    shape = "".join(map(word_class, words))
    if _UNTIDY.search(shape):
        words = _words(_tidied(text))
        shape = "".join(map(word_class, words)).replace("g", "W")
    names: list[Name] = []
    for family, given, suffix, is_body in parts_of(shape):
        if is_body:
            names.append({"literal": " ".join(words[family]).replace(" ,", ",").rstrip(".")})
            continue
        name = {"family": " ".join(words[family]).rstrip(".")}
        if given:
            first = " ".join(words[given])
            name["given"] = first.rstrip(".") if shape[given.stop - 1] == "W" else first
        if suffix:
            name["suffix"] = words[suffix.start]
        names.append(name)
    return names, "e" in shape


def _words(text: str) -> list[str]:
    return text.replace(",", " , ").replace(";", " ; ").replace("et al.", " … ").split()[:_WORDS_AT_MOST]


def _tidied(text: str) -> str:
    text = _OTHERS.sub(" … ", _ROLE.sub(" ", _SAME_AGAIN.sub("", text)))
    text = _MARK.sub("", _BRACKET.sub(" , ", text))
    return _UNGLUE.sub(" ", _LOOSE_DOT.sub("", text))


def set_names(role: str, record: Record, text: str) -> None:
    names, is_cut = read_names(text)
    if names:
        record[role] = names
        if is_cut and role == "author":
            record.setdefault("custom", {})["et-al"] = True
