"""The title, the abstract and the keywords, from the lines that have those roles."""

import re

import numpy as np

from citedb.extract.front.roles import Front, Role
from citedb.extract.lines import RAISED, TOP
from citedb.extract.spans.cues import Cue, cue_of
from citedb.records.repair import repair
from citedb.records.text import words

_GENRE = re.compile(
    r"(?:(?:original|research|review|regular|short|brief|case|full|mini|invited|technical|open)[- ]){0,2}"
    r"(?:article|paper|research|review|communication|report|letter|access|note)s?|chapter \w{1,5}",
    re.IGNORECASE,
)
_ABSTRACT = (
    r"(?:extended |executive |structured )?(?:a ?b ?s ?t ?r ?a ?[ck] ?t[os]?|s ?u ?m ?m ?a ?r ?y|zusammenfassung"
    r"|kurzfassung|r[eé]sum[eéo]n?|riassunto|sommario|samenvatting|streszczenie|аннотация)"
)
_SIDE_NOTE, _END_OF_A_HEADING = r"(?:[^\t]{0,30}\t)?", r"(?:\s*$|\s*[-.:|–—]+\s*|\s+(?=[^a-z]))"
_ABSTRACT_HEADING = re.compile(rf"{_SIDE_NOTE}\W{{0,3}}(?i:{_ABSTRACT}){_END_OF_A_HEADING}")
_KEYWORDS = (
    r"(?i:k ?e ?y[- ]*w ?o ?r ?d ?s?(?: and phrases)?|index terms|schl\w+w[oö]rte\w?|stichw[oö]rte\w?|mots[- ]cl[eé]f?s"
    r"|palabras claves?|palavras[- ]chave|parole chiave|ключевые слова)"
)
_KEYWORDS_HEADING = re.compile(rf"{_KEYWORDS}[\s.:|–—-]*")
_COPYRIGHT = r"(?:Copyright )?[©Ⓒ] ?(?:\d{4}|The|by)"
_AFTER_THE_ABSTRACT = re.compile(rf"(?<=[.)] )(?:{_KEYWORDS} ?[:.–—]|{_COPYRIGHT}).*")
_CODES = re.compile(r"\b(?:JEL|PACS|MSC|AMS|\d{4} Math|Mathematics Subject|Abbreviations|Categories and|General Terms)")
_ENDS_OPEN = re.compile(r"(?i)\b(?:of|and|the|in|for|with|on|to|from|und|der|de)$|[-:]$")
_LONGEST_TITLE, _LONGEST_BARE_ABSTRACT = 8, 30


def title_rows(front: Front) -> list[int]:
    """The likeliest line, with the title lines that stand next to it on the page."""
    chances, lines = front.chances[:, Role.TITLE], front.lines
    labelled = front.rows(Role.TITLE)
    sure = [row for row in labelled if chances[row] > 0.9]
    rows = [sure[0] if sure else int(np.argmax(chances + (front.roles == Role.TITLE)))]
    for others in [row for row in labelled if row > rows[0]], [row for row in labelled if row < rows[0]][::-1]:
        last = rows[0]
        for row in others:
            drop = abs(lines.box[row, TOP] - lines.box[last, TOP]) / lines.size[last]
            is_alike = abs(lines.size[row] - lines.size[last]) < 0.3
            if lines.page[row] == lines.page[last] and (abs(row - last) == 1 or (is_alike and drop < 2.5)):
                rows.append(last := row)
    rows = _without_masthead(front, sorted(rows))[:_LONGEST_TITLE]
    while rows[0] and len(rows) < _LONGEST_TITLE and _runs_on(front, rows[0] - 1):
        rows.insert(0, rows[0] - 1)
    rows = [row for row in range(max(rows[0] - 2, 0), rows[0]) if _is_main_title(front, row, rows[0])][-1:] + rows
    while len(rows) < _LONGEST_TITLE and _runs_on(front, rows[-1]):
        rows.append(rows[-1] + 1)
    if len(rows) > 1 and lines.line(rows[-1]).lower() == "by":
        rows.pop()
    return rows[1:] if len(rows) > 1 and _GENRE.fullmatch(lines.line(rows[0])) else rows


def _without_masthead(front: Front, rows: list[int]) -> list[int]:
    """A title's type never grows: what stands above a larger line, in other type, is something else."""
    size = front.lines.size
    grows = [place for place in range(1, len(rows)) if size[rows[place]] > 1.3 * size[rows[place - 1]]]
    first = rows[grows[0]] if grows else rows[0]
    return [row for row in rows if row >= first or front.lines.same_size(row, first)]


def _is_main_title(front: Front, row: int, subtitle: int) -> bool:
    """A short title above a long subtitle reads like a masthead, but stands close to the subtitle and in line."""
    lines, text = front.lines, front.lines.line(row)
    left, top, right, _ = (lines.box[subtitle] - lines.box[row]) / lines.size[row]
    is_placed = 0 < top < 1.6 and min(abs(left), abs(left + right)) < 0.5
    is_worded = len(words(text)) > 1 and not any(word.isdigit() or cue_of(word) == Cue.VENUE for word in words(text))
    return bool(is_placed and is_worded and 1.1 < lines.size[row] / lines.size[subtitle] < 1.6)


def _runs_on(front: Front, row: int) -> bool:
    """Whether the next line is set as this one is and seems to go on with it, whatever their roles."""
    lines, after = front.lines, row + 1
    if after == len(lines) or (lines.font[after], lines.page[after]) != (lines.font[row], lines.page[row]):
        return False
    drop = (lines.box[after, TOP] - lines.box[row, TOP]) / lines.size[row]
    stands_out = lines.size[row] > 1.25 * np.median(lines.size) and front.roles[after] != Role.AUTHOR
    is_alike = lines.same_size(after, row) and 0 < drop < 2.2
    return bool(is_alike and (_ENDS_OPEN.search(lines.line(row)) or (stands_out and drop < 1.5)))


def title_of(front: Front, rows: list[int]) -> str:
    lines = front.lines
    texts = [lines.line(row) for row in rows]
    start = lines.starts[rows[-1]]
    plain = np.flatnonzero(lines.style[start : start + len(texts[-1])] & RAISED == 0)
    if len(plain) and not re.search(r"\b\w{1,2}$", texts[-1][: plain[-1] + 1]):
        texts[-1] = texts[-1][: plain[-1] + 1]
    for place in range(1, len(rows)):
        is_subtitle = lines.size[rows[place]] < 0.9 * lines.size[rows[place - 1]] and texts[place][0].isupper()
        if is_subtitle and texts[place - 1][-1].isalnum() and not texts[place].isupper():
            texts[place - 1] += ":"
    return _joined(texts).rstrip(" *∗⋆†‡§¶☆✩⁎")


def abstract_of(front: Front) -> str:
    """The first one, where a paper has it in several languages. A note or a page break may interrupt it."""
    lines, texts, last = front.lines, list[str](), 0
    for row in front.rows(Role.ABSTRACT) or _before_the_introduction(front):
        text = lines.line(row)
        heading = _ABSTRACT_HEADING.match(text)
        if heading and sum(map(len, texts)) < 150:
            texts = []
        elif texts and (heading or (row > last + 1 and not _resumes(front, last, row))):
            break
        if text := text[heading.end() if heading else 0 :]:
            texts.append(text)
        last = row
    return _AFTER_THE_ABSTRACT.sub("", _joined(texts)).strip()


def _before_the_introduction(front: Front) -> list[int]:
    """With no heading and in the body's type, an abstract shows only by the introduction's heading after it."""
    body = front.rows(Role.BODY)[:_LONGEST_BARE_ABSTRACT]
    for place, row in enumerate(body):
        found = words(front.lines.line(row))
        if 0 < len(found) < 3 and cue_of(found[-1]) == Cue.INTRODUCTION:
            return body[:place] if place > 2 and body[place - 1] - body[0] == place - 1 else []
    return []


def _resumes(front: Front, last: int, row: int) -> bool:
    lines = front.lines
    is_alike = lines.same_size(row, last)
    has_ended = lines.line(last).endswith(".")
    opens_a_part = cue_of(re.split(r"\W", lines.line(row), maxsplit=1)[0]) == Cue.SECTION
    return bool(is_alike and (not has_ended or opens_a_part or not (front.roles[last:row] >= Role.KEYWORDS).any()))


def keywords_of(front: Front) -> str:
    """Separated by commas, as CSL has them."""
    rows = front.rows(Role.KEYWORDS)
    first = next((place for place, row in enumerate(rows) if _KEYWORDS_HEADING.match(front.lines.line(row))), None)
    if first is None:
        return ""
    run = [row for place, row in enumerate(rows[first:]) if row == rows[first] + place]
    text = _KEYWORDS_HEADING.sub("", "\n".join(map(front.lines.line, run)), 1)
    text = _CODES.split(_KEYWORDS_HEADING.split(text)[0])[0]
    is_listed = len(run) > 2 and text.count(",") < len(run) - 2
    separators = ("[·•|;\uf000-\uf0ff]", *(["\n"] * is_listed), ",", " [–—-] ")
    separator = next((marks for marks in separators if re.search(marks, text)), "[\n\t]")
    keywords = (_joined([keyword]).strip(" .") for keyword in re.split(separator, text))
    return ", ".join(filter(None, keywords))


def _joined(texts: list[str]) -> str:
    return repair(" ".join(" ".join(texts).split()))
