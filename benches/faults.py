"""Plants faults in our own outputs, one at a time, and counts those that `optitrust verify --overlap` catches.

A fault that it passes may be harmless. It counts as missed if it is a race, or if the compiled code differs in further
calls.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from proofs import Subject, subjects
from tool import print_header, print_row

Edit = tuple[int, int, str]
"""The start and end of some text, and what replaces it."""

LOOP = re.compile(
    r"for \(\w+ (?P<index>\w+) = (?P<start>[^;]+); (?P=index) <=? (?P<stop>[^;]+); (?P=index)(?P<step>[^)]+)\)"
)
STORE = re.compile(r"(?m)^ *(?:for .*\) )?(?P<statement>[*\w][^;\n{]* [-+*/]?= [^;{]*);$")
LARGE, SMALL, SQUARE, WIDE = 1100, 41, 530, 70
DISTANCES = (-3, 2 * WIDE + 1)

SUMS = """long kernel(int n, int m, const int *a, int *rows) {
  long total = 0;
  int most = 0, odd = 0, bits = 0, j, own;
  for (int i = 0; i < n; i++) {
    own = 0;
    for (j = 0; j < m; j++) own += a[i * m + j] & 255;
    rows[i] = own;
    total += own;
    most = own > most ? own : most;
    odd += own & 1;
    bits ^= own;
  }
  return total + most + odd + bits;
}
"""
"""No kernel's output has a clause, so this one is added."""


def closing(text: str, start: int) -> int:
    """The position after the bracket that closes the one at `start`."""
    depth = 0
    for position in range(start, len(text)):
        depth += (text[position] == "(") - (text[position] == ")")
        if depth == 0:
            return position + 1
    raise ValueError("unbalanced brackets")


def bounds(text: str) -> Iterator[Edit]:
    for loop in LOOP.finditer(text):
        yield *loop.span("start"), f"({loop['start']}) + 1"
        yield *loop.span("stop"), f"({loop['stop']}) - 1"
        # One more tile would be empty.
        if loop["step"] == "++":
            yield *loop.span("stop"), f"({loop['stop']}) + 1"


def partial_tiles(text: str) -> Iterator[Edit]:
    for loop in LOOP.finditer(text):
        if size := re.fullmatch(r" \+= (\d+)", loop["step"]):
            yield *loop.span("stop"), f"({loop['stop']}) - ({size[1]} - 1)"
    for other in re.finditer(r"(?m)^    +\} else \{", text):
        yield *other.span(), "} else if (0) {"


def operands(text: str) -> Iterator[Edit]:
    indices = {loop["index"] for loop in LOOP.finditer(text)}
    operand = r"\w+(?:\[[^][]*\])*"
    for store in STORE.finditer(text):
        offset, statement = store.start("statement"), store["statement"]
        for pair in re.finditer(rf"(?<![\w\]]) ?({operand}) ([-/]) ({operand})(?![(\w])", statement):
            yield offset + pair.start(1), offset + pair.end(), f"{pair[3]} {pair[2]} {pair[1]}"
        names = [name for name in re.finditer(r"\b\w+\b", statement) if name[0] in indices]
        for first, second in zip(names, names[1:], strict=False):
            if first[0] != second[0] and statement[first.end() : second.start()] != " + ":
                swapped = second[0] + statement[first.end() : second.start()] + first[0]
                yield offset + first.start(), offset + second.end(), swapped


def clauses(text: str) -> Iterator[Edit]:
    yield from ((*clause.span(), "") for clause in re.finditer(r" (reduction|\w*private)\([^)]*\)", text))
    yield from ((*pragma.span(), "omp parallel") for pragma in re.finditer(r"omp parallel for(?= if\(!)", text))


def guards(text: str) -> Iterator[Edit]:
    for test in re.finditer(r"\b(ot_apart|if )\(", text):
        end = closing(text, test.end() - 1)
        if "allocate(" not in text[test.start() : end]:
            yield test.start(), end, "1" if test[1] == "ot_apart" else "if (1)"


RACE = "a missing clause"
KINDS: dict[str, Callable[[str], Iterator[Edit]]] = {
    "a bound off by one": bounds,
    "a dropped partial tile": partial_tiles,
    "swapped operands": operands,
    RACE: clauses,
    "a guard that always passes": guards,
}


@dataclass(frozen=True)
class Fault:
    kind: str
    subject: Subject
    text: str
    edit: Edit

    def __str__(self) -> str:
        start, end, new = self.edit
        return f"{self.subject.name}.c:{self.text.count(chr(10), 0, start) + 1}: `{new}` for `{self.text[start:end]}`"


def faults_of(subject: Subject, folder: Path) -> Iterator[Fault]:
    """Those in the function's new code, which ends where the original stands as the fallback."""
    text = subject.rewrite(folder).read_text()
    if text == subject.source.read_text():
        return
    start = text.index(f" {subject.function}(")
    end = text.index("\n}\n", start)
    if "apart(" in text[start:end] or "allocate(" in text[start:end]:
        end = max(text.rfind("\n  } else {", start, end), start) if "\n  } else {" in text[start:end] else end
    for kind, plant in KINDS.items():
        for first, last, new in plant(text[start:end]):
            yield Fault(kind, subject, text, (start + first, start + last, new))


def verify(fault: Fault, file: Path, *options: str) -> tuple[int, str]:
    command = [os.environ["OPTITRUST"], *fault.subject.verify(file), "--json", *options]
    finished = subprocess.run(command, capture_output=True, text=True)
    return finished.returncode, json.loads(finished.stdout).get("error", {}).get("message", "")


def telling_calls(fault: Fault) -> list[list[str]]:
    """Each size in turn far past the tiles. If a guard is gone, its buffers overlap at several distances instead."""
    parameters = re.findall(rf"(?s) {fault.subject.function}\((.*?)\) \{{", fault.subject.source.read_text())[0]
    sizes = re.findall(r"(?:^|,\s+)(?:int|long|size_t) (\w+)(?=,|$)", parameters)
    if guard := re.match(
        r"ot_apart\((\w+),.*?sizeof\([^)]*\),\s+(\w+),", fault.text[slice(*fault.edit[:2])], re.DOTALL
    ):
        first, second = sorted(guard.groups(), key=lambda name: re.sub(r"\W", " ", f" {parameters} ").find(f" {name} "))
        return [[f"{second}={first}+{cells}", *(f"{size}={WIDE}" for size in sizes)] for cells in DISTANCES]
    largest = LARGE if len(sizes) > 1 else SQUARE
    return [[f"{size}={largest if size == large else SMALL}" for size in sizes] for large in sizes]


def outcome(fault: Fault) -> str:
    start, end, new = fault.edit
    with tempfile.NamedTemporaryFile("w", suffix=".c") as file:
        file.write(fault.text[:start] + new + fault.text[end:])
        file.flush()
        status, message = verify(fault, Path(file.name), "--overlap")
        if status == 1:
            return "caught"
        if status == 2 and "never ran" not in message:
            return "invalid"
        failure = "missed" if status == 0 else "never ran"
        if fault.kind == RACE:
            return failure
        for call in telling_calls(fault):
            arguments = (f"--arg={argument}" for argument in call)
            if verify(fault, Path(file.name), "--effort=0", "--cflags=-O1 -fopenmp", *arguments)[0] == 1:
                return failure
        return "harmless"


def in_turns(faults: list[Fault], group: Callable[[Fault], object]) -> list[Fault]:
    """The groups take turns, for as long as each has faults left."""
    turns: defaultdict[object, Iterator[int]] = defaultdict(count)
    return sorted(faults, key=lambda fault: next(turns[group(fault)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=1000, help="how many that change the behaviour")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sums-source.c").write_text(SUMS)
        (folder / "sums.star").write_text('Omp.parallel_for([cFor("i")])\n')
        sums = Subject("sums", folder / "sums-source.c", "kernel", ("replay", folder / "sums.star"))
        faults = [fault for subject in [*subjects(), sums] for fault in faults_of(subject, folder)]
        random.Random(options.seed).shuffle(faults)
        faults = in_turns(in_turns(faults, lambda it: (it.kind, it.subject)), lambda it: it.kind)
        counts: Counter[tuple[str, str]] = Counter()
        with ThreadPoolExecutor(options.jobs) as pool:
            for fault, result in zip(faults, pool.map(outcome, faults), strict=True):
                counts[fault.kind, result] += 1
                counts["all", result] += 1
                if result != "caught":
                    print(f"{counts['all', 'caught']} caught, then {result}: {fault}", flush=True)
                if sum(counts["all", it] for it in ("caught", "never ran", "missed")) == options.faults:
                    pool.shutdown(cancel_futures=True)
                    break
    columns = ("caught", "never ran", "missed", "harmless")
    print_header("fault", *columns)
    for kind in [*KINDS, "all"]:
        print_row(kind, *(counts[kind, column] for column in columns))


if __name__ == "__main__":
    main()
