"""Author lists to CSL names. Particles stay in the family name. Shapes recur, so each is worked out once."""

import re
from functools import lru_cache

from citedb.records import Name, Record, Role
from citedb.records.name_shapes import Parts, parts_of
from citedb.records.name_words import word_class
from citedb.records.patterns import LETTER
from citedb.records.repair import repair

_ET_AL = r"(?i:\bet\.? ?al(?:ii|\b)\.?)|(?:and|&) (?:\d+ )?(?:others|co-?authors|colleagues)"
_ET_AL_TRANSLATED = (
    r"\bet coll\b\.?|\bu\. ?a\b\.?|\be\. ?a\.?$|\bи др\b\.?|\by (?:otros|cols?\b\.?)|\be (?:outros|altri)"
    r"|\bm\. ?fl\b\.?|(?:等人?|ほか|[ ,]他| 외)\.?$"
)
_ELLIPSIS = r"\.\.\.+|\. \. \.( \.)?"
_OTHERS = re.compile(f"{_ET_AL}|{_ET_AL_TRANSLATED}|{_ELLIPSIS}")
_ROLE = re.compile(r"\((?i:[eé]ds?|editors?|hrsg|hg|dirs?|coords?|orgs?)\.?\)?|(?<![\w-])(?:[eé]ds?|editors?|Eds)\b\.?")
_SAME_AGAIN = re.compile(r"^(?i:idem|eadem|ibid\w*|ebd|(?:id|ead|ders|dies)(?=\.|$))(?!\w)\.?")
_BRACKETED_INITIALS = re.compile(rf"\(((?:{LETTER}\.[ -]?){{1,4}})\)")
_STOP_BEFORE_AN_INITIAL = rf"(?<={LETTER}{{3}})\.(?= {LETTER}\.)"
_SEPARATOR = re.compile(rf"[()\[\]{{}}:‚，；、・]|{_STOP_BEFORE_AN_INITIAL}|(?<=[\w.]{{2}})[/·](?=\w)")
_MARK = re.compile(rf"(?<={LETTER}{{2}})\d{{1,2}}(?=[ ,]|$)|[*†‡§¶#\"“”]")
_UNGLUE = re.compile(rf"(?<={LETTER}\.)(?={LETTER}{{2}})|(?<=[a-z.])(?=&)|(?<=[. ]&)(?=\w)")  # J.Doe&Roe
_GLUED_AND = re.compile(r"([A-Z]\. ?[A-Z][\w-]{2,30})and (?=(?:[A-Z]\.[ -]?){1,3}[A-Z][\w-]+$)")  # J. Doeand A. Roe
_LOOSE_DOT = re.compile(r"(?<=\w) (?=\.(?! ?\.))|(?<=\.) (?=-\w)|(?<=\.)\.")
_UNTIDY = re.compile("[gxlH]|&[pPQ]|C[QI]|IWI|^W$")
_BRANDED = re.compile(r"[^,;.()]{2,200} \([A-Z][\w&-]*[A-Z]\)|[A-Z][a-z]+[A-Z]{2,}")
_CAPITALISED_PARTICLE = re.compile(r"\b(?:And|Et Al|Et|Van|Von|De[nr]?|Of|For|The)\b")
_LONGEST_CACHED_SHAPE = 200


def split_names(text: str) -> list[Name]:
    """The people (`family`, `given`, `suffix`) and bodies (`literal`) of an author or editor list."""
    return read_names(repair(text))[0]


@lru_cache(maxsize=1 << 16)
def divided(literal: str) -> tuple[Name, ...]:
    """Databases put a person, or a whole list, in one undivided name. These recur, so the result is shared."""
    return tuple(split_names(literal))


def read_names(text: str) -> tuple[list[Name], bool]:
    """The names in repaired text, and whether "et al." or an ellipsis stands for more."""
    words = _words(text)
    shape = "".join(map(word_class, words))
    parts = _parts_if_tidy(shape) if len(shape) <= _LONGEST_CACHED_SHAPE else None
    if parts is not None:
        return _names(words, parts), "e" in shape
    if _is_one_body(text, shape):
        return [{"literal": text}], False
    words = _words(_tidied(text))
    shape = "".join(map(word_class, words)).replace("g", "W")
    names = _names(words, _remembered_parts(shape) if len(shape) <= _LONGEST_CACHED_SHAPE else parts_of(shape))
    return list(map(_without_stops, names)), "e" in shape


_remembered_parts = lru_cache(maxsize=1 << 12)(parts_of)


@lru_cache(maxsize=1 << 14)
def _parts_if_tidy(shape: str) -> tuple[Parts, ...] | None:
    return None if _UNTIDY.search(shape) else parts_of(shape)


def _words(text: str) -> list[str]:
    if "et al" in text:
        text = f"{text.removesuffix(' et al')} …" if text.endswith(" et al") else text.replace(" et al.", " … ")
    return text.replace(",", " , ").replace(";", " ; ").split()


def _names(words: list[str], parts: tuple[Parts, ...]) -> list[Name]:
    names: list[Name] = []
    for family, given, suffix, is_body in parts:
        if is_body:
            names.append({"literal": " ".join(words[family]).replace(" ,", ",").rstrip(".")})
        elif given:
            names.append({"family": " ".join(words[family]), "given": " ".join(words[given])})
            if suffix:
                names[-1]["suffix"] = words[suffix.start]
        else:
            names.append({"family": " ".join(words[family])})
    return names


def _without_stops(name: Name) -> Name:
    for part in ("family", "given"):
        if part in name and name[part].endswith(".") and word_class(name[part].rpartition(" ")[2]) != "I":
            name[part] = name[part].rstrip(".")
    return name


def _is_one_body(text: str, shape: str) -> bool:
    """As in "OpenAI" and "Ministry of Economy, Trade and Industry (METI)"."""
    is_qualified = text.endswith(")") and "B" in shape[:3] and not {"I", "i", "e", ";"} & set(shape)
    return is_qualified or (bool(_BRANDED.fullmatch(text)) and "i" not in shape)


def _tidied(text: str) -> str:
    text = _OTHERS.sub(" … ", _ROLE.sub(" ", _SAME_AGAIN.sub("", text)))
    if text.islower():
        text = _CAPITALISED_PARTICLE.sub(lambda found: found[0].lower(), text.title())
    text = _MARK.sub("", _SEPARATOR.sub(" , ", _BRACKETED_INITIALS.sub(r"\1", text)))
    return _UNGLUE.sub(" ", _LOOSE_DOT.sub("", _GLUED_AND.sub(r"\1 and ", text)))


def set_names(role: Role, record: Record, text: str) -> None:
    names, is_cut = read_names(text)
    if names:
        record[role] = names
        if is_cut and role == "author":
            record.setdefault("custom", {})["et-al"] = True
