"""The JSON that the API takes and gives, as its OpenAPI document describes it."""

from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from citedb.records import Fields
from citedb.store.schema.entities import KINDS
from citedb.web.site import LARGEST_ID

NAME = rf"^([pmd]?|({'|'.join(KINDS)}):)[0-9]{{1,18}}$"
_Row = TypeVar("_Row")

Name = Annotated[str, Field(pattern=NAME, description="12 is a paper, m12 a mention, d12 a document; or person:12.")]
Names = Annotated[list[Name], Field(max_length=1000)]


class _Taken(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Merge(_Taken):
    names: Names = Field(min_length=2)


class Split(_Taken):
    first: Names = Field(min_length=1)
    second: Names = []


class Correct(_Taken):
    name: Name
    values: dict[str, Annotated[str, Field(max_length=20_000)]]


class Remove(_Taken):
    name: Name


class Undo(_Taken):
    decision_id: int | None = Field(default=None, ge=0, le=LARGEST_ID)


class Pasted(_Taken):
    text: str = Field(description="A list of references, as it would be pasted.")


class Decision(BaseModel):
    decision_id: int
    description: str
    ids: list[int]


class _Given(BaseModel):
    model_config = ConfigDict(extra="allow")


class Paged(_Given, Generic[_Row]):
    page: int
    has_more: bool
    rows: list[_Row]


class _Named(_Given):
    id: int
    title: str | None
    authors: str | None
    venue: str | None
    year: int | None
    n_citations: int


class Brief(_Named):
    document_id: int | None = Field(description="A document that holds the full text.")


class Results(Paged[Brief]):
    total: int
    total_is_exact: bool


class Mention(_Given):
    id: int
    paper_id: int
    document_id: int
    kind: str
    text: str | None
    spans: list[tuple[int, int, str]] | None
    record: Fields
    confidence: float


class Context(_Given):
    document_id: int
    page: int
    text: str


class Citation(_Given):
    paper: Brief | None = Field(description="Null where a bare reference list cites.")
    contexts: list[Context]
    confidence: float
    is_self: bool


class Paper(_Named):
    record: Fields = Field(description="CSL-JSON.")
    identifiers: dict[str, list[str]] = Field(description="By scheme, from all its records.")
    times_cited: int | None = Field(description="The highest count that a database gives.")
    bibtex: str
    n_mentions: int
    confidence: float
    citations_by_year: dict[int, int]
    cited_by: Paged[Citation]
    references: Paged[Brief]
    mentions: Paged[Mention]
    versions: list[Brief]
    related: list[Brief]


class Match(_Given):
    text: str
    spans: list[tuple[int, int, str]]
    record: Fields
    confidence: float = Field(description="That the parse is right.")
    paper: Brief | None
    match_confidence: float | None


class Report(_Given):
    columns: list[str]
    rows: list[dict[str, Any]]
