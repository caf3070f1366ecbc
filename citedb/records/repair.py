"""Undoes what PDFs and wrong encodings do to text."""

import html
import re
import unicodedata

from citedb.records.accents import SPACING_ACCENTS
from citedb.records.hyphens import is_word, join_broken_words
from citedb.records.patterns import LETTER

_CONTINUATION_BYTE = "[\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘-„†-•…‰‹›€™]"
_READ_AS_MAC_ROMAN = "‚Ä|√[°-º]"
_UTF8_READ_AS_LATIN = re.compile(f"[Â-ÅÎ-Ñ]{_CONTINUATION_BYTE}|[â-í][\x80-\xbf€]|{_READ_AS_MAC_ROMAN}")
_ENTITY = re.compile(r"&(?:#\d{2,5}|#x[0-9a-fA-F]{2,4}|[a-zA-Z]{2,8});")
_MARKUP = re.compile(r"</?(?:i|b|em|strong|sub|sup|scp|italic)>")

_BEARERS = {"´": "aeiouycnszı", "`": "aeiouı", "¨": "aeiouyı", "¸": "cst", "˛": "ae", "˜": "ano", "˚": "au"}
# A middle dot is the accent of "ż" inside a word, or before a surname after its initials. Elsewhere it parts names.
_DOT_ACCENT = re.compile(r"·(?= ?z)|(?<=\b[A-Z]\. )·(?= ?Z[a-z])")
_TILDE_ACCENT = re.compile(r"(?<=[aeiou])~(?=n[aeiou])|(?<=[aeiou] )~(?= n[aeiou])")
_TEX_SPACE = re.compile(r"(?<=[A-Z]\.)~(?=[A-Z])")
_LETTERS = re.compile(f"{LETTER}+")
_ACCENT = re.compile(f"[{''.join(SPACING_ACCENTS)}]")
_DETACHED = re.compile(f"(?P<before>{LETTER}?)( ?)(?P<accent>{_ACCENT.pattern})( ?)(?P<after>{LETTER}?)")

_PLAIN: dict[str, str] = {
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĲĳ"},
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\u200b\u2060\ufeff\u200e\u200f\u202a\u202b\u202c\u202d\u202e\xad", ""),
}
_NOT_PLAIN = re.compile(f"[{''.join(_PLAIN)}\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff]")
_SOFT_BREAK = re.compile("[\xad\x02\ufffe]\\s*")
_SIGN_OF_DAMAGE = re.compile(f"[{''.join([*SPACING_ACCENTS, *_PLAIN])}·Â-ÅÎ-Ñ€‚√¼-¿\u0300-\u036f]")


def is_clean(text: str) -> bool:
    """A quick test that `repair` has nothing to do but strip spaces."""
    return (
        text.isprintable()
        and ("`" not in text if text.isascii() else not _SIGN_OF_DAMAGE.search(text))
        and not ("~" in text or "- " in text or "  " in text or "<" in text or ("&" in text and _ENTITY.search(text)))
    )


def repair(text: str) -> str:
    """One line of clean text: no mojibake, entities, ligatures, detached accents or line-end hyphens."""
    if is_clean(text):
        return text.strip()
    if "~" in text:
        text = _TEX_SPACE.sub(" ", _TILDE_ACCENT.sub("˜", text))
    if not text.isprintable() or not text.isascii() or "`" in text:
        text = _repair_characters(text)
    if ";" in text and "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" in text:
        text = _MARKUP.sub("", text)
    if "- " in text:
        text = join_broken_words(text)
    return " ".join(text.split()) if "  " in text else text.strip()


def _repair_characters(text: str) -> str:
    if _UTF8_READ_AS_LATIN.search(text):
        from ftfy import fix_encoding

        text = fix_encoding(text)
    if "·" in text:
        text = _DOT_ACCENT.sub("˙", text)
    if _ACCENT.search(text):
        text = _DETACHED.sub(_attach_accent, text)
    text = unicodedata.normalize("NFC", text)
    if not text.isprintable():
        text = " ".join(_SOFT_BREAK.sub("", text).split())
    return _NOT_PLAIN.sub(lambda found: _PLAIN.get(found[0], ""), text)


def _attach_accent(found: re.Match[str]) -> str:
    """TeX sets an accent before its letter and a cedilla after it. Other programs set both after."""
    before, gap_before, accent, gap_after, after = found.groups()
    if accent == "´" and _is_apostrophe(found):
        return f"{before}’{after}"
    if accent == "`" and _is_quotation_mark(found):
        return found[0]
    fits_before, fits_after = _bears(before, accent), _bears(after, accent)
    if fits_after and not (fits_before and accent in "¸˛"):
        gap = gap_before if gap_before and (not before or (not gap_after and _starts_a_word(found))) else ""
        return before + gap + after.replace("ı", "i") + SPACING_ACCENTS[accent]
    if fits_before:
        gap = gap_after if after.isupper() or not after else ""
        return before.replace("ı", "i") + SPACING_ACCENTS[accent] + gap + after
    return found[0]


def _starts_a_word(found: re.Match[str]) -> bool:
    """The gap is real in "des ´equations", but not in "Gonz ´alez"."""
    if found["after"].isupper():
        return not found["before"].isupper()
    text, start = found.string, found.start("after")
    first = _LETTERS.findall(text, max(start - 30, 0), start - 2)[-1]
    second = _LETTERS.findall(text, start, start + 30)[0]
    return len(first) > 1 and len(second) > 4 and is_word(second) and not is_word(first + second)


def _is_quotation_mark(found: re.Match[str]) -> bool:
    text, place = found.string, found.start("accent")
    opens = not text[place - 1 : place].isalpha() and "'" in text[place : place + 200]
    return opens or "``" in text[max(place - 1, 0) : place + 2]


def _bears(letter: str, accent: str) -> bool:
    bearers = _BEARERS.get(accent)
    if not letter or (bearers and letter.lower() not in bearers):
        return False
    return len(unicodedata.normalize("NFC", letter.replace("ı", "i") + SPACING_ACCENTS[accent])) == 1


def _is_apostrophe(found: re.Match[str]) -> bool:
    """As in "Alzheimer´s" and "O´Neill"."""
    text, (before, *_, after) = found.string, found.groups()
    possessive = after == "s" and not text[found.end() : found.end() + 1].isalpha() and before not in "aeiou"
    return possessive or (before in ("O", "D") and after.isupper() and text[found.end() : found.end() + 1].islower())
