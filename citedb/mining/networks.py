"""Reports on the shape of the citation and coauthor graphs."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array, triu
from sqlalchemy import Connection, select

from citedb.errors import UsageError
from citedb.mining import graphs
from citedb.mining.question import Answer, NetworkChart, Question, names_of, with_names
from citedb.store.bulk import among
from citedb.store.read.browsing_lists import entity_names
from citedb.store.schema.entities import authorships
from citedb.store.schema.views import papers

GROUPED_PEOPLE = 3000
"""Coauthor groups are found among this many people, those with the most papers."""
_LARGEST_TEAM = 50
_MEMBERS_NAMED = 6


def _chosen_ids(connection: Connection, question: Question) -> graphs.Ids:
    ids: graphs.Ids = graphs.columns_of(connection, select(papers.c.id).where(question.chosen()))[0]
    return ids


def _best(scores: graphs.Values, places: graphs.Ids, limit: int) -> list[int]:
    best: list[int] = places[np.lexsort((places, -scores[places]))[:limit]].tolist()
    return best


def pagerank(connection: Connection, question: Question) -> Answer:
    graph, everyone = graphs.load_graph(connection, question.without_self), _chosen_ids(connection, Question())
    rank = graphs.pagerank(graph, everyone)
    chosen = _chosen_ids(connection, question) if question.is_narrowed else everyone
    best = _best(rank, graph.places(chosen), question.limit)
    cited, expected = graph.edges.sign().sum(axis=0), graph.edges.sum(axis=0)
    rows = [(int(graph.ids[i]), float(rank[i]), int(cited[i]), round(float(expected[i]), 1)) for i in best]
    return with_names(connection, ("id", "pagerank", "citations", "expected"), rows)


def _pairs(find: Callable[..., graphs.Pairs], unit: str, connection: Connection, question: Question) -> Answer:
    ids = _chosen_ids(connection, question) if question.is_narrowed else None
    found = find(graphs.load_graph(connection, question.without_self), ids, question.limit)
    pairs = list(zip(*(values.tolist() for values in found), strict=True))
    names = names_of(connection, (paper for pair in pairs for paper in pair[:2]))
    rows = [(a, b, n, round(x, 1), *(f"{names[i].short}: {names[i].title}" for i in (a, b))) for a, b, n, x in pairs]
    chart = NetworkChart({paper: name.short for paper, name in names.items()}, [pair[:3] for pair in pairs])
    return Answer(("first_id", "second_id", unit, "expected", "first", "second"), list(rows), chart)


cocitation = partial(_pairs, graphs.cocitation, "together")
coupling = partial(_pairs, graphs.coupling, "shared")


def suggestions(connection: Connection, question: Question) -> Answer:
    if question.paper_id is None:
        raise UsageError("this report is about one paper", "name it with --paper")
    graph, own = graphs.load_graph(connection), question.paper_id
    row = graph.places(np.array([own]))
    others, references = graph.edges[np.arange(graph.edges.shape[0]) != row], graph.edges[row].indices
    scores = graphs.likely_references(others, references)
    # Neither a later paper nor another version of one that is cited already is missing.
    year = connection.scalar(select(papers.c.year).where(papers.c.id == own))
    works = select(papers.c.work_id).where(among(papers.c.id, [own, *graph.ids[references].tolist()]))
    citable = papers.c.work_id.not_in(works) & (papers.c.year.is_(None) | (papers.c.year <= (year or 9999)))
    query = select(papers.c.id).where(among(papers.c.id, graph.ids[scores != 0].tolist()), citable, question.chosen())
    best = _best(scores, graph.places(graphs.columns_of(connection, query)[0]), question.limit)
    return with_names(connection, ("id", "score"), [(int(graph.ids[i]), round(float(scores[i]), 3)) for i in best])


def coauthor_graph(connection: Connection, question: Question) -> tuple[graphs.Ids, csr_array]:
    """The busiest people, and which papers each wrote. A huge team says nothing of who works with whom."""
    query = select(authorships.c.person_id, authorships.c.paper_id).where(question.covers(authorships.c.paper_id))
    (person_ids, person), (_, paper) = (np.unique(c, return_inverse=True) for c in graphs.columns_of(connection, query))
    team = np.bincount(paper)[paper]
    person, paper = (values[(team > 1) & (team <= _LARGEST_TEAM)] for values in (person, paper))
    shape = person.max(initial=0) + 1, paper.max(initial=0) + 1
    wrote = csr_array((np.ones(len(person), np.int32), (person, paper)), shape=shape).sign()
    written = np.diff(wrote.indptr)
    ids = np.argsort(-written, kind="stable")[: min(GROUPED_PEOPLE, np.count_nonzero(written))]
    return person_ids[ids], wrote[ids]


def coauthor_groups(connection: Connection, question: Question) -> Answer:
    """Louvain communities, with an edge weighing as many papers as its two people wrote together."""
    import networkx

    ids, wrote = coauthor_graph(connection, question)
    joint = triu(wrote @ wrote.T, k=1, format="coo")
    network = networkx.Graph()
    network.add_weighted_edges_from(zip(joint.row.tolist(), joint.col.tolist(), joint.data.tolist(), strict=True))
    found = map(sorted, networkx.community.louvain_communities(network, seed=0) if joint.nnz else ())
    groups = sorted(((len(set(wrote[group].indices)), group) for group in found), key=lambda g: (-g[0], g[1]))
    groups = groups[: question.limit]
    number_of = {place: number for number, (_, group) in enumerate(groups, 1) for place in group[:_MEMBERS_NAMED]}
    name_of = entity_names(connection, "person", ids[list(number_of)].tolist())
    labels = {place: name_of.get(ids[place], "") for place in number_of}
    rows = [
        (number, len(group), written, "; ".join(labels[place] for place in group[:_MEMBERS_NAMED]))
        for number, (written, group) in enumerate(groups, 1)
    ]
    chart = NetworkChart(labels, list(network.subgraph(labels).edges(data="weight")), number_of)
    return Answer(("group", "people", "papers", "busiest"), list(rows), chart)
