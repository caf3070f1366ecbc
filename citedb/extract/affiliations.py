"""The parts of affiliation strings."""

from collections.abc import Sequence

from citedb.extract.spans.tagging import find_spans, shipped_tagger
from citedb.records import Span

_LONGEST = 2000


def tag_affiliations(texts: Sequence[str]) -> list[list[Span]]:
    """Labels: marker, institution, department, laboratory, street, postbox, postcode, city, region and country."""
    return find_spans(shipped_tagger("affiliations"), [text[:_LONGEST].replace("\n", " ") for text in texts])
