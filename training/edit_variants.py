"""Other ways to write a title, a list of names or a venue, and small changes that make it another one."""

import re
from random import Random

from citedb.records import Name

_MISREAD = (("m", "rn"), ("l", "1"), ("l", "i"), ("fi", ""), ("fl", ""), ("ff", ""), ("e", "c"), ("o", "0"), ("h", "b"))
_RESPELT = (("iz", "is"), ("or ", "our "), ("-", " "), ("-", ""), (" and ", " & "), (" the ", " "), (" a ", " "))
_RESPELT_TOO = (("s ", " "), (" of ", " for "), (" in ", " on "), (": ", ". "), (": ", " - "), ("'", ""), (", ", " "))
_NOTICES = (
    "Erratum: {}",
    "Erratum to: {}",
    "Correction to {}",
    "Corrigendum to {}",
    "Comment on '{}'",
    "Reply to '{}'",
    "Response to: {}",
    "Re: {}",
    "Review of {}",
    "Retraction: {}",
    "{}: a reply",
    "{} revisited",
    "{}: comment",
    "{} (erratum)",
    "{} II",
    "{}, part 2",
)
_SEQUELS = (
    ("{}. Part I", "{}. Part II"),
    ("{} I", "{} II"),
    ("{}, II", "{}, III"),
    ("{}: part 1", "{}: part 2"),
    ("{}, volume 2", "{}, volume 3"),
    ("{} 1997", "{} 1998"),
    ("2014 {}", "2015 {}"),
    ("{} (part one)", "{} (part two)"),
)
_ASIDES = ("{} (extended abstract)", "{} (in Russian)", "{} [abstract]", "{} (2nd ed.)", "The {}", "{}.", "On {}")
_SMALL_WORDS = frozenset(["of", "the", "on", "and", "in", "for", "de"])
_PROCEEDINGS = re.compile(r"^(?:Proceedings of (?:the )?|Proc\.? )", re.IGNORECASE)
_ACRONYM = re.compile(r"\b(?!IEEE|ACM|USA)[A-Z]{3,8}\b")


def mistype(text: str, rng: Random) -> str:
    """One slip of the fingers, of OCR or of a line break, in a word of letters."""
    places = [found.start() + 1 for found in re.finditer(r"[a-zA-Z](?=[a-z]{3})", text)]
    if not places:
        return text
    at, letter = rng.choice(places), rng.choice("aeiourstnlcdmph")
    head, tail = text[:at], text[at:]
    misread = [head + tail.replace(old, new, 1) for old, new in _MISREAD if old in tail]
    slips = [tail[1:], letter + tail, tail[0] + tail, letter + tail[1:], tail[1] + tail[0] + tail[2:], "- " + tail]
    return rng.choice([head + slip for slip in slips] + [head + tail.replace(" ", "", 1)] + misread[:2])


def same_title(title: str, rng: Random) -> str:
    draw, title_words = rng.random(), title.split()
    if draw < 0.4:
        return mistype(title, rng)
    if draw < 0.7:
        respelt = [title.replace(old, new, 1) for old, new in _RESPELT + _RESPELT_TOO if old in title]
        return rng.choice(respelt or [title])
    if draw < 0.82 and len(title.partition(": ")[0]) > 20:
        return title.partition(": ")[0]
    if draw < 0.88 and len(title_words) > 7:
        return " ".join(title_words[: rng.randrange(5, len(title_words))])
    return rng.choice(_ASIDES).format(title) if draw > 0.93 else mistype(title, rng)


def other_title(title: str, donor: str, rng: Random) -> tuple[str, str]:
    """A notice about the paper, its sequel, or a title with one word of another."""
    draw = rng.random()
    if draw < 0.35:
        return title, rng.choice(_NOTICES).format(title)
    if draw < 0.65:
        first, second = rng.choice(_SEQUELS)
        subtitle = f": {donor[:30]}" * (rng.random() < 0.2)
        return first.format(title) + subtitle, second.format(title) + subtitle
    own = rng.choice(re.findall(r"\w{4,}|\d+", title) or [title])
    other = str(int(own) + rng.randint(1, 3)) if own.isdecimal() else max(donor.split(), key=len)
    return title, title.replace(own, other, 1)


def same_names(names: list[Name], rng: Random) -> list[Name]:
    """With initials, cut short by "et al.", out of order, or with a name turned round or misspelt."""
    style = rng.choice(["full", "full", "initials", "initials", "initial", "first", "none"])
    varied: list[Name] = [
        {"family": name.get("family") or name.get("literal", ""), "given": _given(name, style)} for name in names
    ]
    draw, one = rng.random(), rng.choice(varied[:4])
    if draw < 0.15:
        return varied[: rng.choice([1, 1, 3])]
    if draw < 0.2:
        rng.shuffle(varied)
    elif draw < 0.28:
        one["family"], one["given"] = one["given"], one["family"]
    elif draw < 0.5:
        one["family"] = mistype(one["family"], rng)
    return varied


def _given(name: Name, style: str) -> str:
    parts: list[str] = re.findall(r"\w+", name.get("given", ""))
    initials = [part[0] + "." for part in parts]
    forms = {"full": [name.get("given", "")], "initials": initials, "initial": initials[:1], "first": parts[:1]}
    return " ".join(forms.get(style, []))


def same_venue(venue: str, rng: Random) -> str:
    """Without its place and date or its "Proceedings of", abbreviated, or as an acronym."""
    acronyms = _ACRONYM.findall(venue)
    if acronyms and rng.random() < 0.25:
        return rng.choice(["{}", "Proc. {}", "Proceedings of {}"]).format(acronyms[-1])
    if rng.random() < 0.75:
        venue = re.split(r", |: | \(", venue)[0]
    if rng.random() < 0.5:
        venue = _PROCEEDINGS.sub(rng.choice(["", "Proc. ", "Proc. of the "]), venue)
    if rng.random() < 0.3:
        venue = re.sub(r"\b(?:\d+(?:st|nd|rd|th)|\d{4}|Annual|IEEE|ACM|The) ", "", venue)
    content = [word for word in venue.split() if word.lower() not in _SMALL_WORDS]
    draw = rng.random()
    if draw < 0.1 and 2 < len(content) < 7:
        return "".join(word[0] for word in content)
    if draw < 0.55:
        return " ".join(word[: rng.randint(3, 6)] + "." if len(word) > 7 else word for word in content)
    return mistype(venue, rng) if draw < 0.7 else venue
