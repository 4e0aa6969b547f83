"""The time and memory of `optitrust explore` with the TVM sketch, as the code round the kernel grows."""

import argparse
import tempfile
from pathlib import Path

from tool import ROOT, optitrust, print_header, print_row

SOURCE = (ROOT / "examples/matmul/matmul.c").read_text()
NEIGHBOUR = """
/* Smooths a row. */
static inline double smooth{0}(int n, double *row) {{
  double total = {0};
  for (int i = 1; i < n - 1; i++) {{
    row[i] = (row[i - 1] + row[i] + row[i + 1]) / 3;
    if (row[i] > 0) total += row[i];
  }}
  return total;
}}
"""
NEST = "  for (int r = 0; r < 64; r++)\n    for (int c = 0; c < 64; c++) grid[r][c] += {0} * grid[c][r];\n"


def in_long_file(lines: int) -> str:
    neighbours = [NEIGHBOUR.format(number) for number in range(lines // NEIGHBOUR.count("\n"))]
    neighbours.insert(len(neighbours) // 2, SOURCE)
    return "".join(neighbours)


def beside_nests(count: int) -> str:
    body, end = SOURCE.rsplit("}", 1)
    return "double grid[64][64];\n" + body + "".join(map(NEST.format, range(count))) + "}" + end


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="the median run is shown")
    args = parser.parse_args()

    inputs = {"matmul.c": SOURCE}
    inputs |= {f"in a file of {lines:,} lines": in_long_file(lines) for lines in (2_000, 20_000, 200_000)}
    inputs |= {f"in a function with {count:,} other nests": beside_nests(count) for count in (10, 100, 1000)}
    print_header("input", "seconds", "MB")
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "input.c"), Path(folder, "output.c")
        for name, text in inputs.items():
            source.write_text(text)
            sketch = ROOT / "sketches/matmul-tvm.txt"
            cost = sorted(optitrust("explore", sketch, source, "-o", output) for _ in range(args.runs))[args.runs // 2]
            print_row(name, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}")


if __name__ == "__main__":
    main()
