"""The findings that a suite is known to have, by test."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .._program import Error
from ._verdict import Remark, Verdict

#: Counts change with a test's random inputs, and lines and generated names with the compiler.
_VARYING = re.compile(r"on (all )?\d+( of \d+)? (input|call|sample)s?|(?<![a-z\d])\d+(\.\d+)?")


def _entries(verdicts: list[Verdict]) -> Iterator[tuple[str, Remark]]:
    """Of several schedules of one kernel, the second is `kernel#2`."""
    counts: Counter[str] = Counter()
    for verdict in verdicts:
        counts[verdict.kernel] += 1
        name = verdict.kernel + f"#{counts[verdict.kernel]}" * (counts[verdict.kernel] > 1)
        for remark in verdict.remarks:
            words = _VARYING.sub(lambda m: "on N inputs" if m[3] else "N", remark.message)
            yield f"{name}: {Remark(remark.part, remark.severity, remark.rule, words)}", remark


@dataclass
class Baseline:
    tests: dict[str, list[str]] = field(default_factory=dict)

    @staticmethod
    def read(path: Path) -> Baseline:
        try:
            data = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise Error(f"cannot read the baseline {path}: {error}") from None
        tests = data.get("tests") if isinstance(data, dict) and data.get("version") == 1 else None
        if not isinstance(tests, dict) or not all(
            isinstance(entries, list) and all(isinstance(each, str) for each in entries)
            for entries in tests.values()
        ):
            raise Error(f"{path} is not a baseline that --bittrue-write-baseline wrote")
        return Baseline(tests)

    def write(self, path: Path) -> None:
        tests = {test: entries for test, entries in sorted(self.tests.items()) if entries}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"version": 1, "tests": tests}, indent=1) + "\n")

    def replace(self, test: str, verdicts: list[Verdict]) -> None:
        self.tests[test] = [entry for entry, _ in _entries(verdicts)]

    def mark(self, test: str, verdicts: list[Verdict]) -> None:
        """An entry excuses one finding."""
        left = Counter(self.tests.get(test, []))
        for entry, remark in _entries(verdicts):
            remark.is_known = left[entry] > 0
            left[entry] -= 1

    def stale(self, test: str, verdicts: list[Verdict], parts: Collection[str]) -> list[str]:
        left = Counter(self.tests.get(test, [])) - Counter(entry for entry, _ in _entries(verdicts))
        return [entry for entry in left if any(f": {part}: " in entry for part in parts)]
