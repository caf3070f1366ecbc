"""Gives each word of an author list a one-letter class. The classes of a list, joined, are its shape.

I  initials with a dot or hyphen   i  one bare capital        C  two to four capitals: initials or a short name
W  a word                          p  a particle: "van"       P  a capitalised one, perhaps a name: "Van"
S  a suffix: "Jr."                 B  a word of a body's name l  any other word in lower case
H  a whole name in CJK letters     y  "and" in some language  e  "et al." or an ellipsis
&  "and"                           , ;  themselves            x  no part of a name
g  in need of tidying: "W.M.Ni"    R  a Roman numeral: a suffix or initials
"""

import re
from functools import lru_cache

_PARTICLES = """van von vom der den de del della delle degli dei di da das do dos du des la le les los las lo ter ten te
    zu zur zum af av al el bin ibn ben abu 't ’t op st. saint mc mac d' d’"""
_BODY_WORDS = """academy administration agency alliance association authority bureau center centre centers collaboration
    collaborations collaborators collaborative college commission committee company consortium corp corporation council
    department dept directorate federation force forum foundation fund gmbh government group inc initiative institute
    institutes institution international investigators laboratories laboratory library llc ltd ministry museum national
    nations network observatory office organisation organization panel parliament partnership program programme project
    secretariat service services society statistics survey systems team technologies trust union university world
    contributors developers editors research health collab european federal united american
    agence agencia akademie asociación associação bundesamt bundesministerium comisión comité conseil consejo
    gesellschaft institut instituto istituto ministerio ministero ministère ministério organización société sociedad
    universidad universidade università universität université verband министерство институт"""
_NO_NAME = "eds editor edited hrsg prof dr phd msc"
_CLASSES = {
    **dict.fromkeys(_BODY_WORDS.split(), "B"),
    **dict.fromkeys(("and", "und", "et", "with", "&", "/", "、", "·", "•", "|"), "&"),
    **dict.fromkeys(("jr", "sr", "jnr", "snr", "2nd", "3rd", "4th", "2d", "3d", "filho", "júnior"), "S"),
}
_EXACT = {
    **dict.fromkeys(("y", "e", "i", "en", "och", "og", "ja", "ve", "és", "и", "dan"), "y"),
    **dict.fromkeys(("II", "III", "IV"), "R"),
    **dict.fromkeys(("JR", "SR", "ET"), "C"),
    **{mark: mark for mark in ",;"},
    **dict.fromkeys(("Idem", "Eadem", "Ibid", "Ibidem", "Id", "Ders", "Ebd"), "x"),
    "…": "e",
}
_PARTICLE_SET = frozenset(_PARTICLES.split())
_NO_NAME_SET = frozenset(_NO_NAME.split())
_DIGRAPHS = "Yu|Ya|Ye|Yo|Th|Ch|Sh|Zh|Kh|Ph|Ts|Dj|Gy|Sz|Zs|Cs|Chr|Wm|Md|Fr|Ju|Ja"
_INITIALS = re.compile(rf"(?:(?:{_DIGRAPHS})\.-?|[^\W\d_](?:\.-?|-|$)|[A-Z](?=[A-Z]{{1,2}}[.-]|[A-Z]$))+")
_GLUED = re.compile(r"[^\W\d_]\.[^\W\d_]{2}|[^\w.'’-]|\d|\.\.|^(?:Idem|Eadem|Id|Ead|Ders|Dies|Ibid\w*|Ebd|Eds)\b")
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_CJK_BODY = re.compile(
    r"..(?:大学|学会|协会|協会|研究所|研究院|委员会|委員会|中心|公司|[部局省庁]$|학회|협회|연구원|연구소|위원회|[부청]$)"
)


@lru_cache(maxsize=1 << 16)
def word_class(word: str) -> str:
    if known := _EXACT.get(word):
        return known
    lower = word.lower()
    if known := _CLASSES.get(lower.rstrip(".")):
        return known
    if lower in _PARTICLE_SET:
        return "p" if word == lower else "P"
    if word.isalpha():
        if word.isupper():
            return "i" if len(word) == 1 else "C" if len(word) <= 4 else "W"
        if word.istitle():
            return "W"
    return _rare_class(word, lower)


def _rare_class(word: str, lower: str) -> str:
    if lower.replace(".", "") in _NO_NAME_SET and word.count(".") < 3 and not word.isupper():
        return "x"
    if not any(map(str.isalpha, word)):
        return "x"
    if _CJK.search(word):
        return "B" if _CJK_BODY.search(word) else "H"
    if not word.islower() and _INITIALS.fullmatch(word):
        return "I"
    if word.startswith("-") or _GLUED.search(word):
        return "g"
    return "l" if word.islower() else "W"
