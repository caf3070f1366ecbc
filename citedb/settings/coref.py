from pathlib import Path
from typing import Literal

from pydantic import Field

from citedb.settings.section import Section


class CorefSettings(Section):
    model: Path | None = None
    """A pair model made by `citedb train`; empty for the shipped one."""
    nbest: int = Field(default=5, ge=1, le=50)
    """How many parses of a doubtful reference weigh in on a close call; 1 for the best parse only."""
    edit_distance: bool = True
    """Whether the CRF edit distance weighs in on close calls."""
    clustering: Literal["correlation", "closure"] = "correlation"
    """Correlation clustering, or transitive closure, which is only for comparison: one false edge joins two papers."""
