"""Finds the sheet that an archive or a repository puts in front of a paper."""

import re

import numpy as np

from citedb.extract.lines import Indices, Lines

_LONGEST = 4500
_MIN_PHRASES = 3
_PHRASES = re.compile(
    r"""terms\ (?:of\ use|and\ conditions)|conditions\ of\ use|nutzungsbedingungen|conditions\ d.utilisation
    |(?:recommended|suggested)\ citation|zitierung|to\ cite\ this|citation\ for\ (?:the\ )?published|citer\ ce
    |stable\ url|permanent\ link|permalink|to\ link\ to\ this|hdl\.handle|nbn-resolving|downloaded|download\ date
    |repository|open\ access\ archive|archive\ ouverte|digital\ archive|your\ use\ of|brought\ to\ you
    |follow\ this\ and|accepted\ for\ inclusion|postprint|post-print|version\ of\ record|take\ down|general\ rights
    |please\ scroll|see\ discussions|author\ profiles|see\ profile|uploaded\ by|deposit|private\ study
    |document\ version|not-for-profit\ service|submit\ your\ article|view\ related""",
    re.VERBOSE,
)
_PAPER_BEGINS = re.compile(r"\n[\dI]?\.?\s*(?:introduction|background|einleitung)\n")


def cover_lines(lines: Lines) -> Indices:
    """The first page's lines, if more pages follow and it speaks of the archive and its terms."""
    end = int(lines.page.searchsorted(1))
    text = lines.text[: min(lines.starts[end], _LONGEST + 1)].lower()
    is_cover = (
        end < len(lines)
        and len(text) <= _LONGEST
        and len(set(_PHRASES.findall(text))) >= _MIN_PHRASES
        and not _PAPER_BEGINS.search(text)
    )
    return np.arange(end if is_cover else 0)
