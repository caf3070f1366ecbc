"""What other processes cost."""

import resource
import subprocess
import sys
from pathlib import Path

CITEDB = Path(sys.executable).with_name("citedb")


def children_cpu() -> float:
    """The CPU seconds of all children that have ended, with their workers."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: str | Path) -> tuple[bytes, float]:
    """A command's output and CPU seconds."""
    before = children_cpu()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return output, children_cpu() - before
