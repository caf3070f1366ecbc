"""What PDFs, OCR and careless hands do to a reference. Each kind of damage works on marked text."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from random import Random

from citedb.records import Span
from training.synthetic.marks import CLOSE, MARKS, OPEN, labelled, with_marks, without_marks

_SPACING_ACCENTS = dict(zip("\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0327", "´`¨ˆ˜ˇ˘˚¸", strict=True))
_ACCENTED = re.compile(f"(.)([{''.join(_SPACING_ACCENTS)}])")
_MISREAD = ("l 1", "1 l", "I l", "l I", "O 0", "0 O", "m rn", "rn m", "e c", "c e", "h b", "S 5", "i l", ", .", ". ,")
_INSIDE_WORD = re.compile(r"(?<=[^\W\d_][a-z])(?=[b-df-hj-np-tv-z][aeiou][a-z])")
_SEPARATOR = re.compile(f"(?<={CLOSE})[.,:;]")
_RANGE_DASH = re.compile(rf"({OPEN['pages']}\w+) ?[-–—]+ ?")
_FOREIGN_LETTER = re.compile(f"[^\\x00-\\x7f{MARKS}]")
_ADDRESS = re.compile(rf"[{OPEN['url']}{OPEN['identifier']}][^{CLOSE}]{{12,}}")
_FOOTERS = (
    "Page {n} of {m}",
    "{n}",
    "{venue}, Vol. {n}, No. 2, Article {m}. Publication date: March {year}.",
    "{venue} {n} ({year}) {m}-{m}9",
    "{venue} | www.{word}.org {n} June {year} | Volume {m} | Issue 4",
    "Downloaded from https://{word}.org/ on {n} May {year}",
    "This content downloaded from 10.{n}.{m}.4 on Tue, {n} Jan {year}",
    "© {year} The Authors. Published by {venue}. All rights reserved.",
    "Received {n} April {year}; revised {n} July {year}; accepted 3 August {year}",
    "Authorized licensed use limited to: University of {Word}.",
    "{venue} ({year}) {n}:{m} Page {n} of {m}",
    "Author manuscript; available in PMC {year} October {n}.",
    "{Word} et al. Page {n}",
)
_VENUES = ("Journal of {Word} Studies", "ACM Trans. {Word} Syst.", "{Word} Letters", "PLOS {Word}", "Annals of {Word}")
_OPENINGS = ("This paper", "This review", "The authors", "An early report that", "A survey that", "This work", "It")
_VERBS = ("shows that", "describes", "was among the first to show", "gives evidence for", "identifies", "reviews")
_PLAIN_WORD = re.compile(r"\b[a-z]{4,}\b")
_FILLERS = ("the", "of", "in", "and", "is", "a", "with", "can", "are", "three", "new", "results", "role")


def _some(text: str, old: str, new: str, chance: float, rng: Random) -> str:
    first, *rest = text.split(old)
    return first + "".join([(new if rng.random() < chance else old) + piece for piece in rest])


def _break_word(text: str, rng: Random) -> str:
    found = _INSIDE_WORD.search(text, rng.randrange(len(text)))
    gap = rng.choice(("- ", "- ", "- ", "-\n", "-", " "))
    return text[: found.start()] + gap + text[found.start() :] if found else text


def _break_address(text: str, rng: Random) -> str:
    found = _ADDRESS.search(text)
    places = [n + 1 for n in range(found.start(), found.end() - 1) if text[n] in "./-"] if found else []
    if not places:
        return text
    place = rng.choice(places)
    return text[:place] + rng.choice(" \n") + text[place:]


def _lines(text: str, rng: Random) -> list[str]:
    width, lines = rng.randint(45, 110), []
    while len(text) > width and (end := text.rfind(" ", 1, width)) > 0:
        lines.append(text[:end])
        text = text[end + 1 :]
    return [*lines, text]


def _wrap(text: str, rng: Random) -> str:
    return "\n".join(_lines(text, rng))


def _lose_line_ends(text: str, rng: Random) -> str:
    return "".join(_lines(text, rng))


def _number_lines(text: str, rng: Random) -> str:
    numbered = enumerate(_lines(text, rng), rng.randint(100, 990))
    return rng.choice(("\n", "\n", " ")).join(f"{number} {line}" for number, line in numbered)


def _lose_spaces(text: str, rng: Random) -> str:
    mark = rng.choice(("", ".", ",", ".", ","))
    return _some(text, f"{mark} ", mark, rng.choice((0.3, 0.9)) if mark else 0.12, rng)


def _add_spaces(text: str, rng: Random) -> str:
    for mark in rng.sample(",.:;()-", 3):
        text = _some(text, mark, f"{mark} " if mark in "(-" else f" {mark}", 0.7, rng)
    return text


def _spoil_dash(text: str, rng: Random) -> str:
    return _RANGE_DASH.sub(r"\g<1>" + rng.choice(("", " ", "- ", "– ", " -", "?", "±", "-\n", "e", "_")), text)


def _detach_accents(text: str, rng: Random) -> str:
    form = rng.choice(("{1}{0}", "{1}{0}", " {1} {0}", "{0}{1}", "{0}"))
    text = _ACCENTED.sub(
        lambda found: form.format(found[1], _SPACING_ACCENTS[found[2]]), unicodedata.normalize("NFD", text)
    )
    return unicodedata.normalize("NFC", text)


def _ligatures(text: str, rng: Random) -> str:
    fi, fl, ff = rng.choice((("ﬁ", "ﬂ", "ﬀ"), ("ﬁ", "ﬂ", "ff"), ("fi ", "fl ", "ff "), ("", "", "")))
    return text.replace("ff", ff).replace("fi", fi).replace("fl", fl)


def _mojibake(text: str, rng: Random) -> str:
    return _FOREIGN_LETTER.sub(lambda found: found[0].encode().decode("cp1252", "replace"), text)


def _misread(text: str, rng: Random) -> str:
    for pair in rng.sample(_MISREAD, 3):
        old, new = pair.split()
        text = _some(text, old, new, 0.1, rng)
    return text


def _spoil_separator(text: str, rng: Random) -> str:
    return _SEPARATOR.sub(lambda found: rng.choice(("", "", ",", ".", ";")) if rng.random() < 0.3 else found[0], text)


def _capitals(text: str, rng: Random) -> str:
    return text.upper() if rng.random() < 0.7 else text.lower()


def _truncate(text: str, rng: Random) -> str:
    return text[: max(text.rfind(" ", 0, int(len(text) * rng.uniform(0.5, 0.95))), 0)] or text


def _footer(text: str, rng: Random) -> str:
    word = rng.choice(_PLAIN_WORD.findall(text) or ["applied"])
    venue = rng.choice(_VENUES).format(Word=word.title())
    numbers = {"n": rng.randint(1, 28), "m": rng.randint(29, 140), "year": rng.randint(2000, 2026)}
    footer = rng.choice(_FOOTERS).format(venue=venue, word=word, Word=word.title(), **numbers)
    return text + rng.choice(" \n") + labelled("note", footer)


def _annotation(text: str, rng: Random) -> str:
    words = rng.choices([*_PLAIN_WORD.findall(text), *_FILLERS], k=rng.randint(4, 18))
    sentence = f"{rng.choice(_OPENINGS)} {rng.choice(_VERBS)} {' '.join(words)}."
    return f"{text.rstrip('.')}. {labelled('note', sentence)}"


def _stray_tail(text: str, rng: Random) -> str:
    """The end of the entry before."""
    year, page = rng.randint(1960, 2025), rng.randint(1, 900)
    return f"{rng.choice((f'{year}.', f'{page}-{page + 9}.', f'{page}, {year}.', f'{page} ({year}).'))} {text}"


def _back_references(text: str, rng: Random) -> str:
    pages = ", ".join(map(str, sorted(rng.sample(range(1, 15), rng.randint(1, 3)))))
    return f"{text.rstrip('.')}. " + labelled("note", rng.choice((pages, pages, f"Cited on page {pages}")))


# Each kind with its chance. Those that add text come first, so that it is damaged too.
KINDS: tuple[tuple[Callable[[str, Random], str], float], ...] = (
    (_annotation, 0.008),
    (_footer, 0.012),
    (_back_references, 0.006),
    (_stray_tail, 0.003),
    (_spoil_separator, 0.07),
    (_break_word, 0.12),
    (_break_address, 0.12),
    (_spoil_dash, 0.04),
    (_lose_spaces, 0.06),
    (_add_spaces, 0.025),
    (_lose_line_ends, 0.02),
    (_detach_accents, 0.12),
    (_ligatures, 0.04),
    (_mojibake, 0.006),
    (_misread, 0.03),
    (_capitals, 0.006),
    (_truncate, 0.012),
    (_wrap, 0.04),
    (_number_lines, 0.005),
)


def damage(text: str, spans: Iterable[Span], rng: Random, level: float = 1.0) -> tuple[str, list[Span]]:
    """At level 1 about half of all references come through unharmed."""
    return without_marks(damaged(with_marks(text, spans), rng, level))


def damaged(marked: str, rng: Random, level: float = 1.0) -> str:
    for kind, chance in KINDS:
        if rng.random() < chance * level and marked:
            marked = kind(marked, rng)
    return marked
