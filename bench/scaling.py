#!/usr/bin/env python3
"""Measures how time and memory grow when a job is made ten times as large.

It exits with 1 if either grows more than twelvefold. Time is the CPU time of every process
that a command starts, and memory the peak of the largest one; each is the least of --runs.
"""

import argparse
import contextlib
import ctypes
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from fuzzing import SET_CHILD_SUBREAPER

GOAL = 12
OPS = ["addi", "muli", "xori", "subi"]
COMMANDS = {
    "lint": ["lint"],
    "run": ["run"],
    "profile": ["profile"],
    "check-interp": ["check", "--engines=interp"],
    "check-jit": ["check", "--engines=interp,jit"],
    "check-csim": ["check", "--engines=interp,csim"],
}


def chain(size: int) -> Iterator[str]:
    """Each op uses the one before."""
    yield "func.func @f(%v0: i32, %b: i32) -> i32 {"
    for i in range(size):
        yield f"%v{i + 1} = arith.{OPS[i % 4]} %v{i}, %b : i32"
    yield f"return %v{size} : i32 }}"


def statements(size: int) -> Iterator[str]:
    """An unrolled loop over one buffer, with the frontends' marks."""
    yield 'func.func @f(%a: i32, %b: i32) -> memref<64xi32> attributes {itypes="uu", otypes="u"} {'
    yield '%m = memref.alloc() {name = "m", unsigned} : memref<64xi32>'
    yield "linalg.fill ins(%a : i32) outs(%m : memref<64xi32>)"
    for i in range(size):
        yield f"%x{i} = affine.load %m[{i * 7 % 64}] {{unsigned}} : memref<64xi32>"
        yield f"%y{i} = arith.{OPS[i % 4]} %x{i}, %b {{unsigned}} : i32"
        yield f'affine.store %y{i}, %m[{i % 64}] {{to = "m"}} : memref<64xi32>'
    yield "return %m : memref<64xi32> }"


def functions(size: int) -> Iterator[str]:
    for i in range(size):
        yield f"func.func @g{i}(%a: i32, %b: i32) -> i32 {{"
        yield f"%r = arith.{OPS[i % 4]} %a, %b : i32\nreturn %r : i32 }}"
    yield "func.func @f(%v0: i32, %b: i32) -> i32 {"
    for i in range(size):
        yield f"%v{i + 1} = call @g{i}(%v{i}, %b) : (i32, i32) -> i32"
    yield f"return %v{size} : i32 }}"


def buffers(size: int) -> Iterator[str]:
    """Stages, each a loop from one buffer to the next."""
    yield "func.func @f(%a: i32, %b: i32) -> memref<4xi32> {"
    yield "%m0 = memref.alloc() : memref<4xi32>"
    yield "linalg.fill ins(%a : i32) outs(%m0 : memref<4xi32>)"
    for i in range(size):
        yield f'%m{i + 1} = memref.alloc() {{name = "m{i + 1}"}} : memref<4xi32>'
        yield f"affine.for %i = 0 to 4 {{\n%x = affine.load %m{i}[%i] : memref<4xi32>"
        yield f"%y = arith.{OPS[i % 4]} %x, %b : i32"
        yield f"affine.store %y, %m{i + 1}[%i] : memref<4xi32> }}"
    yield f"return %m{size} : memref<4xi32> }}"


def total(kind: str, size: int) -> Iterator[str]:
    yield f"%sum = affine.for %i = 0 to {size} iter_args(%s = %a) -> i32 {{"
    yield f"%x = affine.load %m[%i] : {kind}\n%y = arith.addi %s, %x : i32\naffine.yield %y : i32"
    yield "}\nreturn %sum : i32 }"


def constant(size: int) -> Iterator[str]:
    kind = f"memref<{size}xi32>"
    yield f"memref.global constant @table : {kind} = dense<[1"
    yield from (f", {i * 7919 % 65521}" for i in range(1, size))
    yield f"]>\nfunc.func @f(%a: i32, %b: i32) -> i32 {{\n%m = memref.get_global @table : {kind}"
    yield from total(kind, size)


def elementwise(size: int) -> Iterator[str]:
    kind = f"memref<{size}xi32>"
    yield f"func.func @f(%m: {kind}, %b: i32) {{\naffine.for %i = 0 to {size} {{"
    yield f"%x = affine.load %m[%i] : {kind}\n%y = arith.muli %x, %b : i32"
    yield f"affine.store %y, %m[%i] : {kind} }}\nreturn }}"


def two_numbers(_: int) -> Iterator[str]:
    yield '{"inputs": [3, 5]}'


def many_numbers(size: int) -> Iterator[str]:
    yield '{"inputs": [[1'
    yield from (f", {i * 7919 % 65521}" for i in range(1, size))
    yield "], 5]}"


@dataclass
class Job:
    kernel: Callable[[int], Iterator[str]]
    size: int
    data: Callable[[int], Iterator[str]] = two_numbers
    # What `check` and `profile` run on, with {} for the size.
    inputs: str = "--trials=64"
    # Native compilers get a smaller one.
    native_size: int | None = None


JOBS = {
    "chain": Job(chain, 10_000, native_size=1000),
    "statements": Job(statements, 3000, native_size=300),
    "functions": Job(functions, 2000, native_size=200),
    "buffers": Job(buffers, 2000, native_size=100),
    "constant": Job(constant, 100_000),
    "elements": Job(elementwise, 100_000, many_numbers),
    "data": Job(elementwise, 400_000, many_numbers, "--input=data.json"),
    "trials": Job(lambda _: elementwise(16), 100_000, lambda _: many_numbers(16), "--trials={}"),
}


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds and MiB."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(f"{command} ended with {process.returncode}:\n{output.read(2000).decode()}")
    usages = [usage]
    with contextlib.suppress(ChildProcessError):
        while True:
            usages.append(os.wait3(0)[2])
    seconds = sum(each.ru_utime + each.ru_stime for each in usages)
    return seconds, max(each.ru_maxrss for each in usages) / 1024


def cost(command: list[str], job: Job, size: int, runs: int) -> tuple[float, float]:
    flags = {"lint": [], "run": ["--input=data.json"]}.get(command[1], [job.inputs.format(size)])
    with tempfile.TemporaryDirectory() as scratch:
        # Line by line, since a child's peak memory starts from that of this process.
        for name, lines in {"k.mlir": job.kernel, "data.json": job.data}.items():
            with Path(scratch, name).open("w") as file:
                file.writelines(f"{line}\n" for line in lines(size))
        costs = [measure([*command, "k.mlir", *flags], Path(scratch)) for _ in range(runs)]
    return min(seconds for seconds, _ in costs), min(memory for _, memory in costs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).parents[1] / "build/bin/bittrue"
    parser.add_argument("--bittrue", type=Path, default=built)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--filter", default="", help="a regular expression, such as chain/lint")
    arguments = parser.parse_args()
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1)
    worst = 0.0
    for shape, job in JOBS.items():
        for name, words in COMMANDS.items():
            if not re.search(arguments.filter, f"{shape}/{name}") or (
                shape == "trials" and name in ("lint", "run")
            ):
                continue
            size = name in ("check-jit", "check-csim") and job.native_size or job.size
            command = [str(arguments.bittrue.resolve()), *words]
            small, large = (cost(command, job, each, arguments.runs) for each in (size, 10 * size))
            time, memory = large[0] / small[0], large[1] / small[1]
            worst = max(worst, time, memory)
            print(
                f"{shape + '/' + name:24}{size:8,} to {10 * size:9,}"
                f"{small[0]:8.2f} to{large[0]:6.2f} s{time:5.1f}x"
                f"{small[1]:7.0f} to{large[1]:5.0f} MiB{memory:5.1f}x",
                flush=True,
            )
    return int(worst > GOAL)


if __name__ == "__main__":
    sys.exit(main())
