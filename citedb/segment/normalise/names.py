"""Author lists to CSL names. Particles stay in the family name."""

import re

from citedb.records import Name, Record
from citedb.segment.normalise.name_shapes import parts_of
from citedb.segment.normalise.name_words import word_class
from citedb.segment.normalise.repair import repair

_OTHERS = re.compile(
    r"(?i:\bet\.? ?al(?:ii|\b)\.?)|(?:and|&) (?:\d+ )?(?:others|co-?authors|colleagues)|\bet coll\b\.?|\bu\. ?a\b\.?"
    r"|\be\. ?a\.?$|\bи др\b\.?|\by (?:otros|cols?\b\.?)|\be (?:outros|altri)|\bm\. ?fl\b\.?"
    r"|(?:等人?|ほか|[ ,]他| 외)\.?$|\.\.\.+|\. \. \.( \.)?"
)
_ROLE = re.compile(r"\((?i:[eé]ds?|editors?|hrsg|hg|dirs?|coords?|orgs?)\.?\)?|(?<![\w-])(?:[eé]ds?|editors?|Eds)\b\.?")
_SAME_AGAIN = re.compile(r"^(?i:idem|eadem|ibid\w*|ebd|(?:id|ead|ders|dies)(?=\.|$))(?!\w)\.?")
_BRACKETED_INITIALS = re.compile(r"\(((?:[^\W\d_]\.[ -]?){1,4})\)")
_SEPARATOR = re.compile(r"[()\[\]{}:‚，；、・]|(?<=[^\W\d_]{3})\.(?= [^\W\d_]\.)|(?<=[\w.]{2})[/·](?=\w)")
_MARK = re.compile(r"(?<=[^\W\d_]{2})\d{1,2}(?=[ ,]|$)|[*†‡§¶#\"“”]")
_UNGLUE = re.compile(r"(?<=[^\W\d_]\.)(?=[^\W\d_]{2})|(?<=[a-z.])(?=&)|(?<=[. ]&)(?=\w)")
_GLUED_AND = re.compile(r"([A-Z]\. ?[A-Z][\w-]{2,30})and (?=(?:[A-Z]\.[ -]?){1,3}[A-Z][\w-]+$)")
_LOOSE_DOT = re.compile(r"(?<=\w) (?=\.(?! ?\.))|(?<=\.) (?=-\w)|(?<=\.)\.")
_UNTIDY = re.compile("[gxlH]|&[pPQ]|C[QI]|IWI")
_BRANDED = re.compile(r"[^,;.()]{2,200} \([A-Z][\w&-]*[A-Z]\)|[A-Z][a-z]+[A-Z]{2,}")
_CAPITALISED_PARTICLE = re.compile(r"\b(?:And|Et Al|Et|Van|Von|De[nr]?|Of|For|The)\b")
_MOST_WORDS = 20_000
_LONGEST_CACHED_SHAPE = 60


def split_names(text: str) -> list[Name]:
    """The people (`family`, `given`, `suffix`) and bodies (`literal`) of an author or editor list."""
    return read_names(repair(text))[0]


def read_names(text: str) -> tuple[list[Name], bool]:
    """The names in repaired text, and whether "et al." or an ellipsis stands for more."""
    words = _words(text)
    shape = "".join(map(word_class, words))
    if _UNTIDY.search(shape) or shape == "W":
        if _is_one_body(text, shape):
            return [{"literal": text}], False
        words = _words(_tidied(text))
        shape = "".join(map(word_class, words)).replace("g", "W")
    find_parts = parts_of if len(shape) <= _LONGEST_CACHED_SHAPE else parts_of.__wrapped__
    names: list[Name] = []
    for family, given, suffix, is_body in find_parts(shape):
        if is_body:
            names.append({"literal": " ".join(words[family]).replace(" ,", ",").rstrip(".")})
            continue
        name = {"family": " ".join(words[family]).rstrip(".")}
        if given:
            first = " ".join(words[given])
            name["given"] = first if shape[given.stop - 1] == "I" else first.rstrip(".")
        if suffix:
            name["suffix"] = words[suffix.start]
        names.append(name)
    return names, "e" in shape


def _words(text: str) -> list[str]:
    return text.replace(",", " , ").replace(";", " ; ").replace("et al.", " … ").split()[:_MOST_WORDS]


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


def set_names(role: str, record: Record, text: str) -> None:
    names, is_cut = read_names(text)
    if names:
        record[role] = names
        if is_cut and role == "author":
            record.setdefault("custom", {})["et-al"] = True
