from pathlib import Path

from citedb.settings.section import Section


class SegmentSettings(Section):
    model: Path | None = None
    """A parser made by `citedb train`; empty for the shipped one."""
