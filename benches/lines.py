"""Replays another optitrust's scripts for benches/kernels, and compares the outputs' lines and one-thread speed."""

import argparse
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

import calls
import timing
from tool import optitrust, print_header, print_row


def count_lines(output: Path) -> tuple[int, int]:
    """Those of the function, and those of the whole file with its helpers."""
    text = output.read_text()
    [function] = re.findall(r"^\w+ kernel\(.*?^}", text, re.DOTALL | re.MULTILINE)
    return len(function.splitlines()), len(text.splitlines())


def speed(source: Path, theirs: Path, ours: Path, rounds: int) -> float:
    entries = {"theirs": timing.load_c(theirs, "kernel"), "ours": timing.load_c(ours, "kernel")}
    best = calls.best_times(entries, calls.arguments(source, {}), rounds, checked="ours")
    return best["theirs"] / best["ours"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", metavar="BINARY", help="the other optitrust")
    parser.add_argument("names", nargs="*", metavar="KERNEL", help="default: all of benches/kernels")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    lines, speeds = [], []
    print_header("kernel", "function, before", "now", "file, before", "now", "speed")
    with tempfile.TemporaryDirectory() as folder:
        for source in calls.sources(options.names):
            theirs, ours, script = (Path(folder, name) for name in ("theirs.c", "ours.c", "script.star"))
            search = ["optimize", source, "--function", "kernel", "-o", theirs, "--script", script]
            subprocess.run([options.baseline, *map(str, search)], check=True, capture_output=True)
            optitrust("replay", script, source, "-o", ours)
            (old, old_file), (new, new_file) = count_lines(theirs), count_lines(ours)
            lines.append((old, new, old_file, new_file))
            speeds.append(timing.on_threads(1, speed, source, theirs, ours, options.rounds))
            print_row(source.stem, *lines[-1], f"{speeds[-1]:.2f}x")
    old, new, old_file, new_file = map(sum, zip(*lines, strict=True))
    print(f"\nLines: {new / old:.0%} in the functions, and {new_file / old_file:.0%} in the whole files")
    print(f"Speed: {statistics.geometric_mean(speeds):.2f}x as a geometric mean, and at least {min(speeds):.2f}x")


if __name__ == "__main__":
    main()
