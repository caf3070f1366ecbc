"""The stored people whom better evidence on their own papers shows to be more than one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from citedb.entities.bylines import Author
from citedb.entities.person_names import Agreement, agreement
from citedb.entities.stored import Stored


def in_doubt(
    old: Sequence[Stored], authors: Sequence[Author], people: Sequence[int], heirs: Mapping[int, int]
) -> set[int]:
    """`people` are those that the authors have been given, and `heirs` those that stored people have become."""
    returning = defaultdict(list)
    for author, person in zip(authors, people, strict=True):
        if author.was:
            returning[author.was].append((author, person))
    doubted = set()
    for stored in old:
        if (own := returning.get(stored.id)) and not stored.is_provisional:
            given = {person for _, person in own} | {heirs.get(stored.id, stored.id)}
            if len(given) > 1 or _disagree(stored, [author for author, _ in own]):
                doubted |= given
    return doubted


def _disagree(stored: Stored, authors: Sequence[Author]) -> bool:
    held = {*stored.description.identifiers}.union(*(author.identifiers for author in authors))
    names = combinations({author.name.given for author in authors}, 2)
    orcids = sum(identifier.startswith("orcid:") for identifier in held)
    return orcids > 1 or any(agreement(*pair)[0] == Agreement.CONFLICT for pair in names)
