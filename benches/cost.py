"""Times the alternatives for generated kernels, and reports how well the cost model ranks them, or refits it."""

import argparse
import json
import math
import os
import random
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

import calls
import timing
from tool import optitrust, print_header, print_row

ALTERNATIVES = 6
EXPOSED = ("run1", "run2", "run3", "loop_entry", "branch", "move", "allocation", "lone_region", "fork")
# These are set on the safe side, and not fitted.
FIXED = ("allocation", "lone_region", "fork")
# What the fit pays for moving a price by a factor of e, in units of one squared error of a logarithm.
CAUTION = 2

Prices = dict[str, float]


@dataclass(frozen=True)
class Sample:
    events: dict[str, float]
    prices: Prices
    seconds: float
    shape: str

    def cycles(self, prices: Prices) -> float:
        """As `Counts::cycles` in engine/search."""
        spent = {name: count * prices[name] for name, count in self.events.items()}
        memory = sum(cycles for name, cycles in spent.items() if name.startswith("miss"))
        exposed = sum(spent[name] for name in EXPOSED)
        return math.hypot(sum(spent.values()) - memory - exposed, memory) + exposed


def generate(seed: int) -> tuple[str, dict[str, int]]:
    """A nest that combines arrays, each with some of its indices in any order, and its sizes."""
    draw = random.Random(seed)
    indices, cell = list("ijkl"[: draw.choice([2, 2, 3, 3, 3, 4])]), draw.choice(["float", "float", "double", "int"])
    weights = [draw.choice([1, 2, 2, 2]) for _ in indices]
    volume = {2: 10 ** draw.uniform(5, 6.7), 3: 10 ** draw.uniform(6.5, 7.7), 4: 10 ** draw.uniform(6.8, 7.5)}[
        len(indices)
    ]
    sizes = {f"n{index}": round(volume ** (own / sum(weights))) for index, own in zip(indices, weights, strict=True)}
    most = max(2, len(indices) - 1)
    uses = [draw.sample(indices, draw.choice([most, most, most - 1])) for _ in "cab"]
    for index in indices:
        if not any(index in use for use in uses[1:]):
            min(uses[1:], key=len).append(index)
    cells, lengths = [], []
    for name, use in zip("cab", uses, strict=True):
        subscript, length = use[0], f"n{use[0]}"
        for index in use[1:]:
            subscript, length = f"({subscript}) * n{index} + {index}", f"{length}*n{index}"
        others = [index for index in indices if index not in use]
        if name == "b" and others and draw.random() < 0.2:
            subscript, length = f"{subscript} + {others[0]}", f"{length}+n{others[0]}"
        cells.append(f"{name}[{subscript}]")
        lengths.append(f"{name}={length}")
    forms = ["{0} += {1} * {2};"] * 4 + [
        "{0} += ({1} - {2}) * ({1} - {2});",
        "{0} = {0} < {1} + {2} ? {0} : {1} + {2};",
    ]
    forms += ["{0} += {1} / ({2} + 1);"] * (cell != "int")
    declared = [f"int {name}" for name in sizes] + [f"{cell} *c", f"const {cell} *a", f"const {cell} *b"]
    lines = [
        f"// sizes: {' '.join([*(f'{name}={size}' for name, size in sizes.items()), *lengths])}",
        f"void kernel({', '.join(declared)}) {{",
        *(f"  for (int {index} = 0; {index} < n{index}; {index}++)" for index in indices),
        f"    {draw.choice(forms).format(*cells)}",
        "}\n",
    ]
    return "\n".join(lines), sizes


def estimate(source: Path, sizes: dict[str, int], shape: str, output: Path) -> dict[str, list[float]]:
    """Writes the C for a shape, and returns each event's count and price."""
    sketch, report = output.with_suffix(".txt"), output.with_suffix(".json")
    # The model leaves out the nests that a sketch does not name.
    sketch.write_text(shape.replace("when worthwhile", "") if "for" in shape else "for i { ... }")
    optitrust("explore", sketch, source, *options_for(sizes), "--top", "1", "--json", "-o", output, stdout=report)
    events: dict[str, list[float]] = json.loads(report.read_text())["alternatives"][0]["events"]
    return events


def options_for(sizes: dict[str, int]) -> list[str]:
    return ["--cores", "1", *(f"--arg={name}={size}" for name, size in sizes.items())]


def measure(seed: int, folder: Path) -> list[Sample]:
    source, report = folder / "kernel.c", folder / "report.json"
    text, sizes = generate(seed)
    source.write_text(text)
    options = [*options_for(sizes), "--top", str(ALTERNATIVES), "--json", "-o", str(folder / "best.c")]
    optitrust("optimize", source, *options, stdout=report)
    shapes = [own["shape"] for own in json.loads(report.read_text())["alternatives"]]
    outputs = [folder / f"{number}.c" for number in range(len(shapes))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        events = list(pool.map(lambda shape, output: estimate(source, sizes, shape, output), shapes, outputs))
        entries = dict(zip(shapes, pool.map(lambda output: timing.load_c(output, "kernel"), outputs), strict=True))
    seconds = calls.best_times(entries, calls.arguments(source, {}), 5)
    return [
        Sample({name: own[name][0] for name in own}, {name: own[name][1] for name in own}, seconds[shape], shape)
        for own, shape in zip(events, shapes, strict=True)
    ]


def fit(kernels: list[list[Sample]], start: Prices) -> Prices:
    """Least squares of the logarithms. Only ratios within a kernel count, since the search compares nothing else."""

    def loss(prices: Prices) -> float:
        errors = ([math.log(own.cycles(prices) / own.seconds) for own in kernel] for kernel in kernels)
        moved = sum(math.log(prices[name] / start[name]) ** 2 for name in start)
        return sum(float(np.var(own)) * len(own) for own in errors) + CAUTION * moved

    best = start
    for factor in (2.0, 1.5, 1.2, 1.2, 1.2, 1.1, 1.1, 1.05):
        for name in (name for name in start if name not in FIXED):
            best = min((best | {name: best[name] * own} for own in (1, factor, 1 / factor)), key=loss)
    return best


def judge(label: str, kernels: list[list[Sample]], prices: Prices) -> None:
    """Regret is the time of the alternative that the model prefers, over that of the fastest."""
    correlations, regrets = [], []
    for kernel in (own for own in kernels if len(own) > 2):
        cycles, seconds = [own.cycles(prices) for own in kernel], [own.seconds for own in kernel]
        correlations.append(np.corrcoef(np.argsort(np.argsort(cycles)), np.argsort(np.argsort(seconds)))[0, 1])
        regrets.append(seconds[np.argmin(cycles)] / min(seconds))
    mean = statistics.geometric_mean(regrets)
    print_row(label, len(regrets), f"{statistics.mean(correlations):.2f}", f"{mean:.2f}x", f"{max(regrets):.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1000, help="the prices were fitted on seeds from 0")
    parser.add_argument("--kernels", type=int, default=30)
    parser.add_argument("--fit", action="store_true", help="fit prices on two thirds, and judge them on the rest")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the counts and times, as JSON")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        kernels = [measure(options.first_seed + number, Path(folder)) for number in range(options.kernels)]
    if options.save:
        options.save.write_text(json.dumps([[asdict(own) for own in kernel] for kernel in kernels]))
    prices = kernels[0][0].prices
    print_header("prices", "kernels", "rank correlation", "mean regret", "worst regret")
    judge("built in", kernels, prices)
    if options.fit:
        fitted = fit([kernel for number, kernel in enumerate(kernels) if number % 3], prices)
        judge("built in, on the rest", kernels[::3], prices)
        judge("fitted, on the rest", kernels[::3], fitted)
        print("\n" + ", ".join(f"{name} {price:.3g}" for name, price in fitted.items()))


if __name__ == "__main__":
    main()
