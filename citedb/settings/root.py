from pathlib import Path

from pydantic import AliasChoices, Field, NonNegativeInt, PositiveInt

from citedb.settings.coref import CorefSettings
from citedb.settings.extract import ExtractSettings
from citedb.settings.refine import RefineSettings
from citedb.settings.section import Section
from citedb.settings.segment import SegmentSettings
from citedb.settings.spider import SpiderSettings
from citedb.settings.web import WebSettings


class Source(Section):
    path: str = Field(validation_alias=AliasChoices("path", "url"))
    prune: bool = False


class Settings(Section):
    db: str = "citedb.db"
    """The database: a SQLite file or a SQLAlchemy URL such as postgresql://host/name."""
    files: Path | None = None
    """The folder for copies of the documents; empty for the database's name followed by .files."""
    workers: NonNegativeInt = 0
    """Worker processes; 0 for one on each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler that runs the stages; empty to run them on this machine."""
    sources: list[str | Source] = Field(default_factory=list)
    """The files, folders, web sites and OAI-PMH endpoints that `citedb nightly` reads.
    Write one as {path: PLACE, prune: true} to hide the records that its files no longer have."""
    batch_documents: PositiveInt = 2000
    """The database is committed after this many documents, so a run that is cut short loses no more work."""
    batch_mentions: PositiveInt = 1_000_000
    """How many reference strings are resolved at once, in about 3 kB each. A long record counts as several."""
    spider: SpiderSettings = Field(default_factory=SpiderSettings)
    """Fetching from web sites."""
    extract: ExtractSettings = Field(default_factory=ExtractSettings)
    """Reading documents."""
    segment: SegmentSettings = Field(default_factory=SegmentSettings)
    """Parsing reference strings."""
    coref: CorefSettings = Field(default_factory=CorefSettings)
    """Deciding which mentions are one paper."""
    refine: RefineSettings = Field(default_factory=RefineSettings)
    """Letting parsing and matching correct each other."""
    web: WebSettings = Field(default_factory=WebSettings)
    """The site that `citedb serve` runs."""
