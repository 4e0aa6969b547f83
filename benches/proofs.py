"""Runs `optitrust verify` on the outputs for the kernels and the examples, and times the check of an output."""

import argparse
import json
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tool import ROOT, optitrust, print_header, print_row

EXAMPLES, SKETCHES = ROOT / "examples", ROOT / "sketches"
MATMUL = EXAMPLES / "matmul/matmul.c"
SECONDS, MEGABYTES = 5, 1000


@dataclass(frozen=True)
class Subject:
    """A function, and the command that rewrites it."""

    name: str
    source: Path
    function: str
    command: tuple[str | Path, ...]
    fp: str = "strict"

    def rewrite(self, folder: Path) -> Path:
        output = folder / f"{self.name}.c"
        optitrust(*self.command, self.source, "--function", self.function, "--fp", self.fp, "-o", output)
        return output

    def verify(self, output: Path) -> list[str | Path]:
        return ["verify", self.source, output, "--function", self.function, "--fp", self.fp]


def subjects() -> list[Subject]:
    kernels = sorted((ROOT / "benches/kernels").glob("*.c"))
    return [
        *(Subject(source.stem, source, "kernel", ("optimize",)) for source in kernels),
        *(Subject(name, MATMUL, "mm", ("explore", SKETCHES / f"{name}.txt")) for name in ("matmul-tvm", "matmul-blis")),
        Subject("harris", EXAMPLES / "harris/harris.c", "harris", ("explore", SKETCHES / "harris.txt"), "relaxed"),
        Subject("rowsum", EXAMPLES / "rowsum/rowsum.c", "rowSum", ("replay", EXAMPLES / "rowsum/rowsum.star")),
    ]


def time_of_check(folder: Path, function: str, rounds: int) -> float:
    """What the check adds to the README's example: its script, beside one with a trusted step, which has no check."""
    script, output = folder / "checked.star", folder / "mm.c"
    optitrust("explore", SKETCHES / "matmul-tvm.txt", MATMUL, "--function", function, "-o", output, "--script", script)
    before, step, after = script.read_text().rpartition("Omp.parallel_for(")
    arguments, _, rest = after.partition(")\n")
    trusted = folder / "trusted.star"
    trusted.write_text(f'{before}{step}{arguments}, trust="it is only timed")\n{rest}')
    pairs = [[optitrust("replay", it, MATMUL, "-o", output).seconds for it in (script, trusted)] for _ in range(rounds)]
    return statistics.median(checked - unchecked for checked, unchecked in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--rounds", type=int, default=9, help="for timing the check")
    options = parser.parse_args()
    costs, proved = [], 0
    print_header("function", "proved", "sizes", "s", "MB")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for subject in (it for it in subjects() if it.name in options.names or not options.names):
            output = subject.rewrite(folder)
            if output.read_bytes() == subject.source.read_bytes():
                continue
            cost = optitrust(*subject.verify(output), "--json", stdout=folder / "report.json")
            report = json.loads((folder / "report.json").read_text())
            costs.append(cost)
            proved += report["proved"] and cost.seconds < SECONDS and cost.megabytes < MEGABYTES
            verdict = "yes" if report["proved"] else f"no: {report['why_unproved']}"
            print_row(subject.name, verdict, len(report["sizes"]), f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}")
        print(f"\n{proved} of {len(costs)} changed functions are proved in under {SECONDS} s and {MEGABYTES} MB.")
        print(f"The median time is {statistics.median(cost.seconds for cost in costs):.1f} s.")
        for function in ("mm1024", "mm"):
            seconds = time_of_check(folder, function, options.rounds)
            print(f"The check of the output adds {seconds:.2f} s for {function}.")


if __name__ == "__main__":
    main()
