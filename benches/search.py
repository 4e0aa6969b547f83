"""E-nodes, time and memory of the search: for each shipped sketch, and as depth, holes and stages grow."""

import argparse
import json
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tool import ROOT, Cost, optitrust, print_header, print_row

INDICES = "ijklm"


@dataclass(frozen=True)
class Problem:
    series: str
    size: int
    sketch: str
    source: str
    has_choices: bool = False
    """Saturating a graph for each alternative would say nothing new, so such a problem is only run guided."""


@dataclass(frozen=True)
class Run:
    nodes: int
    cost: Cost
    code: bytes


def nested(headers: list[str], body: str) -> str:
    return "".join(f"{header} {{\n" for header in headers) + body + "\n" + "}" * len(headers) + "\n"


def transposition(depth: int, size: str) -> tuple[str, str]:
    """Tiles every loop of a nest that reverses the dimensions of an array."""
    indices, shape = INDICES[:depth], "[n]" * depth
    cell = "".join(f"[{index}]" for index in indices)
    mirrored = "".join(f"[{index}]" for index in reversed(indices))
    loops = [f"for (int {index} = 0; {index} < n; {index}++)" for index in indices]
    source = nested([f"void kernel(int n, float a{shape}, float b{shape})", *loops], f"a{cell} = b{mirrored};")
    headers = [f"for {index} by {size}" for index in indices] + [f"for {index}" for index in indices]
    return nested(headers, "a = _;"), source


def pipeline(stages: int, rows: str, columns: str) -> tuple[str, str]:
    """Fuses and tiles a chain of stencils that each look one row and one column back."""
    arrays = ", ".join(f"float s{stage}[restrict][n]" for stage in range(stages + 1))
    loops = ["for (int y = 1; y < n; y++)", "for (int x = 1; x < n; x++)"]
    nests = [nested(loops, f"s{stage + 1}[y][x] = s{stage}[y - 1][x] + s{stage}[y][x - 1];") for stage in range(stages)]
    body = "".join(f"for x {{ s{stage + 1} = _; }}\n" for stage in range(stages))
    sketch = nested([f"for y by {rows}", f"for x by {columns}", "for y"], body)
    return sketch, nested([f"void kernel(int n, {arrays})"], "".join(nests))


def shipped() -> Iterator[Problem]:
    """Each sketch with the example that defines its function."""
    sources = [path.read_text() for path in sorted(ROOT.glob("examples/*/*.c"))]
    for path in sorted(ROOT.glob("sketches/*.txt")):
        sketch = path.read_text()
        [function] = re.findall(r"^function (\w+)", sketch, re.MULTILINE)
        source = next(text for text in sources if re.search(rf"^\w.* {function}\(", text, re.MULTILINE))
        yield Problem(path.name, 0, sketch, source, has_choices=bool(re.search(r"by [?{]|either", sketch)))


def problems() -> Iterator[Problem]:
    yield from shipped()
    for depth in range(2, 6):
        yield Problem("depth", depth, *transposition(depth, "8"))
    for holes in range(2, 6):
        yield Problem("holes", holes, *transposition(holes, "?"), has_choices=True)
    for stages in (2, 5, 10, 20, 30):
        yield Problem("stages", stages, *pipeline(stages, "8", "64"))
    for stages in (10, 30, 60):
        yield Problem("two holes, stages", stages, *pipeline(stages, "?", "?"), has_choices=True)


def explore(problem: Problem, runs: int, *options: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        sketch, source, output, report = (Path(folder, name) for name in ("sketch.txt", "in.c", "out.c", "report.json"))
        sketch.write_text(problem.sketch)
        source.write_text(problem.source)
        arguments = ["explore", sketch, source, "-o", output, "--json", *options]
        costs = sorted(optitrust(*map(str, arguments), stdout=report) for _ in range(runs))
        return Run(json.loads(report.read_text())["egraph"]["nodes"], costs[runs // 2], output.read_bytes())


def plot(results: dict[str, dict[Problem, Run]], path: Path) -> None:
    # Imported last, since a child's peak memory counts that of this process when it starts.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 6), layout="constrained")
    for (nodes, seconds), series in zip(figure.subplots(2, 3).T, ("depth", "holes", "stages"), strict=True):
        for label, runs in results.items():
            points = [(problem.size, run) for problem, run in runs.items() if problem.series == series]
            sizes = [size for size, _ in points]
            nodes.semilogy(sizes, [run.nodes for _, run in points], marker="o", label=label)
            seconds.semilogy(sizes, [run.cost.seconds for _, run in points], marker="o")
        nodes.set(ylabel="e-nodes")
        seconds.set(xlabel=series, ylabel="seconds")
    figure.axes[0].legend()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="the median run is shown")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="compared with one job")
    parser.add_argument("--plot", type=Path, default=ROOT / "target/search.svg", help="where to draw the plot")
    args = parser.parse_args()

    alone: dict[Problem, Run] = {}
    together: dict[Problem, Run] = {}
    unguided: dict[Problem, Run] = {}
    columns = ["e-nodes", "seconds", "MB", f"speed-up on {args.jobs} jobs", "unguided e-nodes", "unguided seconds"]
    print_header("problem", *columns)
    for problem in problems():
        one = alone[problem] = explore(problem, args.runs, "--jobs=1")
        many = together[problem] = explore(problem, args.runs, f"--jobs={args.jobs}")
        if not problem.has_choices:
            unguided[problem] = explore(problem, args.runs, "--jobs=1", "--unguided")
        saturated = unguided.get(problem)
        if any(other.code != one.code for other in (many, saturated) if other):
            raise SystemExit(f"{problem.series} {problem.size}: the results differ")
        print_row(
            f"{problem.series} {problem.size}" if problem.size else f"`{problem.series}`",
            f"{one.nodes:,}",
            f"{one.cost.seconds:.2f}",
            f"{one.cost.megabytes:.0f}",
            f"{one.cost.seconds / many.cost.seconds:.2f}x",
            f"{saturated.nodes:,}" if saturated else "",
            f"{saturated.cost.seconds:.2f}" if saturated else "",
        )
    args.plot.parent.mkdir(parents=True, exist_ok=True)
    plot({"guided, 1 job": alone, f"guided, {args.jobs} jobs": together, "unguided, 1 job": unguided}, args.plot)
    print(f"\nThe plot is in {args.plot}")


if __name__ == "__main__":
    main()
