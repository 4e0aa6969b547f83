"""Times each optimised kernel beside its input at small and skinny sizes, and lists the calls that are slower."""

import argparse
import ctypes
import tempfile
from collections.abc import Callable
from pathlib import Path

import calls
import timing
from tool import optitrust, print_header, print_row

SIZES = (1, 3, 8, 32)
LEAST_RATIO, MOST_NANOSECONDS = 0.85, 10
BURST_SECONDS = 3e-4


def repeating(source: Path, code: Path, library: Path) -> Path:
    """Builds `code` with a function `repeat`, which takes a count and then the kernel's arguments."""
    parameters = calls.parameters(source)
    declared = ", ".join(f"void *{own.name}" if own.is_array else f"{own.type} {own.name}" for own in parameters)
    passed = ", ".join(own.name for own in parameters)
    wrapper = library.with_suffix(".c")
    wrapper.write_text(
        f'#include "{code}"\n'
        f"void repeat(long count_, {declared}) {{\n"
        "  __typeof__(kernel) *volatile entry_ = kernel;\n"
        f"  while (count_--) entry_({passed});\n"
        "}\n"
    )
    return timing.compile_c(wrapper, library)


def measure(source: Path, libraries: dict[str, Path], rounds: int) -> list[tuple[str, float, float]]:
    """For each shape, the seconds of one call of the input and of ours."""
    entries: dict[str, Callable[..., None]] = {
        name: ctypes.CDLL(str(path))["repeat"] for name, path in libraries.items()
    }
    names = [own.name for own in calls.parameters(source) if not own.is_array and own.type in calls.INTEGERS]
    shapes = [dict.fromkeys(names, size) for size in SIZES] + [{name: 1} for name in names if len(names) > 1]
    rows = []
    for shape in filter(None, shapes):
        passed, count = calls.arguments(source, shape), 1
        while calls.best_times(entries, [ctypes.c_long(count), *passed], 1)["input"] < BURST_SECONDS:
            count *= 4
        best = calls.best_times(entries, [ctypes.c_long(count), *passed], rounds)
        label = " ".join(f"{name}={size}" for name, size in shape.items())
        rows.append((label, best["input"] / count, best["ours"] / count))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="KERNEL", help="default: all of benches/kernels")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    total, slower = 0, 0
    print_header("kernel", "sizes", "threads", "input, ns", "x input")
    for source in calls.sources(options.names):
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "output.c")
            optitrust("optimize", source, "--function", "kernel", "-o", output)
            codes = {"input": source, "ours": output}
            libraries = {name: repeating(source, code, Path(folder, f"{name}.so")) for name, code in codes.items()}
            for threads in (1, 2):
                for label, before, after in timing.on_threads(threads, measure, source, libraries, options.rounds):
                    total += 1
                    if before < LEAST_RATIO * after and (after - before) * 1e9 > MOST_NANOSECONDS:
                        slower += 1
                        print_row(source.stem, label, threads, f"{before * 1e9:.0f}", f"{before / after:.2f}x")
    print(f"\n{total - slower} of {total} calls reach {LEAST_RATIO}x the input, or are within {MOST_NANOSECONDS} ns.")


if __name__ == "__main__":
    main()
