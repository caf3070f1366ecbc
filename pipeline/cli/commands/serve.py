"""The browser interface."""

from typing import Annotated

import typer

from citedb.errors import CitedbError

from .options import Config, Db, Set, settings_from


def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="0 for any free one.", show_default="8000")] = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")] = None,
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Browse and curate the database in a browser.

    Example: citedb serve --port 8080
    """
    settings = settings_from(config, overrides, db=db, **{"web.port": port, "web.host": host})
    try:
        from ..serving import run_site
    except ModuleNotFoundError as error:
        raise CitedbError(f"{error.name} is missing; `serve` needs the `web` extra: pip install '.[web]'") from None
    run_site(settings)
