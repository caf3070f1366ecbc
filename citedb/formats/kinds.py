"""The words that databases use for kinds of publication, as CSL types."""

import re
from functools import lru_cache

_CSL_TYPES = re.compile(
    "article-(journal|magazine|newspaper)|entry(-dictionary|-encyclopedia)?|paper-conference|legal_case|legislation"
    "|post(-weblog)?|motion_picture|personal_communication|review-book|speech|standard|map|pamphlet|document"
)
_WORDS = {
    "paper-conference": "conf|proceeding",
    "chapter": "chapter|book\\W{0,2}(section|part)|incollection",
    "thesis": "thesis|dissertation",
    "article-newspaper": "newspaper",
    "article-magazine": "magazine",
    "article": "preprint",
    "article-journal": "journal|article|review|letter|editorial|erratum|correction|short survey|^note$",
    "book": "book|monograph",
    "report": "report|working.?paper",
    "patent": "patent",
    "dataset": "data",
    "software": "software|computer program",
    "webpage": "web",
    "manuscript": "manuscript|unpublished",
}


@lru_cache(maxsize=256)
def type_of(words: str | None) -> str | None:
    words = (words or "").lower()
    if _CSL_TYPES.fullmatch(words):
        return words
    return next((kind for kind, pattern in _WORDS.items() if re.search(pattern, words)), None)
