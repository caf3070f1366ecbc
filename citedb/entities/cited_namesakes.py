"""Namesakes whom citations tie: one cites the other, or one list cites both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from citedb.entities.bylines import Author

_SELF_CITATION, _CO_CITATION = 1.0, 0.6
_MOST_AUTHORS = 30
_NEIGHBOURS = 3


class Tie(NamedTuple):
    block: int
    one: int
    """A person's id, or minus a new author's place."""
    other: int
    strength: float


def namesakes_cited(
    edges: Sequence[tuple[int, int]],
    stored: Iterable[tuple[int, int, int]],
    authors: Sequence[Author],
    blocks: Sequence[int],
) -> Iterator[Tie]:
    """`stored` are the paper, block and person of the authorships at the ends of the edges."""
    by_paper: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for paper, block, person in sorted(stored):
        by_paper[paper][block] = person
    concerned = {paper for edge in edges for paper in edge}
    for place, author in enumerate(authors if edges else ()):
        if author.paper_id in concerned:
            by_paper[author.paper_id][blocks[place]] = -place
    lists: defaultdict[int, list[int]] = defaultdict(list)
    for source, target in sorted(edges):
        lists[source].append(target)
        for block in by_paper[source].keys() & by_paper[target].keys():
            if by_paper[source][block] != by_paper[target][block]:
                yield Tie(block, by_paper[source][block], by_paper[target][block], _SELF_CITATION)
    together: dict[tuple[int, int, int], None] = {}
    for targets in lists.values():
        cited: dict[int, list[int]] = {}
        for target in targets:
            for block, person in islice(by_paper[target].items(), _MOST_AUTHORS):
                if (earlier := cited.get(block)) is None:
                    cited[block] = [person]
                elif person not in earlier[-_NEIGHBOURS:]:
                    together.update(((block, other, person), None) for other in earlier[-_NEIGHBOURS:])
                    earlier.append(person)
    yield from (Tie(*pair, _CO_CITATION) for pair in together)
