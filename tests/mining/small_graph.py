"""A random citation graph among invented papers, and the same in a database."""

import random
from functools import cache

from citedb.pipeline import api

from tests.pipeline.library import paper, write_rows

PAPERS = range(24)
LISTED = [0, 1, 2, 5]


def year(number):
    return 2000 + number // 3


def record(number):
    team = ("Quarles", "Obuyanov", "Fenwright") if number % 2 else ("Threlkeld", "Vasconcel")
    authors = [{"family": name, "given": "Zdenka"} for name in random.Random(number).sample(team, 1 + (number % 3 > 0))]
    return paper(number) | {"author": authors, "issued": {"date-parts": [[year(number)]]}}


def families(number):
    return {author["family"] for author in record(number)["author"]}


@cache
def references(number):
    """Paper 4 cites a paper of five years later."""
    earlier = random.Random(number).sample(range(number), min(number, 5))
    return sorted({*earlier, *([20] if number == 4 else []), *([17] if number > 17 else [])})


def edges():
    return [(citing, cited) for citing in PAPERS for cited in references(citing)]


def jats(number):
    def names(of):
        return [
            f"<name><surname>{a['family']}</surname><given-names>{a['given']}</given-names></name>"
            for a in of["author"]
        ]

    def place(of):
        first, last = of["page"].split("-")
        return f"<volume>{of['volume']}</volume><fpage>{first}</fpage><lpage>{last}</lpage>"

    own = record(number)
    cited = "".join(
        f"<ref><element-citation publication-type='journal'><person-group person-group-type='author'>"
        f"{''.join(names(r))}</person-group><article-title>{r['title']}</article-title>"
        f"<source>{r['container-title']}</source><year>{year(n)}</year>{place(r)}</element-citation></ref>"
        for n in references(number)
        for r in [record(n)]
    )
    authors = "".join(f"<contrib contrib-type='author'>{name}</contrib>" for name in names(own))
    return (
        f"<article><front><journal-meta><journal-title>{own['container-title']}</journal-title></journal-meta>"
        f"<article-meta><title-group><article-title>{own['title']}</article-title></title-group>"
        f"<contrib-group>{authors}</contrib-group><pub-date><year>{year(number)}</year></pub-date>{place(own)}"
        f"</article-meta></front><back><ref-list>{cited}</ref-list></back></article>"
    )


def build(db, folder):
    """Gives the id of each paper."""
    folder.mkdir()
    for number in PAPERS:
        (folder / f"{number:02}.nxml").write_text(jats(number))
    write_rows(folder / "list.jsonl", ({"id": n, "record": record(n), "source": "list"} for n in LISTED))
    assert api.ingest(folder, db).failed == []
    id_of = {row["title"]: row["id"] for row in api.sql("SELECT id, title FROM papers", db)}
    assert len(id_of) == len(PAPERS)
    return [id_of[record(number)["title"]] for number in PAPERS]
