"""The `citedb` command."""

import io
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from citedb.errors import CitedbError, UsageError

# Panel of the help page -> file in commands/ -> its commands.
COMMANDS = {
    "Build": {
        "ingest": ["ingest", "crawl", "nightly", "reprocess"],
        "parse": ["parse"],
        "extract": ["extract"],
    },
    "Read": {
        "query": ["sql", "show"],
        "search": ["search"],
        "explain": ["explain"],
        "report": ["report"],
        "export": ["export"],
        "serve": ["serve"],
    },
    "Curate": {
        "curate": ["merge", "split", "correct", "remove", "undo"],
        "review": ["review"],
        "thesaurus": ["thesaurus"],
    },
    "Operate": {
        "operate": ["status", "check", "config"],
        "train": ["train", "evaluate"],
    },
}


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"citedb {version('citedb')}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Builds a SQL database of papers and citations from PDFs, bibliographies and web sites."""


def build_app(only: str | None = None) -> typer.Typer:
    """With the name of a command, the others are left out, which saves their set-up time."""
    app = typer.Typer(callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    commands = [
        (panel, file, name) for panel, files in COMMANDS.items() for file, names in files.items() for name in names
    ]
    for panel, file, name in [command for command in commands if command[2] == only] or commands:
        app.command(name, rich_help_panel=panel)(getattr(import_module(f".commands.{file}", __package__), name))
    return app


def main() -> None:
    # Parallel work runs in processes; a pool of BLAS threads in each would only spin.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    _keep_freed_arrays()
    _stop_tidily()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        build_app(next(iter(sys.argv[1:]), None))(prog_name="citedb")
    except (CitedbError, OSError) as error:
        from .output import note

        note(f"citedb: {_cause(error)}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _stop_tidily() -> None:
    """`systemctl stop` and `timeout` end a run as Ctrl+C does, with its report saved and its files cleared."""

    def ask_again(ignored: "sys.UnraisableHookArgs") -> None:
        """Python drops an interruption that arrives while it is finalising an object."""
        if ignored.exc_type is KeyboardInterrupt:
            signal.signal(signal.SIGALRM, signal.default_int_handler)
            signal.setitimer(signal.ITIMER_REAL, 0.01)
        else:
            sys.__unraisablehook__(ignored)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = ask_again


def _keep_freed_arrays() -> None:
    """Makes glibc reuse the arrays of one batch for the next, which saves a tenth of a run.

    It gives each large block back to the system when it is freed, and new pages must then be faulted in. But freeing
    one block, of up to 32 MB, raises its idea of "large" to that size.
    """
    block = bytes(30 << 20)
    del block


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
