#!/usr/bin/env python3
"""Times the jobs on which users wait longest, each beside its peer.

Times are by the clock, the least of --runs, and memory is the peak of the largest process.
"""

import argparse
import json
import math
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import scaling

Cost = tuple[float, float]
KERNELS = Path(__file__).resolve().parent / "kernels"
BUDGET = 60
#: The bits before and after the point that the tuning starts from.
GIVEN = {"x": (8, 16), "w1": (8, 16), "a1": (12, 20), "h": (8, 16), "w2": (8, 16), "a2": (12, 20)}
SCHEDULE = "func.func(affine-loop-tile{tile-size=16},affine-loop-unroll{unroll-factor=4})"
ENDLESS = """func.func @f() -> i8 {
  %zero = arith.constant 0 : i8
  %two = arith.constant 2 : i8
  %odd = arith.constant 7 : i8
  %last = scf.while (%i = %zero) : (i8) -> i8 {
    %goes = arith.cmpi ne, %i, %odd : i8
    scf.condition(%goes) %i : i8
  } do {
  ^bb0(%i: i8):
    %next = arith.addi %i, %two : i8
    scf.yield %next : i8
  }
  return %last : i8
}"""


def network(types: dict[str, tuple[int, int]]) -> str:
    """Two dense layers with a ReLU between."""
    aliases = (f"!{name} = !allo.Fixed<{sum(bits)}, {bits[1]}>\n" for name, bits in types.items())
    return "".join(aliases) + (KERNELS / "two-layers.mlir").read_text()


def write_network_data() -> None:
    draw = random.Random(1)

    def matrix(rows: int, columns: int, spread: float) -> list[list[float]]:
        return [[draw.gauss(0, spread) for _ in range(columns)] for _ in range(rows)]

    def times(weights: list[list[float]], row: list[float]) -> list[float]:
        return [sum(w * v for w, v in zip(each, row, strict=True)) for each in weights]

    samples, first, second = matrix(200, 16, 1), matrix(8, 16, 0.3), matrix(4, 8, 0.4)
    answers = [times(second, [max(v, 0) for v in times(first, row)]) for row in samples]
    for name, value in {"x": samples, "w1": first, "w2": second, "y": answers}.items():
        Path(f"{name}.json").write_text(json.dumps(value))


def cells_of(path: str) -> list[float]:
    return [cell for row in json.loads(Path(path).read_text()) for cell in row]


class Bench:
    def __init__(self, program: Path, runs: int) -> None:
        self.program, self.runs = str(program.resolve()), runs
        self.data = ["--input=arg0=x.json", "--input=arg1=w1.json", "--input=arg2=w2.json"]
        self.bits: dict[str, int] = {}

    def command(self, *words: str, status: int = 0) -> Cost:
        costs = []
        for _ in range(self.runs):
            start = time.monotonic()
            with open("output.txt", "w") as output:
                process = subprocess.Popen([self.program, *words], stdout=output, stderr=output)
            _, ending, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(ending)
            if process.returncode != status:
                raise SystemExit(f"{words} failed:\n{Path('output.txt').read_text()[:2000]}")
            costs.append((time.monotonic() - start, usage.ru_maxrss / 1024))
        return min(costs)

    def on(self, lines: Iterable[str], verb: str, *flags: str, status: int = 0) -> Cost:
        with open("k.mlir", "w") as file:
            file.writelines(f"{line}\n" for line in lines)
        Path("two.json").write_text('{"inputs": [3, 5]}')
        given = ["--input=two.json"] if verb == "run" else []
        return self.command(verb, "k.mlir", *given, *flags, status=status)

    def tune(self) -> Cost:
        write_network_data()
        budget = ["--expect=ret0=y.json", f"--sqnr={BUDGET}", "--out=tuned.mlir", "--format=json"]
        cost = self.on([network(GIVEN)], "tune", *self.data, *budget)
        self.bits["tune"] = json.loads(Path("output.txt").read_text())["bits"]
        return cost

    def sqnr(self, types: dict[str, tuple[int, int]]) -> float:
        Path("k.mlir").write_text(network(types))
        words = [self.program, "run", "k.mlir", *self.data, "--output=ret0=got.json"]
        if subprocess.run(words, capture_output=True, check=False).returncode:
            return -math.inf
        got, right = cells_of("got.json"), cells_of("y.json")
        noise = sum((a - b) ** 2 for a, b in zip(got, right, strict=True))
        return 10 * math.log10(sum(b * b for b in right) / noise)

    def greedy(self) -> Cost:
        """What a user would write: each type in turn loses a bit while the budget holds."""
        start, types, before = time.monotonic(), dict(GIVEN), None
        while types != before:
            before = dict(types)
            for name in types:
                for whole, fraction in ((1, 0), (0, 1)):
                    less = (types[name][0] - whole, types[name][1] - fraction)
                    if min(less) >= 0 and self.sqnr({**types, name: less}) >= BUDGET:
                        types[name] = less
        self.bits["the greedy script"] = sum(map(sum, types.values()))
        return time.monotonic() - start, math.nan


def table(size: int) -> Iterable[str]:
    kind = f"memref<{size}xi32>"
    digits = random.Random(1).randbytes(4 * size).hex()
    yield f'memref.global constant @table : {kind} = dense<"0x{digits}">'
    yield f"func.func @f(%a: i32, %b: i32) -> i32 {{\n%m = memref.get_global @table : {kind}"
    yield from scaling.total(kind, size)


def jobs(bench: Bench) -> dict[str, tuple[Callable[[], Cost], str, Callable[[], Cost]]]:
    gemm = (KERNELS / "gemm.mlir").read_text().replace("128", "1024")
    on, chain, functions = bench.on, scaling.chain, scaling.functions
    return {
        "tuning two layers": (bench.tune, "a greedy script", bench.greedy),
        "C-sim of a 10 MB constant": (
            lambda: on(table(2_500_000), "run", "--engine=csim"),
            "the JIT",
            lambda: on(table(2_500_000), "run", "--engine=jit"),
        ),
        "C-sim of 100,000 ops": (
            lambda: on(chain(100_000), "run", "--engine=csim"),
            "30,000 ops",
            lambda: on(chain(30_000), "run", "--engine=csim"),
        ),
        "the JIT on 100,000 ops": (
            lambda: on(scaling.statements(33_333), "run", "--engine=jit"),
            "--opt 0",
            lambda: on(scaling.statements(33_333), "run", "--engine=jit", "--opt=0"),
        ),
        "a check of 10,000 functions": (
            lambda: on(functions(10_000), "check"),
            "1000 functions",
            lambda: on(functions(1000), "check"),
        ),
        "a 1024^3 GEMM against its schedule": (
            lambda: on([gemm], "check", f"--pipeline={SCHEDULE}"),
            "one trial on the interpreter and the JIT",
            lambda: on([gemm], "check", "--engines=interp,jit", "--trials=1"),
        ),
        "an endless loop": (
            lambda: on([ENDLESS], "check", status=3),
            "a loop that ends",
            lambda: on([ENDLESS.replace("constant 7", "constant 8")], "check"),
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parents[1] / "build/bin/bittrue"
    parser.add_argument("--bittrue", type=Path, default=built)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--filter", default="", help="a regular expression, such as C-sim")
    arguments = parser.parse_args()
    bench = Bench(arguments.bittrue, arguments.runs)
    chosen = {name: job for name, job in jobs(bench).items() if re.search(arguments.filter, name)}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name, (ours, peer, theirs) in chosen.items():
            (seconds, memory), (peer_seconds, peer_memory) = ours(), theirs()
            print(
                f"{name}: {seconds:.2f} s and {memory:.0f} MiB; {seconds / peer_seconds:.3g} times "
                f"the time and {memory / peer_memory:.2g} times the memory of {peer}",
                flush=True,
            )
    for who, bits in bench.bits.items():
        print(f"{who} reached {bits} bits")


if __name__ == "__main__":
    main()
