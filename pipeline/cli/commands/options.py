"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from citedb.settings.root import Settings

Db = Annotated[str | None, typer.Option("--db", help="A SQLite file or a database URL.", show_default="citedb.db")]
Config = Annotated[Path | None, typer.Option("--config", help="A file of settings.", show_default="config.yaml")]
Set = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a setting.")]
Workers = Annotated[int | None, typer.Option("--workers", min=0, help="Worker processes.", show_default="all cores")]
Scheduler = Annotated[str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", help="For text that is not Unicode, such as windows-1250.", show_default="detected"),
]
RowFormat = Annotated[Literal["table", "csv", "jsonl"], typer.Option("--format", help="How to print the rows.")]
Years = Annotated[str | None, typer.Option("--years", help="Only papers of 2015, 2010-2020, 2010- or -1999.")]
Venue = Annotated[str | None, typer.Option("--venue", help="Only papers in this venue, by name or id.")]
Person = Annotated[str | None, typer.Option("--person", help="Only papers by this person, by name or id.")]
Limit = Annotated[int, typer.Option("--limit", min=1, max=10**9, help="How many rows.")]
DetailFormat = Annotated[Literal["table", "json", "jsonl"], typer.Option("--format", help="Text or one line of JSON.")]


def settings_from(config: Path | None, overrides: Sequence[str] | None, **flags: Any) -> "Settings":
    """`flags` are the settings that have an option of their own."""
    from citedb.settings.loading import load_settings

    return load_settings(config, overrides or (), {"extract.encoding": flags.pop("encoding", None), **flags})
