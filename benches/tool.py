"""Running the optitrust binary, and printing results."""

import os
import subprocess
import tempfile
import time
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float
    """The largest resident size of optitrust or of a compiler that it ran."""


def optitrust(*arguments: str | Path, stdout: Path | None = None) -> Cost:
    """Runs a command that must succeed."""
    start = time.perf_counter()
    with stdout.open("wb") if stdout else nullcontext() as file, tempfile.TemporaryFile("w+") as messages:
        process = subprocess.Popen([os.environ["OPTITRUST"], *arguments], stdout=file, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            messages.seek(0)
            raise SystemExit(f"{messages.read()}optitrust {arguments[0]} exits with status {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def print_header(*columns: str) -> None:
    """Starts a Markdown table."""
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
