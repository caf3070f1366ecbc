"""What the papers are about, and what each person knows."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import orjson
from scipy.sparse import csr_array
from sqlalchemy import Connection, select

from citedb.mining.author_topics import Shares, TopicModel, fit_topics
from citedb.mining.graphs import Ids, columns_of
from citedb.mining.question import Answer, Question
from citedb.records.text import words
from citedb.store.bulk import among
from citedb.store.read.browsing_lists import entity_names
from citedb.store.schema.entities import authorships
from citedb.store.schema.views import papers

MODELLED_PAPERS = 50_000
"""The model is fitted on this many papers, the most cited."""

_ABSTRACT_WORDS = 100
_WORDS_NAMED = 8
_STOP_WORDS = frozenset(
    """about after against all also among and any are based been between both but can does during each for from has
    have here how however into its may more most new non not one only other our over paper present results show shown
    some study such than that the their then there these they this those through toward towards two under use used
    using very via was were what when where which while who why will with within without aus das dem den der des die
    ein eine einer fur ist mit uber und von zum zur dans les par pour sur une con del della las los para por una
    """.split()  # noqa: SIM905
)


class Fitted(NamedTuple):
    model: TopicModel
    vocabulary: list[str]
    people: Ids
    """The id of each author of the model; 0 stands for the unknown authors."""
    papers_of_author: Shares
    """(authors, topics): how many of each one's papers are on each topic."""
    size: Shares

    def label(self, topic: int, count: int) -> str:
        """Words that are both common in the topic and particular to it."""
        of_topic = self.model.words_of_topic
        relevance = of_topic[:, topic] / np.sqrt(of_topic @ self.size)
        return ", ".join(self.vocabulary[word] for word in np.argsort(-relevance, kind="stable")[:count])


def fit(connection: Connection, question: Question, also: Question | None = None) -> Fitted | None:
    texts: dict[int, list[str]] = {}
    for asked in filter(None, (question, also)):
        query = select(papers.c.id, papers.c.title, papers.c.record).where(asked.chosen(), papers.c.title.is_not(None))
        most_cited = query.order_by(papers.c.n_citations.desc(), papers.c.id.desc()).limit(MODELLED_PAPERS)
        texts |= {paper: _topic_words(title, record) for paper, title, record in connection.execute(most_cited)}
    spread = Counter(word for text in texts.values() for word in set(text))
    number_of = {word: i for i, word in enumerate(sorted(word for word in spread if spread[word] > 1))}
    ids = np.array(sorted(texts), np.int64)
    entries = [(row, number_of[w]) for row, paper in enumerate(ids.tolist()) for w in texts[paper] if w in number_of]
    if not entries:
        return None
    counts = csr_array(
        (np.ones(len(entries), np.float32), tuple(np.array(entries).T)), shape=(len(ids), len(number_of))
    )

    written = select(authorships.c.paper_id, authorships.c.person_id).where(among(authorships.c.paper_id, texts))
    paper, person = columns_of(connection, written)
    unsigned = np.setdiff1d(ids, paper)
    rows = np.searchsorted(ids, np.r_[paper, unsigned])
    persons, columns = np.unique(np.r_[person, np.zeros_like(unsigned)], return_inverse=True)
    authors = csr_array(((1 / np.bincount(rows)[rows]).astype(np.float32), (rows, columns)))

    model = fit_topics(counts, authors, min(question.topics, len(ids)))
    size = (authors @ model.topics_of_author).mean(axis=0)
    order = np.argsort(-size, kind="stable")
    model = TopicModel(*(shares[:, order] for shares in model))
    return Fitted(model, list(number_of), persons, model.topics_of_author * np.bincount(columns)[:, None], size[order])


def _topic_words(title: str, record: str) -> list[str]:
    abstract = words(orjson.loads(record).get("abstract", ""))[:_ABSTRACT_WORDS] if '"abstract"' in record else ()
    return [word for word in (*words(title), *abstract) if len(word) > 2 and word.isalpha() and word not in _STOP_WORDS]


def topics(connection: Connection, question: Question) -> Answer:
    answer = Answer(("topic", "share", "words", "people"))
    if fitted := fit(connection, question):
        leaders = fitted.people[np.argsort(-fitted.papers_of_author, axis=0, kind="stable")[:4]].T
        names = entity_names(connection, "person", leaders.ravel().tolist())
        for topic, ids in enumerate(leaders.tolist()[: question.limit]):
            leading = "; ".join([names[person] for person in ids if person in names][:3])
            answer.rows.append(
                (topic + 1, round(float(fitted.size[topic]), 3), fitted.label(topic, _WORDS_NAMED), leading)
            )
    return answer


def expertise(connection: Connection, question: Question) -> Answer:
    """The main topics of one person, or of those with the most papers. The topics are the whole collection's."""
    answer = Answer(("id", "name", "papers", "topic", "share", "words"))
    collection = Question(question.first_year, question.last_year, question.venue_id, topics=question.topics)
    if not (fitted := fit(connection, collection, question if question.person_id else None)):
        return answer
    written = fitted.papers_of_author.sum(axis=1).round()
    candidates = np.flatnonzero(fitted.people == question.person_id if question.person_id else fitted.people > 0)
    chosen = candidates[np.argsort(-written[candidates], kind="stable")[: question.limit]]
    names = entity_names(connection, "person", fitted.people[chosen].tolist())
    for author, person in zip(chosen.tolist(), fitted.people[chosen].tolist(), strict=True):
        shares = fitted.model.topics_of_author[author]
        for place, topic in enumerate(np.argsort(-shares, kind="stable").tolist()):
            if place == 0 or shares[topic] >= (0.05 if question.person_id else 0.25):
                share = round(float(shares[topic]), 2)
                answer.rows.append(
                    (person, names.get(person), int(written[author]), topic + 1, share, fitted.label(topic, 5))
                )
    return answer
