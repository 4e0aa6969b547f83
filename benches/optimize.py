"""Times what `optitrust optimize` makes of each kernel beside gcc -O3 and Polly, on one thread."""

import argparse
import ctypes
import math
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import timing
from tool import ROOT, optitrust, print_header, print_row

KERNELS = ROOT / "benches" / "kernels"
FLAGS = ("-O3", "-march=native", timing.CONTRACTION)
GCC = ("gcc", *FLAGS)
POLLY = ("clang-19", *FLAGS, "-mllvm", "-polly", "-mllvm", "-polly-vectorizer=stripmine")
POLLY_SECONDS = "20"
TIMED_OUT = 124
TYPES: dict[str, Any] = {
    "int": ctypes.c_int,
    "long": ctypes.c_long,
    "size_t": ctypes.c_size_t,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
}


def arguments(source: Path) -> list[timing.Argument]:
    """Numbers and random arrays for the kernel's parameters.

    Its `sizes:` line gives each a value or a length. A `dominant:` line names a square matrix to give a heavy diagonal.
    """
    text, random = source.read_text(), np.random.default_rng(0)
    sizes: dict[str, float] = {}
    for name, formula in re.findall(r"(\w+)=(\S+)", text.splitlines()[0]):
        sizes[name] = eval(formula, dict(sizes))
    [parameters] = re.findall(r"void kernel\((.*?)\) \{", text, re.DOTALL)
    values: list[timing.Argument] = []
    for cell, star, name, bracket in re.findall(rf"({'|'.join(TYPES)}) (\*?)(?:restrict )?(\w+)(\[?)", parameters):
        if not (star or bracket):
            values.append(TYPES[cell](sizes[name]))
            continue
        length = int(sizes[name])
        array = (random.random(length) * (100 if cell == "int" else 1)).astype(TYPES[cell])
        if f"// dominant: {name}\n" in text:
            array[:: math.isqrt(length) + 1] += math.isqrt(length)
        values.append(timing.aligned(array))
    return values


def measure(source: Path, output: Path, rounds: int) -> dict[str, float]:
    """The best time of each build, which take turns on fresh copies of the same data."""
    passed = arguments(source)
    arrays = [value for value in passed if isinstance(value, np.ndarray)]
    fresh = [array.copy() for array in arrays]
    entries = {"gcc": timing.load_c(source, "kernel", GCC), "ours": timing.load_c(output, "kernel")}
    try:
        entries["polly"] = timing.load_c(source, "kernel", ("timeout", POLLY_SECONDS, *POLLY))
    except subprocess.CalledProcessError as failure:
        if failure.returncode != TIMED_OUT:
            raise
    calls = {name: timing.bind(entry, *passed) for name, entry in entries.items()}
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
