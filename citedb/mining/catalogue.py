"""The reports by name. Each is imported when it is asked for, so that a plain list loads no numerical library."""

import sys
from difflib import get_close_matches
from importlib import import_module
from typing import NamedTuple

from sqlalchemy import Connection

from citedb.errors import UsageError
from citedb.mining.question import Answer, Question


class Analysis(NamedTuple):
    function: str
    description: str
    options: str = ""
    """Those that it takes besides the filters."""
    is_whole: bool = False
    """Whether it is no ranking, and so has all its rows unless fewer are asked for."""

    def limit(self, asked: int | None, usual: int = Question.limit) -> int:
        return asked or (sys.maxsize if self.is_whole else usual)


_OF_RANKINGS = "--no-self --by-work"
REPORTS = {
    "papers": Analysis("rankings.most_cited_papers", "The most cited papers", _OF_RANKINGS),
    "people": Analysis("rankings.most_cited_people", "The most cited people", _OF_RANKINGS),
    "venues": Analysis("rankings.most_cited_venues", "The most cited venues", _OF_RANKINGS),
    "institutions": Analysis("rankings.most_cited_institutions", "The most cited institutions", _OF_RANKINGS),
    "countries": Analysis("rankings.most_cited_countries", "Countries, by the citations of their papers", _OF_RANKINGS),
    "funders": Analysis("rankings.most_cited_funders", "Funders, by the citations of what they funded", _OF_RANKINGS),
    "grants": Analysis("rankings.most_cited_grants", "Grants, by the citations of what they funded", _OF_RANKINGS),
    "h-index": Analysis("rankings.h_index", "People by their h-index in this database", _OF_RANKINGS),
    "wanted": Analysis("rankings.wanted_papers", "Much-cited papers whose full text is lacking", _OF_RANKINGS),
    "pagerank": Analysis("networks.pagerank", "Papers by PageRank", "--no-self"),
    "cocitation": Analysis("networks.cocitation", "Pairs of papers that are cited together", "--no-self --plot"),
    "coupling": Analysis("networks.coupling", "Pairs of papers that share references", "--no-self --plot"),
    "groups": Analysis("networks.coauthor_groups", "Groups of people who write together", "--plot"),
    "suggest": Analysis("networks.suggestions", "Citations that one paper is likely to be missing", "--paper"),
    "years": Analysis("trends.by_year", "Papers and citations in each year", "--no-self --paper --plot", is_whole=True),
    "rising": Analysis("trends.rising", "Papers that are cited more than they used to be", "--no-self --plot"),
    "topics": Analysis("topics.topics", "Topics, with the people who lead each", "--topics"),
    "expertise": Analysis("topics.expertise", "Each person's topics", "--topics"),
    "outliers": Analysis("audits.outliers", "Citations of the future, and heavy self-citation"),
    "quality": Analysis("audits.quality", "What is missing or in doubt", is_whole=True),
}


def analysis_of(name: str) -> Analysis:
    if name not in REPORTS:
        close = get_close_matches(name, REPORTS, n=1)
        raise UsageError(
            f"there is no report {name}; " + (f"did you mean {close[0]}?" if close else f"try {', '.join(REPORTS)}")
        )
    return REPORTS[name]


def run_report(connection: Connection, name: str, question: Question) -> Answer:
    analysis = analysis_of(name)
    for option, value, refusal in (
        ("--no-self", question.without_self, "cannot leave self-citations out"),
        ("--by-work", question.by_work, "cannot count versions as one"),
        ("--paper", question.paper_id, "is not about one paper"),
    ):
        if value and option not in analysis.options:
            raise UsageError(f"the report {name} {refusal}", f"it does not take {option}")
    module, _, function = analysis.function.partition(".")
    answer: Answer = getattr(import_module(f"citedb.mining.{module}"), function)(connection, question)
    return answer
