"""Times what `optitrust optimize` makes of each kernel beside gcc -O3 and Polly, on one thread."""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import timing
from tool import ROOT, optitrust, print_header, print_row

KERNELS = ROOT / "benches" / "kernels"
GCC = ("gcc", "-O3", "-march=native")
POLLY = ("clang-19", "-O3", "-march=native", "-mllvm", "-polly", "-mllvm", "-polly-vectorizer=stripmine")
POLLY_SECONDS = "20"
TIMED_OUT = 124


def inputs(source: Path) -> tuple[int, list[timing.Array]]:
    """The size and the random arrays that the kernel's first line describes."""
    text = source.read_text()
    sizes = [word.partition("=")[2] for word in text.splitlines()[0].split()[2:]]
    cell = np.float32 if re.search(r"kernel\(.*float", text) else np.float64
    n, random = int(sizes[0]), np.random.default_rng(0)
    return n, [timing.aligned(random.random(eval(size, {"n": n})).astype(cell)) for size in sizes[1:]]


def measure(source: Path, output: Path, rounds: int) -> dict[str, float]:
    """The best time of each build, which take turns on fresh copies of the same data."""
    n, fresh = inputs(source)
    arrays = [timing.aligned(array) for array in fresh]
    entries = {"gcc": timing.load_c(source, "kernel", GCC), "ours": timing.load_c(output, "kernel")}
    try:
        entries["polly"] = timing.load_c(source, "kernel", ("timeout", POLLY_SECONDS, *POLLY))
    except subprocess.CalledProcessError as failure:
        if failure.returncode != TIMED_OUT:
            raise
    calls = {name: timing.bind(entry, n, *arrays) for name, entry in entries.items()}
    best = dict.fromkeys(calls, float("inf"))
    results = {}
    for _ in range(rounds):
        for name, call in calls.items():
            for array, values in zip(arrays, fresh, strict=True):
                array[...] = values
            start = time.perf_counter()
            call()
            best[name] = min(best[name], time.perf_counter() - start)
            results[name] = arrays[0].copy()
    if not np.abs(results["ours"] - results["gcc"]).max() <= 1e-4 * np.abs(results["gcc"]).max():
        raise SystemExit(f"{source.name}: the optimised code gives another result")
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="KERNEL", help="default: all of benches/kernels")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    ratios = []
    print_header("kernel", "against gcc", "against Polly", "search, s", "search, MB")
    with tempfile.TemporaryDirectory() as folder:
        for source in [KERNELS / f"{name}.c" for name in options.names] or sorted(KERNELS.glob("*.c")):
            output = Path(folder, source.name)
            cost = optitrust("optimize", source, "--function", "kernel", "-o", output)
            best = timing.on_threads(1, measure, source, output, options.rounds)
            ours = best.pop("ours")
            ratios.append(min(best.values()) / ours)
            cells = [f"{best[peer] / ours:.2f}x" if peer in best else "no build" for peer in ("gcc", "polly")]
            print_row(source.stem, *cells, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}")
    print(f"\nGeometric mean against the better of the two: {statistics.geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    main()
