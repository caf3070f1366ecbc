"""What every command that writes needs: the database, the workers, the settings and a report."""

import shutil
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import Connection, Engine

from citedb.formats import READERS_VERSION
from citedb.models import fingerprint
from citedb.settings.root import Settings
from citedb.store.files import remember_folder
from citedb.store.write.runs import save_run

from .progress import Progress
from .report import Report
from .workers.pools import Workers


@dataclass
class Session:
    engine: Engine
    settings: Settings
    workers: Workers
    files: Path
    """The folder of the kept copies."""
    progress: Progress = field(default_factory=Progress)
    report: Report = field(default_factory=Report)
    run_id: int = 0
    will_rebuild: bool = False
    """Whether the run ends by making all entities again, so that until then papers can keep their old links."""

    @cached_property
    def extractor(self) -> str:
        """Names the models that read documents, so that the work of older ones can be found."""
        return fingerprint(["read"], self.settings)

    @cached_property
    def resolver(self) -> str:
        """Names the models from segmentation to the papers."""
        return fingerprint(["segment", "block", "cluster", "refine", "store"], self.settings)

    @cached_property
    def limits(self) -> str:
        """Names all that a file's failing to be read may depend on, apart from the file."""
        programs = bool(shutil.which("gs")), bool(find_spec("ocrmypdf"))
        return f"{zlib.crc32(f'{self.settings.extract!r} {programs} {self.extractor} {READERS_VERSION}'.encode()):08x}"

    def save_progress(self, connection: Connection, status: str = "running", **more: str) -> None:
        """With each batch, so that a run that is killed has reported what it committed."""
        self.report.seconds = {stage: round(seconds, 2) for stage, seconds in self.progress.seconds.items()}
        save_run(connection, self.run_id, status, self.report.plain() | more)
        remember_folder(connection, self.settings.db, self.files)
