from pathlib import Path

import pytest
from citedb.pipeline import api

from tests.pipeline.library import column, paper


def write_pubmed(name, body):
    Path(name).write_text(f"<PubmedArticleSet>{body}</PubmedArticleSet>")
    return name


def article(number):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{number}</PMID><Article><ArticleTitle>{paper(number)['title']}"
        f"</ArticleTitle></Article></MedlineCitation><Reference><Citation>Doe, J. Cats {number}. Mind, 19{number}0."
        "</Citation></Reference></PubmedArticle>"
    )


@pytest.mark.parametrize("same_run", [True, False])
def test_a_deleted_citation_leaves_with_its_references(db, same_run):
    base = write_pubmed("1.xml", article(1) + article(2))
    update = write_pubmed("2.xml", "<DeleteCitation><PMID>1</PMID><PMID>9</PMID></DeleteCitation>")
    for files in [[base, update]] if same_run else [[base], [update]]:
        assert not api.ingest(files, db=db).failed
    assert column(db, "SELECT external_id FROM mentions WHERE kind = 'record' AND NOT superseded") == ["2"]
    assert column(db, "SELECT count(*) FROM citations") == [1]
    assert column(db, "SELECT count(*) FROM papers WHERE n_mentions > 0") == [2]
