"""How often a line-end hyphen is rightly kept or dropped, on held-out titles: `python -m benchmarks.hyphens CORPUS`."""

import re
import sys
from itertools import pairwise
from pathlib import Path

from citedb.records.hyphens import keeps_hyphen
from training.hyphens import WORD, learn, titles

_SYLLABLE = re.compile(r"(?<=..)(?=[^aeiouy][aeiouy].)")


def main(corpus: Path) -> None:
    texts = titles(corpus)
    known = learn(text for place, text in enumerate(texts) if place % 50)
    words = WORD.findall(" ".join(texts[::50]))
    kept = [keeps_hyphen(*pair, known) for word in words for pair in pairwise(word.split("-"))]
    breaks = [(word, found.start()) for word in words if "-" not in word for found in _SYLLABLE.finditer(word)]
    dropped = [not keeps_hyphen(word[:place], word[place:], known) for word, place in breaks]
    print(f"compounds that keep their hyphen  {100 * sum(kept) / len(kept):.1f}% of {len(kept):,}")
    print(f"broken words that lose theirs     {100 * sum(dropped) / len(dropped):.1f}% of {len(dropped):,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
