"""Adapting the models to a user's own material."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from citedb.errors import UsageError

from ..output import counted, print_rows, say
from ..progress import shown_progress
from .options import Config, RowFormat, Set, settings_from

Examples = Annotated[
    list[Path],
    typer.Argument(exists=True, dir_okay=False, help="JSON Lines, AnyStyle XML, GROBID TEI or Cora-style tags."),
]
Stage = Annotated[
    Literal["extract", "segment", "coref"] | None,
    typer.Option(help="The line labeller, the parser or the pair model.", show_default="told by the examples"),
]
Method = Annotated[
    Literal["skip-chain", "factorial", "induction", "hmm", "tree"] | None,
    typer.Option(help="Train another kind of parser, or the tree that labels lines.", show_default="the shipped kind"),
]
Piecewise = Annotated[
    bool, typer.Option("--piecewise", help="Train a skip-chain, factorial or tree model one factor at a time: quicker.")
]


def train(
    files: Examples,
    out: Annotated[Path, typer.Option("--out", "-o", dir_okay=False, help="Where the new model goes.")],
    stage: Stage = None,
    method: Method = None,
    piecewise: Piecewise = False,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Adapt the parser, the matcher or the line labeller to your own labelled examples.

    Example: citedb train my-references.xml --out my-parser.npz
    """
    from ...tools import learning

    if out.suffix != ".npz" or not out.parent.is_dir():
        raise UsageError(f"{out}: name a file that ends in .npz, in a folder that exists")
    settings, stage = settings_from(config, overrides), stage or learning.stage_of(files[0])
    if method and stage != ("extract" if method == "tree" else "segment"):
        wanted = 'documents with labelled "lines"' if method == "tree" else "references with labelled fields"
        raise UsageError(f"--method {method} learns from {wanted}, which {files[0]} does not hold")
    if piecewise and stage != "extract" and method not in ("skip-chain", "factorial"):
        raise UsageError("--piecewise needs --method skip-chain, factorial or tree")
    with shown_progress() as progress:
        progress.show("Training", 0, 100)
        count = learning.train(
            stage,
            files,
            out,
            settings,
            lambda share: progress.show("Training", round(100 * share), 100),
            method,
            piecewise,
        )
    say(f"Learned from {counted(count, 'example')}. To use the result, put this in config.yaml:\n")
    say(f"{stage}:\n  {'line_tree' if stage == 'extract' else 'model'}: {out.absolute()}")


def evaluate(
    files: Examples, stage: Stage = None, format: RowFormat = "table", config: Config = None, overrides: Set = None
) -> None:
    """Score the parser, the matcher or the line labeller on labelled examples.

    Example: citedb evaluate held-out.xml --set segment.model=my-parser.npz
    """
    from ...tools import learning

    print_rows(
        *learning.evaluate(stage or learning.stage_of(files[0]), files, settings_from(config, overrides)), format
    )
