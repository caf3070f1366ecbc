"""How often each library, and citedb, reads a bibliography's bytes rightly, refuses them, or garbles them.

python -m benchmarks.encodings CORPUS
"""

import gzip
import random
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from citedb.errors import InputError
from citedb.records import Fields
from citedb.records.encoding import decode
from citedb.records.signatures import NOT_TEXT
from training.reference_corpus import rows

_HAN = "[一-鿿]{2}"
_TYPICAL = {
    **dict.fromkeys(("utf-8", "utf-8-sig", "utf-16", "cp1252", "mac_roman"), "[^\0-\x7f]"),
    "cp1250": "[ąćčďęěłľńňőřśşťţůűźżăČŁŘŚŻ]",
    "cp1254": "[ğışİŞ]",
    "cp1251": "[а-я]{4}",
    "gbk": _HAN,
    "cp932": _HAN,
}
"""What an entry must hold to be typical of an encoding."""
_SHAPES = [(1, 0, 60), (10, 0, 40), (3, 100, 60), (300, 700, 4), (3, 3000, 2)]
"""Typical entries, ASCII entries, and how many such files. In the largest, the typical entries come last."""
_LAYOUTS = [
    "{authors} ({year}). {title}. {venue}.\n",
    "TY  - JOUR\nAU  - {authors}\nTI  - {title}\nJO  - {venue}\nPY  - {year}\nER  - \n\n",
    "@article{{key,\n  author = {{{authors}}},\n  title = {{{title}}},\n  journal = {{{venue}}}, year = {year}\n}}\n",
    '"{title}","{authors}","{venue}",{year}\n',
]
_LIBRARIES = "charset_normalizer", "chardet", "chardetng_py", "cchardet"


def _fields(record: Fields) -> dict[str, str]:
    names = (f"{name.get('family', '')}, {name.get('given', '')}" for name in record.get("author", ()))
    title, venue = record["title"], record.get("container-title", "")
    return {
        "authors": "; ".join(names),
        "title": title,
        "venue": venue,
        "year": str(record["issued"]["date-parts"][0][0]),
    }


def bibliographies(corpus: Path, seed: int) -> Iterator[tuple[str, str]]:
    """The encoding and the text of each."""
    chance = random.Random(seed)
    entries = [_fields(record) for path in sorted((corpus / "records").glob("*.jsonl.gz")) for record in rows(path)]
    texts = [(" ".join(entry.values()), entry) for entry in entries]
    plain = [entry for text, entry in texts if text.isascii()]
    for encoding, typical in _TYPICAL.items():
        fitting = [
            entry
            for text, entry in texts
            if re.search(typical, text) and text.encode(encoding, "replace").decode(encoding) == text
        ]
        for count, filling, files in _SHAPES:
            for _ in range(files):
                chosen = chance.choices(plain, k=filling) + chance.choices(fitting, k=count)
                if filling < 1000:
                    chance.shuffle(chosen)
                yield encoding, "".join(map(chance.choice(_LAYOUTS).format_map, chosen))


def exports(corpus: Path) -> Iterator[tuple[str, str]]:
    """Each real export in each encoding, without the characters that this lacks."""
    for path in sorted((corpus / "exports").glob("*.gz")):
        if not (data := gzip.decompress(path.read_bytes())).startswith(NOT_TEXT):
            text = decode(data)
            yield from ((encoding, text.encode(encoding, "ignore").decode(encoding)) for encoding in _TYPICAL)


def _by_library(name: str) -> Callable[[bytes], str]:
    detect = import_module(name).detect

    def read(data: bytes) -> str:
        found = detect(data, allow_utf8=True) if name == "chardetng_py" else detect(data)["encoding"]
        return data.decode(found or "none").removeprefix("\ufeff")

    return read


def _compare(texts: Iterator[tuple[str, str]]) -> None:
    files = [(encoding, text.encode(encoding), text) for encoding, text in texts]
    readers = {name: _by_library(name) for name in _LIBRARIES if find_spec(name)} | {"citedb": decode}
    print(f"right/refused/wrong, of {len(files) // len(_TYPICAL)} files in each encoding")
    print(f"{'':20}", *(f"{encoding:>10}" for encoding in _TYPICAL), "CPU seconds")
    for name, read in readers.items():
        counts, start = Counter[tuple[str, str]](), time.process_time()
        for encoding, data, text in files:
            try:
                counts[encoding, "right" if read(data) == text else "wrong"] += 1
            except (InputError, LookupError, UnicodeError):
                counts[encoding, "refused"] += 1
        cells = ("/".join(str(counts[each, end]) for end in ("right", "refused", "wrong")) for each in _TYPICAL)
        print(f"{name:20}", *(f"{cell:>10}" for cell in cells), f"{time.process_time() - start:.1f}", flush=True)


if __name__ == "__main__":
    _compare(bibliographies(Path(sys.argv[1]), seed=0))
    _compare(exports(Path(sys.argv[1])))
