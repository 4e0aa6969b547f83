"""Runs `optitrust speedup` on each example program, and times the patched program beside its own build."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import timing
from tool import ROOT, optitrust, print_header, print_row

EXAMPLES = ("transformer", "photo", "flow")
LEVELS = {"strict": "-O3", "relaxed": "-Ofast"}


def measure(name: str, mode: str, folder: Path, rounds: int) -> tuple[float, float, float, list[str]]:
    """The seconds of the original, of the patched program and of `speedup`, and the functions that it changed."""
    shutil.copytree(ROOT / "examples" / name, folder)
    os.chdir(folder)
    build = f"make -B CFLAGS='{LEVELS[mode]} -march=native -std=c11'"
    options = ("--build", build, "--run", f"./{name}", "--fp", mode, "--cache", folder.parent / "cache", "--json")
    cost = optitrust("speedup", *options, "--patch", "fast.patch", stdout=folder.parent / "report.json")
    report = json.loads((folder.parent / "report.json").read_text())
    for version, prepare in (("before", "true"), ("after", "patch -p1 < fast.patch")):
        subprocess.run(f"{prepare} && {build} && mv {name} {version}", shell=True, check=True, capture_output=True)

    def seconds(version: str) -> float:
        return timing.time_once(lambda: subprocess.run(f"./{version}", check=True, capture_output=True))

    before, after = zip(*((seconds("before"), seconds("after")) for _ in range(rounds)), strict=True)
    return min(before), min(after), cost.seconds, [own["function"] for own in report["functions"] if own.get("change")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=EXAMPLES, metavar="EXAMPLE")
    parser.add_argument("--fp", nargs="+", choices=LEVELS, default=list(LEVELS))
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    print_header("program", "mode", "own build, s", "speed-up", "`speedup`, s", "changed")
    for name in args.names:
        for mode in args.fp:
            with tempfile.TemporaryDirectory() as scratch:
                before, after, spent, changed = measure(name, mode, Path(scratch, name), args.rounds)
                os.chdir(ROOT)
            print_row(name, mode, f"{before:.2f}", f"{before / after:.2f}x", f"{spent:.0f}", ", ".join(changed))


if __name__ == "__main__":
    main()
