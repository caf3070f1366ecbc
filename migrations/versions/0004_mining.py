"""The search index, and views for the questions that plain SQL can answer."""

from alembic import op

revision = "0004"
down_revision = "0003"

SEARCH_INDEX = {
    "sqlite": ["CREATE VIRTUAL TABLE search_index USING fts5(title, names, about, tokenize = 'ascii')"],
    "postgresql": [
        """CREATE TABLE search_index (
            rowid bigint PRIMARY KEY, title text, names text, about text,
            words tsvector GENERATED ALWAYS AS (
                setweight(to_tsvector('simple', title), 'A') || setweight(to_tsvector('simple', names), 'B')
                || setweight(to_tsvector('simple', about), 'C')) STORED)""",
        "CREATE INDEX search_index_by_words ON search_index USING gin (words)",
    ],
}

VIEWS = {
    "citation_counts": """
        SELECT cited_id AS paper_id, count(*) AS citations, sum(confidence) AS expected,
               count(*) FILTER (WHERE NOT is_self) AS without_self
        FROM citations GROUP BY cited_id""",
    "work_citations": """
        SELECT citing.work_id AS citing_work_id, list_id, cited.work_id AS cited_work_id,
               max(citations.confidence) AS confidence, count(*) FILTER (WHERE is_self) > 0 AS is_self
        FROM citations
        JOIN all_papers AS cited ON cited.id = cited_id
        LEFT JOIN all_papers AS citing ON citing.id = citing_id
        WHERE citing.work_id IS NULL OR citing.work_id <> cited.work_id
        GROUP BY citing.work_id, list_id, cited.work_id""",
    "citations_by_year": """
        SELECT cited_id AS paper_id, year, count(*) AS citations, sum(citations.confidence) AS expected
        FROM citations JOIN all_papers ON id = citing_id
        WHERE year IS NOT NULL GROUP BY cited_id, year""",
    "h_indexes": """
        SELECT person_id, count(*) FILTER (WHERE n_citations >= place) AS h_index
        FROM (
            SELECT person_id, n_citations, row_number() OVER (PARTITION BY person_id ORDER BY n_citations DESC) AS place
            FROM (SELECT DISTINCT person_id, paper_id FROM authorships) AS written JOIN papers ON id = paper_id
        ) AS placed GROUP BY person_id""",
    "cocitations": """
        SELECT first_id, second_id, count(*) AS together, sum(confidence) AS expected
        FROM (
            SELECT a.cited_id AS first_id, b.cited_id AS second_id, a.confidence * b.confidence AS confidence
            FROM citations AS a JOIN citations AS b ON b.citing_id = a.citing_id AND b.cited_id <> a.cited_id
            UNION ALL
            SELECT a.cited_id, b.cited_id, a.confidence * b.confidence
            FROM citations AS a JOIN citations AS b ON b.list_id = a.list_id AND b.cited_id <> a.cited_id
        ) AS pairs GROUP BY first_id, second_id""",
    "couplings": """
        SELECT a.citing_id AS first_id, b.citing_id AS second_id, count(*) AS shared,
               sum(a.confidence * b.confidence) AS expected
        FROM citations AS a JOIN citations AS b ON b.cited_id = a.cited_id AND b.citing_id <> a.citing_id
        GROUP BY a.citing_id, b.citing_id""",
    "coauthors": """
        SELECT a.person_id, b.person_id AS coauthor_id, count(DISTINCT a.paper_id) AS n_papers
        FROM authorships AS a JOIN authorships AS b ON b.paper_id = a.paper_id AND b.person_id <> a.person_id
        GROUP BY a.person_id, b.person_id""",
    "wanted_papers": """
        SELECT * FROM papers
        WHERE n_citations > 0 AND NOT EXISTS (
            SELECT 1 FROM all_papers AS version JOIN documents ON documents.paper_id = version.id
            WHERE version.work_id = papers.work_id)""",
    "future_citations": """
        SELECT citing_id, citing.year AS citing_year, cited_id, cited.year AS cited_year, citations.confidence
        FROM citations
        JOIN all_papers AS citing ON citing.id = citing_id
        JOIN all_papers AS cited ON cited.id = cited_id
        WHERE cited.year > citing.year + 1""",
    "self_citation_rates": """
        SELECT citing_id AS paper_id, count(*) AS n_references, count(*) FILTER (WHERE is_self) AS n_self
        FROM citations WHERE citing_id IS NOT NULL GROUP BY citing_id""",
}


def upgrade() -> None:
    for statement in SEARCH_INDEX[op.get_bind().dialect.name]:
        op.execute(statement)
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
