"""A database seldom lists one paper under two numbers, and hardly ever with two titles."""

from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from citedb.coref.features import NAMES, Features
from citedb.coref.model import PairModel
from citedb.coref.profiles import Profiles
from citedb.crf.arrays import Indexes
from citedb.records import Record

_NO_ACCESSION = ("trial:", "mag:")
_EACH_TITLE_HAS_OTHER_WORDS = NAMES.index("title.lost_words-")


def accession_of(record: Record) -> int:
    """A hash of the database in the high bits, and one of its number for the record in the low. 0 for none."""
    numbers = [each for each in record.get("other-ids", ()) if not each.startswith(_NO_ACCESSION)]
    number = numbers[0] if numbers else f"pmid:{record['PMID']}" if "PMID" in record else None
    return 0 if number is None else (crc32(number.rpartition(":")[0].encode()) >> 1) << 32 | crc32(number.encode())


def are_listed_apart(
    accessions: Indexes, model: PairModel, profiles: Profiles, first: Indexes, second: Indexes
) -> NDArray[np.bool_]:
    a, b = accessions[first], accessions[second]
    apart: NDArray[np.bool_] = (a >> 32 == b >> 32) & (a != b)
    if apart.any():
        apart[apart] = model.judge(_have_other_titles, True, profiles, first[apart], second[apart])
    return apart


def _have_other_titles(features: Features) -> NDArray[np.bool_]:
    return features[:, _EACH_TITLE_HAS_OTHER_WORDS] > 0
