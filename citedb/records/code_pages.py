"""Which code page some words are in.

The detector tells scripts apart. It has no MacRoman, and a few names are too little for it to tell the Latin pages
apart, so their readings are ranked by how often names and titles have such letters.
"""

import codecs
import math
import re
from collections import Counter
from typing import Any

from citedb import models

WESTERN = "cp1252"
_PRIORS = {
    WESTERN: 3.0,
    "cp1254": 1.0,
    **dict.fromkeys(("cp1250", "mac-roman"), 0.0),
    **dict.fromkeys(("iso8859-2", "cp1257", "cp850", "gb18030", "cp932"), -2.0),
}
"""The pages in which Latin text comes, each with its log odds."""
_CLEAR_LEAD = 2.0
"""What any but the commonest page needs over its rivals."""
_LIKE_WORDS, _UNLIKE_WORDS, _HOPELESS = 0.0, -5.0, -60.0
"""Plausibilities: of a character, on average, and of all together."""
_BEYOND_WESTERN_PUNCTUATION = re.compile(rb"[^\x00-\x7f\x85\x91-\x97\xa0\xa9\xae\xb0\xb1]")
_PUNCTUATION_LEAD = 4.0
"""For each byte, where all could be the quotes, dashes and signs of an English text."""
_OF_A_SPACE = 1.0
"""A no-break space may stand anywhere."""
_WORD_OF_ANOTHER_SCRIPT = re.compile(rb"(?![\x91-\x97]{3})[\x80-\xff]{3}")
_SUPERSETS = {
    "iso8859-1": WESTERN,
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
}
_BETWEEN_WORDS = re.compile(r"[^A-Za-z\x80-\U0010ffff]")
_AROUND_NON_ASCII = re.compile(r"(?=(.[^\x00-\x7f].))")
_ADVICE = "name its encoding with --encoding or the setting extract.encoding"


def code_page(name: str) -> str | None:
    """The codec for what is commonly called so. None for Unicode, which is recognised without its name."""
    try:
        codec = codecs.lookup(name.lower().replace("windows-", "cp")).name
        if codec.startswith("utf"):
            return None
        if b"a\\n+".decode(codec, "replace") == "a\\n+":
            return _SUPERSETS.get(codec, codec)
    except (LookupError, UnicodeError):
        pass
    raise ValueError(f"{name} is not a known encoding; write one such as windows-1250, macroman or gbk")


def is_single_byte(page: str) -> bool:
    return len(bytes(range(128, 256)).decode(page, "replace")) == 128


def likely_pages(words: bytes) -> list[str]:
    """The likeliest page, and after it those that read otherwise and cannot be ruled out."""
    pages = {words.decode(page, "replace"): page for page in reversed(_PRIORS)}
    fits = {page: _plausibility(text) for text, page in pages.items()}
    is_punctuation = not _BEYOND_WESTERN_PUNCTUATION.search(words)
    if not is_punctuation and max(fits.values()) < _LIKE_WORDS and (page := _page_of_another_script(words)):
        return [page]
    evidence = sum(byte > 127 for byte in words)
    scores = {page: _PRIORS[page] + evidence * fit for page, fit in fits.items()}
    scores[WESTERN] += _PUNCTUATION_LEAD * evidence * is_punctuation
    best, *rivals = sorted(scores, key=scores.__getitem__, reverse=True)
    if not is_punctuation and scores[best] < _HOPELESS and fits[best] < _UNLIKE_WORDS:
        return [best, *rivals]
    return [best, *(page for page in rivals if best != WESTERN and scores[best] - scores[page] < _CLEAR_LEAD)]


def doubt_about(words: bytes, pages: list[str]) -> str:
    """Empty if there is one page, and it has a character for nearly every byte."""
    first, *others = (codecs.getincrementaldecoder(page)("replace").decode(words).split() for page in pages)
    if others:
        one, other = max(zip(first, others[0], strict=False), key=lambda pair: pair[0] != pair[1])
        readings = f"{one[:40]!r} in {pages[0]} and {other[:40]!r} in {pages[1]}"
        return f"it is not UTF-8, and the same bytes read {readings}; {_ADVICE}"
    broken = [word for word in first if "\ufffd" in word]
    if len(broken) > len(first) / 5:
        return f"it is neither UTF-8 nor {pages[0]}, in which a word reads {broken[0][:40]!r}; {_ADVICE}"
    return ""


def letter_contexts(text: str) -> list[tuple[str, str, str, str]]:
    """Each character beyond ASCII: with both neighbours, with the one before, with the one after, and alone."""
    found = _AROUND_NON_ASCII.findall(_BETWEEN_WORDS.sub(" ", f" {text} "))
    return [(three, f"{three[:2]}*", f"*{three[1:]}", three[1]) for three in found]


def _page_of_another_script(words: bytes) -> str | None:
    from chardetng_py.detector import EncodingDetector

    detector = EncodingDetector()
    detector.feed(b" " + words, last=False)
    # A Western domain keeps the detector from seeing another script in a few accents.
    page = code_page(detector.guess(tld=b"de", allow_utf8=False)) or WESTERN
    return None if is_single_byte(page) and (page in _PRIORS or not _WORD_OF_ANOTHER_SCRIPT.search(words)) else page


def _counts(contexts: Any, counts: Any) -> Counter[str]:
    return Counter(dict(zip(contexts.tolist(), counts.tolist(), strict=True)))


def _plausibility(text: str) -> float:
    """The mean log count of its characters in their contexts. Each side alone stands in for an unseen pair of sides."""
    counts, total = models.load("letters", _counts), 0.0
    # A quirk that a file repeats must not outweigh the rest.
    weights = {context: math.sqrt(times) for context, times in Counter(letter_contexts(text)).items()}
    for (both, before, after, alone), weight in weights.items():
        if alone.isspace():
            total += weight * _OF_A_SPACE
            continue
        seen = counts[alone] + 0.1
        floor = 0.02 * math.sqrt(seen)
        total += weight * math.log(counts[both] + (counts[before] + floor) * (counts[after] + floor) / (2 * seen))
    return total / max(sum(weights.values()), 1)
