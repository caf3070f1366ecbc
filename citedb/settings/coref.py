from pathlib import Path

from citedb.settings.section import Section


class CorefSettings(Section):
    model: Path | None = None
    """A pair model made by `citedb train`; empty for the shipped one."""
