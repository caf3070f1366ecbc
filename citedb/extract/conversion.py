"""Turns PostScript and scans into PDFs with text, by outside programs."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from citedb.errors import InputError
from citedb.settings.extract import ExtractSettings


def postscript_to_pdf(path: Path, settings: ExtractSettings) -> bytes:
    if not (ghostscript := shutil.which("gs")):
        raise InputError("it is PostScript, which needs Ghostscript (gs) to be installed")
    # PostScript is a programming language: -dSAFER keeps it from the user's files.
    options = ["-q", "-dSAFER", "-dBATCH", "-dNOPAUSE", "-sDEVICE=pdfwrite", "-dFILTERIMAGE", "-sstdout=%stderr"]
    command = [ghostscript, *options, "-sOutputFile=out.pdf", "-f", str(path.resolve())]
    return _convert("Ghostscript", command, settings.max_seconds)


def can_ocr() -> bool:
    return find_spec("ocrmypdf") is not None and shutil.which("tesseract") is not None


def scan_to_pdf(path: Path, pages: int, settings: ExtractSettings) -> bytes:
    options = ["--quiet", "--force-ocr", "--output-type=pdf", "--optimize=0", "--jobs=1"]
    command = [sys.executable, "-m", "ocrmypdf", *options, f"--language={settings.ocr_languages}"]
    return _convert("OCR", [*command, str(path.resolve()), "out.pdf"], settings.ocr_seconds_per_page * (pages + 1))


def _convert(name: str, command: list[str], seconds: float) -> bytes:
    # The program has a time limit of its own, so the sandbox's alarm waits for it.
    alarm = signal.setitimer(signal.ITIMER_REAL, 0)
    try:
        with tempfile.TemporaryDirectory() as folder:
            return _run(name, command, seconds, Path(folder))
    finally:
        signal.setitimer(signal.ITIMER_REAL, *alarm)


def _run(name: str, command: list[str], seconds: float, folder: Path) -> bytes:
    # -dSAFER leaves the temporary folder open to the document, so it gets an empty one.
    environment = os.environ | {"TMPDIR": str(folder)}
    with (folder / "log").open("w+b") as log:
        try:
            done = subprocess.run(
                command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, timeout=seconds
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"{name} took longer than the limit of {seconds:g} seconds") from None
        if done.returncode or not (folder / "out.pdf").exists():
            log.seek(0)
            complaint = re.search(r"\S.{0,150}", log.read(1000).decode(errors="replace"))
            raise InputError(f"{name} could not read it" + (f" ({complaint[0]})" if complaint else ""))
    return (folder / "out.pdf").read_bytes()
