"""Tasks for the sandbox's tests, in a module that a new process can import."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

from citedb.errors import InputError


def nap(seconds):
    time.sleep(seconds)
    return seconds, os.getpid()


def act(task):
    match task:
        case "hang":
            time.sleep(100)
        case "crash":
            signal.signal(signal.SIGSEGV, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGSEGV)
        case "abort":
            signal.signal(signal.SIGABRT, signal.SIG_DFL)
            os.abort()
        case "exit":
            os._exit(3)
        case "grow":
            return len([bytearray(50 << 20) for _ in range(10)])
        case "refuse":
            raise InputError("it is empty")
        case "raise":
            raise KeyError(task)
    return task


def prepare_slowly():
    time.sleep(0.6)


def prepare_badly():
    raise KeyError("model")


def hang_with_program(path):
    program = subprocess.Popen(["sleep", "100"])
    Path(f"{path}.part").write_text(f"{os.getpid()} {program.pid}")
    Path(f"{path}.part").rename(path)
    re.match(r"(a+)+b", "a" * 100)
