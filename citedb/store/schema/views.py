"""The public views over the core tables, for reading. The migrations define them."""

from sqlalchemy import Boolean, Column, Integer, MetaData, Table, Text

from citedb.store.schema.core import Id, all_mentions, all_papers

views = MetaData()

papers = Table("papers", views, *(Column(c.name, c.type) for c in all_papers.c if c.name != "removed"))

mentions = Table(
    "mentions",
    views,
    *(
        Column(c.name, c.type)
        for c in all_mentions.c
        if c.name not in ("state", "removed", "exemplar", "inherited", "cluster_id")
    ),
    Column("superseded", Boolean),
)

citation_contexts = Table(
    "citation_contexts",
    views,
    Column("citing_id", Id),
    Column("cited_id", Id),
    Column("page", Integer),
    Column("text", Text),
)
