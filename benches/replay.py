"""The time of `optitrust replay` with the TVM script, and the wait for a diff after a save in watch mode."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import IO

from tool import ROOT, optitrust, print_header, print_row

SOURCE = ROOT / "examples/matmul/matmul.c"
SCRIPT = ROOT / "examples/matmul/matmul-tvm.star"


def await_run(output: IO[str]) -> None:
    """Reads what one run prints, which must be a diff."""
    said = ""
    while not said.endswith("watching for changes\n"):
        line = output.readline()
        if not line or ": error: " in line:
            raise SystemExit(f"optitrust replay --watch failed:\n{said}{line}")
        said += line
    if "\n@@" not in said:
        raise SystemExit(f"no diff in:\n{said}")


def watch(folder: Path, shown: str, edited: tuple[str, str], runs: int) -> float:
    """The median seconds from a save that swaps the `edited` texts to the diff of the line that holds `shown`."""
    text = SCRIPT.read_text()
    versions = [text.replace(*edited), text]
    line = next(number for number, words in enumerate(text.splitlines(), 1) if shown in words)
    script, swap = folder / "watched.star", folder / "swap"
    script.write_text(text)
    command: list[str | Path] = [os.environ["OPTITRUST"], "replay", script, SOURCE, "--watch", "--diff", str(line)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout
        try:
            await_run(process.stdout)
            times = []
            for run in range(runs):
                swap.write_text(versions[run % 2])
                start = time.perf_counter()
                swap.replace(script)
                await_run(process.stdout)
                times.append(time.perf_counter() - start)
        finally:
            process.kill()
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9, help="the median run is shown")
    args = parser.parse_args()

    print_header("what", "seconds")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        replays: dict[str, list[str | Path]] = {
            "`replay`": [],
            "`replay --set side=64`": ["--set", "side=64"],
            "`replay --trace`": ["--trace", folder / "trace.html"],
        }
        for title, options in replays.items():
            costs = [optitrust("replay", SCRIPT, SOURCE, "-o", folder / "out.c", *options) for _ in range(args.runs)]
            print_row(title, f"{statistics.median(cost.seconds for cost in costs):.3f}")
        saves = {
            "diff of `Matrix.stack_copy`, after editing it": ("Matrix.stack_copy", ('copy_var="s"', 'copy_var="row"')),
            "diff of `Loop.unroll`, after editing the tile size": ("Loop.unroll", ('"side", 32', '"side", 64')),
        }
        for title, (shown, edited) in saves.items():
            print_row(f"watch mode: {title}", f"{watch(folder, shown, edited, args.runs):.3f}")


if __name__ == "__main__":
    main()
