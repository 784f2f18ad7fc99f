#!/usr/bin/env python3
"""Measures what `bittrue fuzz` finds, how fast, and in how much memory.

Each mode prints its figures, and exits with 1 if they miss the goal that its
help states. CPU times count every process that a campaign starts.
"""

import argparse
import contextlib
import ctypes
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SET_CHILD_SUBREAPER = 36
TRIVIAL = "func.func @main() { return }"
PEER = (
    "mlir-opt-22 --convert-to-llvm --reconcile-unrealized-casts"
    " | mlir-runner-22 -O0 -e main -entry-point-result=void"
)
MARKER = "// bittrue reproducer\n"
# These faults change the graph itself, so no sound twin of it can be run.
RULE_OF_FAULT = {
    "tosa-conv-result-type": "tosa-result-type",
    "tosa-zero-point-attributes": "tosa-zero-point-attribute",
}
# `fuzz` takes these with the interpreter alone, but they do not change its answers.
ENGINE_OF_FAULT = {
    "unmarked-select": "csim",
    "unmarked-slice": "csim",
    "tosa-average-input-type": "jit",
}


def cpu_seconds() -> float:
    """Of all children so far, with the orphans that this process adopted."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def resident_bytes(pid: int) -> int:
    """Of a process and its descendants, less the files that they have mapped."""
    try:
        status = Path(f"/proc/{pid}/status").read_text().split("RssAnon:")
        lists = [each.read_text() for each in Path(f"/proc/{pid}").glob("task/*/children")]
    except OSError:
        return 0
    own = int(status[1].split()[0]) * 1024 if len(status) > 1 else 0
    return own + sum(resident_bytes(int(child)) for child in " ".join(lists).split())


@dataclass
class Campaign:
    """One folder, over all the runs that have gone into it."""

    bittrue: Path
    folder: Path
    flags: list[str]
    wall: float = 0
    cpu: float = 0

    def run(self, *more: str, watch: Callable[[int], None] | None = None) -> Json:
        command = [str(self.bittrue), "fuzz", "--out", str(self.folder), "--format=json"]
        start, cpu_before = time.monotonic(), cpu_seconds()
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen([*command, *self.flags, *more], stdout=output, stderr=errors)
            while watch and process.poll() is None:
                watch(process.pid)
                time.sleep(1)
            status = process.wait()
            self.wall += time.monotonic() - start
            self.cpu += cpu_seconds() - cpu_before
            output.seek(0)
            errors.seek(0)
            if status not in (0, 1):
                sys.exit(f"fuzz ended with {status}:\n{(errors.read() + output.read()).decode()}")
            report: Json = json.load(output)
        return report

    def run_until(self, found: Callable[[Json], bool], step: int, most: int) -> Json:
        """Lets the campaign grow, so that it costs little more than it must."""
        programs = 0
        while True:
            programs = min(programs + max(step, programs // 2), most)
            report = self.run(f"--programs={programs}")
            if found(report) or programs == most:
                return report

    def tally(self) -> Json:
        state = json.loads((self.folder / "campaign.json").read_text())
        tally: Json = state["ledgers"][0]["tally"]
        return tally

    def sample_of(self, finding: Json) -> tuple[str, Json]:
        """The key under which the ledger has the finding, and its entry there."""
        text = Path(finding["reproducer"]).read_text()
        return next(
            (key, sample)
            for key, failures in self.tally()["failures"].items()
            for sample in failures["samples"]
            if sample["files"][".mlir"] == text
        )

    def times(self) -> str:
        return f"{self.wall:.1f} s, {self.cpu:.1f} s of CPU"


@dataclass
class Bench:
    bittrue: Path
    root: Path
    jobs: int
    only: list[str]
    programs: int = 1000

    def campaign(self, name: str, *flags: str, jobs: int = 0) -> Campaign:
        return Campaign(self.bittrue, self.root / name, [f"--jobs={jobs or self.jobs}", *flags])

    def call(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.bittrue), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def fails_again(self, finding: Json, *flags: str) -> bool:
        report = json.loads(
            self.call("check", finding["reproducer"], "--format=json", *flags).stdout
        )
        return any(
            all(again.get(key) == finding.get(key) for key in ("kind", "rule", "pass", "severity"))
            for again in report["findings"]
        )

    def comes_from(self, fault: str, seed: int, campaign: Campaign, finding: Json) -> bool:
        """Whether the fault is the cause of the finding, and not a real bug."""
        if finding["rule"].startswith("fuzzer-"):
            return False
        if fault in RULE_OF_FAULT:
            return bool(finding["rule"] == RULE_OF_FAULT[fault])
        key, sample = campaign.sample_of(finding)
        engine = next((each for each in ("jit", "csim") if key.startswith(each + " ")), "interp")
        ir, record = read_reproducer(finding)
        with tempfile.TemporaryDirectory() as scratch:
            if record.pop("against" if key.startswith("against ") else engine, None):
                # Only that rival got faulty IR, so let it run the sound IR, or leave it out.
                sound = Path(scratch, "sound.mlir")
                sound.write_text(f"{ir}{MARKER}// {json.dumps(record)}\n")
                control = ["check", str(sound)]
            elif fault.startswith("tosa-"):
                return False
            else:
                # The one program of this shard is the same, without the fault.
                index = sample["index"]
                control = ["fuzz", f"--out={scratch}", f"--seed={seed}"]
                control += [f"--shard={index}/{index + 1}", f"--programs={index + 1}"]
            return self.call(*control, f"--engines={engine}", "--jobs=1").returncode == 0

    def miscompiling(self, report: Json) -> set[str]:
        """The passes that alone make a reduced program give something else."""
        return {
            finding["pass"]
            for finding in report["findings"]
            if finding["kind"] in ("mismatch", "undefined")
            and "pass" in finding
            and self.fails_again(finding, f"--pipeline={last_pass(finding)}")
        }


def errors_of(report: Json) -> list[Json]:
    return [finding for finding in report["findings"] if finding["severity"] == "error"]


def read_reproducer(finding: Json) -> tuple[str, Json]:
    """Its IR and its record."""
    ir, record = Path(finding["reproducer"]).read_text().split(MARKER)
    return ir, json.loads("".join(line[2:] for line in record.splitlines()))


def last_pass(finding: Json) -> str:
    """The last pass of a reproducer's pipeline, with its options."""
    pipeline: str = read_reproducer(finding)[1]["pipeline"]
    step = pipeline[pipeline.rindex(finding["pass"]) :]
    name, options = finding["pass"], step.removeprefix(finding["pass"])
    return str(name + (options[: options.index("}") + 1] if options.startswith("{") else ""))


def engine_for(bench: Bench, fault: str) -> str:
    """The one engine that shows the fault. The others would only cost time."""
    if fault in ENGINE_OF_FAULT:
        return ENGINE_OF_FAULT[fault]
    with tempfile.TemporaryDirectory() as scratch:
        flags = [f"--out={scratch}", f"--fault={fault}", "--engines=interp", "--programs=1"]
        reached = re.search(r"only reaches (\w+)", bench.call("fuzz", *flags).stderr)
    return reached[1] if reached else "interp"


def hunt(bench: Bench, fault: str, engine: str, seed: int) -> tuple[str, list[int]]:
    """How one campaign fared, and the sizes of the fault's reproducers if they replay."""
    flags = [f"--fault={fault}", f"--engines={engine}", f"--seed={seed}"]
    campaign = bench.campaign(f"{fault}-{seed}", *flags)
    found: list[Json] = []

    def is_found(report: Json) -> bool:
        found[:] = [
            each for each in errors_of(report) if bench.comes_from(fault, seed, campaign, each)
        ]
        return bool(found)

    programs = campaign.run_until(is_found, 16, 2000)["programs"]
    if not found or not all(map(bench.fails_again, found)):
        return "NO REPLAY" if found else "MISSED", []
    ops = [campaign.sample_of(finding)[1]["ops"] for finding in found]
    return f"{programs:4} ({max(ops):2} ops)", ops


def faults(bench: Bench) -> bool:
    """Every seeded fault within 2,000 programs at five seeds; a median of 12 ops."""
    refusal = bench.call("fuzz", "--out", str(bench.root), "--fault=?").stderr
    print("For each seed, the programs checked and the largest reproducer")
    sizes: list[int] = []
    met = True
    for fault in bench.only or refusal.split("there are ")[1].strip().split(", "):
        engine = engine_for(bench, fault)
        hunts = [hunt(bench, fault, engine, seed) for seed in range(1, 6)]
        for _, ops in hunts:
            sizes += ops
            met &= bool(ops)
        print(f"{fault:28}{engine:6}", *(cell for cell, _ in hunts), flush=True)
    if not sizes:
        return False
    median = statistics.median(sizes)
    print(
        f"{len(sizes)} reproducers: a median of {median} ops, and at most {max(sizes)};"
        f" {cpu_seconds():.0f} s of CPU"
    )
    return met and median <= 12


def quiet(bench: Bench) -> bool:
    """An hour on one worker in flat memory, and no finding in 100,000 programs or more."""
    campaign = bench.campaign("quiet", jobs=1)
    samples: list[int] = []

    def watch(pid: int) -> None:
        samples.append(resident_bytes(pid))
        if len(samples) % 600 == 0:
            print(
                f"{len(samples) // 60:3} min: {statistics.mean(samples[-600:]) / 2**20:.0f} MiB",
                flush=True,
            )

    # The hour is one run, since a resumed campaign starts with fresh processes.
    report = campaign.run("--seconds=3600", watch=watch)
    if report["programs"] < 100_000:
        report = campaign.run("--programs=100000")
    print(
        f"{report['programs']} programs in {campaign.times()}; peak {max(samples) / 2**20:.0f} MiB"
    )
    for finding in report["findings"]:
        print(f"to be judged: {finding['reproducer']}: {finding['message']}")
    first, last = statistics.mean(samples[:600]), statistics.mean(samples[-600:])
    print(f"mean of the first and last ten minutes: {first / 2**20:.0f} and {last / 2**20:.0f} MiB")
    return not report["findings"] and last <= first * 1.1


def passes(bench: Bench) -> bool:
    """Wrong code in 6 passes within 30 minutes on two cores."""
    campaign = bench.campaign("random", "--pipeline=random")
    guilty: set[str] = set()

    def is_enough(report: Json) -> bool:
        guilty.update(bench.miscompiling(report))
        print(f"{report['programs']} programs, {campaign.times()}:", *sorted(guilty), flush=True)
        return len(guilty) >= 6 or campaign.cpu > 3600

    campaign.run_until(is_enough, 200, 10**6)
    return len(guilty) >= 6 and campaign.cpu <= 3600


def aimed(bench: Bench) -> bool:
    """Wrong code within a minute of CPU in each pass that is known to make it."""
    known = [
        "affine-loop-coalescing",
        "affine-loop-fusion",
        "affine-loop-invariant-code-motion",
        "affine-loop-tile{tile-size=2}",
        "affine-loop-unroll-jam{unroll-jam-factor=2}",
        "arith-int-range-narrowing{int-bitwidths-supported=32}",
        "canonicalize",
        "scf-for-loop-range-folding",
    ]
    met = True
    for number, pipeline in enumerate(bench.only or known):
        campaign = bench.campaign(f"aimed-{number}", f"--pipeline={pipeline}", "--engines=interp")
        report = campaign.run_until(lambda report: bool(bench.miscompiling(report)), 16, 10000)
        found = bool(bench.miscompiling(report))
        met &= found and campaign.cpu < 60
        verdict = "found" if found else "MISSED"
        print(
            f"{pipeline:54} {verdict} in {report['programs']} programs, {campaign.times()}",
            flush=True,
        )
    return met


def compiler(bench: Bench) -> bool:
    """The wrong ceildivsi of MLIR 19, from Debian's mlir-19-tools."""
    flag = "--compiler=mlir-opt-19 --arith-expand"
    campaign = bench.campaign("compiler", flag)

    def shown(report: Json) -> list[Json]:
        return [
            finding
            for finding in errors_of(report)
            if "arith.ceildivsi" in Path(finding["reproducer"]).read_text()
            and bench.fails_again(finding, flag)
        ]

    report = campaign.run_until(lambda report: bool(shown(report)), 32, 2000)
    print(f"{report['programs']} programs in {campaign.times()}")
    for finding in shown(report):
        print(Path(finding["reproducer"]).read_text())
    return bool(shown(report))


def peer_seconds() -> tuple[float, float]:
    """The wall and CPU time of one run of the peer, as a mean of several."""
    runs = 20
    start, cpu_before = time.monotonic(), cpu_seconds()
    for _ in range(runs):
        subprocess.run(PEER, shell=True, input=TRIVIAL, text=True, check=True)
    return (time.monotonic() - start) / runs, (cpu_seconds() - cpu_before) / runs


def speed(bench: Bench) -> bool:
    """Per program, 10 times as fast as `mlir-opt | mlir-runner`; 4 times with C-sim."""
    narrow = ["--max-width=64", "--opt=0"]
    bench.campaign("warm-up", *narrow).run("--programs=8")
    met = True
    for number, (flags, goal) in enumerate(
        [
            ([*narrow, "--engines=interp,jit"], 10),
            (narrow, 4),
            (["--engines=interp,jit"], 0),
            ([], 0),
        ]
    ):
        campaign = bench.campaign(f"speed-{number}", *flags, jobs=1)
        before = peer_seconds()
        programs = campaign.run(f"--programs={bench.programs}")["programs"]
        peer_wall, peer_cpu = map(statistics.mean, zip(before, peer_seconds(), strict=True))
        wall, cpu = campaign.wall / programs, campaign.cpu / programs
        tally = campaign.tally()
        print(
            f"{' '.join(flags) or 'the default mix'}: {tally['ops'] / programs:.0f} ops"
            f" and {tally['trials'] / programs:.1f} inputs a program\n"
            f"  wall {wall * 1e3:.1f} ms against {peer_wall * 1e3:.1f}: {peer_wall / wall:.2f} times;"
            f" CPU {cpu * 1e3:.1f} ms against {peer_cpu * 1e3:.1f}: {peer_cpu / cpu:.2f} times",
            flush=True,
        )
        met &= min(peer_wall / wall, peer_cpu / cpu) >= goal
        # A few programs have fewer than 64 inputs in all.
        met &= tally["ops"] >= 30 * programs and tally["trials"] >= 63 * programs
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--bittrue", type=Path, default=Path(__file__).parents[1] / "build/bin/bittrue"
    )
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a new folder in which the campaigns stay")
    modes = parser.add_subparsers(required=True)
    for mode in (faults, quiet, passes, aimed, compiler, speed):
        command = modes.add_parser(mode.__name__, help=mode.__doc__)
        command.set_defaults(mode=mode, only=[], programs=Bench.programs)
        if mode in (faults, aimed):
            command.add_argument("only", nargs="*", help="these in place of all")
        if mode is speed:
            command.add_argument("--programs", type=int, help="in each campaign; 1000 by default")
    arguments = parser.parse_args()
    if arguments.keep and arguments.keep.exists():
        parser.error("--keep needs a new folder, or its campaigns would only resume")
    # Workers are killed with their parents, and else nobody would count their time.
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as scratch:
        root = arguments.keep or Path(scratch)
        bench = Bench(arguments.bittrue, root, arguments.jobs, arguments.only, arguments.programs)
        return 0 if arguments.mode(bench) else 1


if __name__ == "__main__":
    sys.exit(main())
