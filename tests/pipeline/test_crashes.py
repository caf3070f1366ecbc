import subprocess
import sys
from pathlib import Path


def test_a_rerun_after_a_kill_or_a_full_disk_gives_the_same_database():
    command = [sys.executable, "-m", "tests.pipeline.crashes", "8", "4"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert run.stdout == "8 kills and 4 full disks survived\n", run.stderr
