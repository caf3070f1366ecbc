"""The tables of papers and citations.

JSON is stored as text, so that it reads the same on both databases. Links between tables are not declared as foreign
keys, which PostgreSQL would check row by row during bulk loads; `citedb check` verifies them instead. Text of unbounded
length gets a hash index on PostgreSQL, whose B-trees refuse long values.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    text,
)

metadata = MetaData()

Id = BigInteger().with_variant(Integer, "sqlite")
"""Only a primary key declared INTEGER is SQLite's own row id."""

DECIDED_IDS = 1_000_000_000
"""What a decision makes gets an id from here up, so that it never shifts the ids that nights hand out."""


def id_column() -> Column[int]:
    """The one writer hands out ids itself, so they do not depend on what was rolled back."""
    return Column("id", Id, primary_key=True, autoincrement=False)


def _partial_index(name: str, column: str, condition: str) -> Index:
    return Index(name, column, sqlite_where=text(condition), postgresql_where=text(condition))


facts = Table("facts", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False))
"""What the database knows of itself, such as where its copies of files are."""

runs = Table(
    "runs",
    metadata,
    id_column(),
    Column("command", Text, nullable=False),
    Column("started_at", Text, nullable=False),
    Column("finished_at", Text),
    Column("status", Text, nullable=False),
    Column("report", Text),
)

documents = Table(
    "documents",
    metadata,
    id_column(),
    Column("uri", Text, nullable=False),
    Column("sha256", Text),
    Column("status", Text, nullable=False),
    Column("reason", Text),
    Column("paper_id", Id),
    Column("format", Text),
    Column("superseded_by", Id),
    Column("removed", Boolean, nullable=False),
    Column("forced", Boolean, nullable=False),
    Column("extractor", Text),
    Column("resolver", Text),
    Column("source_id", Id),
    Column("continues", Boolean),
    Column("limits", Text),
    Column("encoding", Text),
    Index("documents_by_source", "source_id"),
    Index("documents_by_sha256", "sha256"),
    Index("documents_by_uri", "uri", postgresql_using="hash"),
    Index("documents_by_paper", "paper_id"),
    Index("documents_by_successor", "superseded_by"),
)

"""`continues`: it has an entry of the version before it. `limits` names the limits under which it could not be read,
once a run has reported that and the cause was no passing one."""

sources = Table(
    "sources", metadata, id_column(), Column("uri", Text), Index("sources_by_uri", "uri", postgresql_using="hash")
)
"""A bibliography or reference list through all its versions, and where it is now."""

source_marks = Table(
    "source_marks",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("source_id", Id, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)
"""The hashes of a few entries of each source, by which it is found after it was both renamed and edited."""

holdings = Table(
    "holdings",
    metadata,
    Column("source_id", Id, primary_key=True, autoincrement=False),
    Column("mention_id", Id, primary_key=True, autoincrement=False),
    Column("document_id", Id, nullable=False),
    Column("identity", BigInteger, nullable=False),
    Column("is_accession", Boolean, nullable=False),
    Column("digest", BigInteger, nullable=False),
    Index("holdings_by_identity", "identity"),
    Index("holdings_by_mention", "mention_id"),
    sqlite_with_rowid=False,
)
"""The entries that a source has brought, each with the latest version that had it. Several sources can hold one."""

originals = Table(
    "originals",
    metadata,
    Column("mention_id", Id, primary_key=True, autoincrement=False),
    Column("source_id", Id, primary_key=True, autoincrement=False),
    Column("format", Text, nullable=False),
    Column("fields", LargeBinary, nullable=False),
)
"""All the fields of a holding as its file has them: pairs of tag and value, in JSON, deflated."""

problems = Table(
    "problems",
    metadata,
    Column("document_id", Id, nullable=False),
    Column("line", BigInteger, nullable=False),
    Column("cause", Text, nullable=False),
    Index("problems_by_document", "document_id"),
)

locations = Table(
    "locations",
    metadata,
    Column("uri", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("stamp", Text),
    Column("archive", Text),
    Index("locations_by_archive", "archive", postgresql_using="hash"),
    Index("locations_by_uri", "uri", postgresql_using="hash"),
)

lists = Table(
    "lists",
    metadata,
    id_column(),
    Column("document_id", Id, nullable=False),
    Column("name", Text, nullable=False),
    Index("lists_by_document", "document_id"),
)

all_mentions = Table(
    "all_mentions",
    metadata,
    id_column(),
    Column("document_id", Id, nullable=False),
    Column("citing_mention_id", Id),
    Column("list_id", Id),
    Column("paper_id", Id, nullable=False),
    Column("state", SmallInteger, nullable=False),
    Column("removed", Boolean, nullable=False),
    Column("exemplar", Boolean, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("parse_confidence", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("external_id", Text),
    Column("text", Text),
    Column("spans", Text),
    Column("record", Text, nullable=False),
    Column("inherited", Text),
    Column("cluster_id", Id),
    _partial_index("mentions_by_cluster", "cluster_id", "cluster_id IS NOT NULL"),
    _partial_index("removed_mentions", "id", "removed"),
    _partial_index("own_mentions", "paper_id", "kind <> 'reference'"),
    Index("mentions_by_paper", "paper_id", "exemplar", "state", "removed"),
    Index("mentions_by_document", "document_id"),
    Index("mentions_by_citing_mention", "citing_mention_id"),
    Index("mentions_by_list", "list_id"),
    Index("mentions_by_external_id", "external_id", postgresql_using="hash"),
)
"""`spans` is null where `record` is what was read, not a parse of `text`. `cluster_id` is where the models have
put a mention, and is null unless a decision has put it in another paper."""

contexts = Table(
    "contexts",
    metadata,
    Column("mention_id", Id, nullable=False),
    Column("page", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Index("contexts_by_mention", "mention_id"),
)

all_papers = Table(
    "all_papers",
    metadata,
    id_column(),
    Column("work_id", Id, nullable=False),
    Column("n_mentions", Integer, nullable=False),
    Column("n_citations", Integer, nullable=False),
    Column("expected_citations", Double, nullable=False),
    Column("removed", Boolean, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("year", Integer),
    Column("type", Text),
    Column("title", Text),
    Column("authors", Text),
    Column("venue", Text),
    Column("volume", Text),
    Column("issue", Text),
    Column("pages", Text),
    Column("doi", Text),
    Column("record", Text, nullable=False),
    Column("times_cited", Integer),
    Index("papers_by_citations", "n_citations"),
    Index("papers_by_work", "work_id"),
    Index("papers_by_doi", "doi", postgresql_using="hash"),
    _partial_index("removed_papers", "id", "removed"),
)


def _descriptors(name: str, *texts: str) -> Table:
    """Rows that follow from the records of the papers that are shown."""
    paper = Column("paper_id", Id, primary_key=True, autoincrement=False)
    columns = (Column(column, Text, primary_key=True) for column in texts)
    by_value = [Index(f"{name}_by_value", "value", "scheme")] if "value" in texts else []
    return Table(name, metadata, paper, *columns, *by_value, sqlite_with_rowid=False)


identifiers = _descriptors("identifiers", "scheme", "value")
paper_keywords = _descriptors("paper_keywords", "keyword", "kind")
publication_types = _descriptors("publication_types", "type")
cited_ids = _descriptors("cited_ids", "scheme", "value")
"""The references that a paper gives by id alone, whether or not any paper has that id."""

overruled_clusters = Table(
    "overruled_clusters",
    metadata,
    id_column(),
    Column("n_mentions", Integer, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("record", Text, nullable=False),
)
"""What the models made of a cluster that decisions have changed. Every other cluster is the paper of the same id."""

paper_redirects = Table(
    "paper_redirects",
    metadata,
    Column("old_id", Id, primary_key=True, autoincrement=False),
    Column("new_id", Id, nullable=False),
    Index("paper_redirects_by_target", "new_id"),
)

cluster_redirects = Table(
    "cluster_redirects",
    metadata,
    Column("old_id", Id, primary_key=True, autoincrement=False),
    Column("new_id", Id, nullable=False),
    Column("mention_id", Id, nullable=False),
    Index("redirects_by_target", "new_id"),
)
"""The models' own merges. An old id leads to wherever `mention_id` is, and comes back to life if
that mention's cluster parts again."""

paper_versions = Table(
    "paper_versions",
    metadata,
    Column("first_id", Id, primary_key=True, autoincrement=False),
    Column("second_id", Id, primary_key=True, autoincrement=False),
    Index("versions_by_second", "second_id"),
)

citations = Table(
    "citations",
    metadata,
    Column("citing_id", Id),
    Column("list_id", Id),
    Column("cited_id", Id, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("is_self", Boolean, nullable=False),
    Index("citations_by_citing", "citing_id"),
    Index("citations_by_list", "list_id"),
    Index("citations_by_cited", "cited_id", "citing_id", "confidence"),
)

canopy_keys = Table(
    "canopy_keys",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("paper_id", Id, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)
"""Rows are only added: `paper_id` is a cluster's, and is followed through `cluster_redirects`."""

doubts = Table(
    "doubts",
    metadata,
    Column("first_id", Id, primary_key=True, autoincrement=False),
    Column("second_id", Id, primary_key=True, autoincrement=False),
    Column("probability", Double, nullable=False),
)
"""Pairs of mentions for `citedb review`."""

decisions = Table(
    "decisions",
    metadata,
    id_column(),
    Column("action", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("detail", Text),
    Column("made_at", Text, nullable=False),
    Column("undone_at", Text),
)
"""What curators decided. `subject` is the kind of thing decided on: paper, mention, document, person and so on.
`detail` is JSON, with the ids as the curator wrote them under `named`."""

decision_mentions = Table(
    "decision_mentions",
    metadata,
    Column("decision_id", Id, primary_key=True, autoincrement=False),
    Column("mention_id", Id, primary_key=True, autoincrement=False),
    Column("side", SmallInteger, nullable=False),
)
"""The mentions that a split or removal has set on either side."""
