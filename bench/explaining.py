#!/usr/bin/env python3
"""Measures how often an explanation names the op that a seeded fault touched.

It exits with 1 if that is so for less than 90% of the faults in the builder, the
lowering and the emitter.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from fuzzing import Bench, Json, engine_for, errors_of

# What stands in the line that each fault touches. `dropped-invert` leaves no op.
TOUCHED = {
    "dropped-invert": "(?!)",
    "dropped-unsigned-mark": r"\.load ",
    "literal-cut-to-32-bits": "arith.constant",
    "sign-extended-index": "arith.index_cast ",
    "signed-compare": "arith.cmpi s",
    "signed-divide": "arith.divsi",
    "signed-input-hint": "itypes",
    "unmarked-select": "arith.select",
    "unmarked-slice": "get_slice",
    "unsigned-fixed-compare": "cmp_fixed u",
    "view-offset-dropped": "memref.subview",
    "zero-extended-shift": "arith.extui",
    "arithmetic-unsigned-shift": "arith.shrui",
    "ceildiv-truncates": "arith.ceildivsi",
    "sign-extended-bit": "arith.extui.* i1 to",
    "signed-minimum": "arith.minui",
    "cast-mark-ignored": "arith.trunci",
    "floordiv-truncates": "arith.floordivsi",
    "rounded-float-literal": "arith.constant.* : f",
    "truncation-to-bool": "arith.trunci.* to i1$",
    "tosa-conv-result-type": "tosa.*conv",
    "tosa-zero-point-attributes": "tosa.*conv",
    "tosa-average-input-type": "tosa.avg_pool2d",
}


def find(bench: Bench, fault: str) -> Json:
    """The first finding that comes from the fault."""
    campaign = bench.campaign(fault, f"--fault={fault}", f"--engines={engine_for(bench, fault)}")

    def own(report: Json) -> list[Json]:
        return [each for each in errors_of(report) if bench.comes_from(fault, 1, campaign, each)]

    return own(campaign.run_until(lambda report: bool(own(report)), 16, 2000))[0]


def verdict(finding: Json, touched: str) -> str:
    lines = Path(finding["reproducer"]).read_text().split("\n")

    def names(parts: list[Json]) -> bool:
        numbers = [part["location"]["line"] for part in parts if "location" in part]
        return any(re.search(touched, lines[number - 1]) for number in numbers)

    if names([finding, *finding.get("notes", [])]):
        return "points at it"
    return "lists it" if names(finding.get("explanation", {}).get("steps", [])) else "misses it"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).parents[1] / "build/bin/bittrue"
    parser.add_argument("--bittrue", type=Path, default=built)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    verdicts = []
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.bittrue, Path(scratch), arguments.jobs, [])
        for fault, touched in TOUCHED.items():
            verdicts.append(verdict(find(bench, fault), touched))
            print(f"{fault:28}{verdicts[-1]}", flush=True)
    print(*(f"{each}: {verdicts.count(each)}" for each in sorted(set(verdicts))), sep=", ")
    return int(verdicts.count("misses it") > len(verdicts) / 10)


if __name__ == "__main__":
    sys.exit(main())
