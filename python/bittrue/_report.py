"""The program's reports as Python objects. docs/reports.md describes their keys."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ._program import Call
from ._values import from_json


@dataclass(frozen=True)
class Location:
    """Lines and columns count from 1; 0 is unknown."""

    file: str = ""
    line: int = 0
    column: int = 0

    @staticmethod
    def _of(data: Mapping[str, Any]) -> Location:
        place = data.get("location", {})
        return Location(place.get("file", ""), place.get("line", 0), place.get("column", 0))


@dataclass(frozen=True)
class Example:
    """An input that shows a finding, and each engine's answer for one cell."""

    inputs: list[Any]
    cell: str = ""
    answers: dict[str, Any] = field(default_factory=dict)
    #: In a sequence, how many calls went before this one.
    sample: int | None = None


@dataclass(frozen=True)
class Finding:
    kind: str
    rule: str
    severity: str
    message: str
    location: Location = Location()
    fix: str = field(default="", compare=False)
    example: Example | None = field(default=None, compare=False)
    #: The part of a report of several parts that found it first.
    part: str = field(default="", compare=False)
    #: Why the answers differ, where the program has found that out.
    cause: str = field(default="", compare=False)

    @staticmethod
    def _of(data: Mapping[str, Any]) -> Finding:
        example = None
        if shown := data.get("example"):
            example = Example(
                [from_json(value) for value in shown["inputs"]],
                shown.get("cell", ""),
                {name: from_json(value) for name, value in shown.get("answers", {}).items()},
                shown.get("sample"),
            )
        return Finding(
            data["kind"],
            data.get("rule", ""),
            data["severity"],
            data["message"],
            Location._of(data),
            data.get("fix", ""),
            example,
            cause=data.get("explanation", {}).get("cause", ""),
        )


@dataclass(frozen=True)
class Report:
    """What a check found. It is true if the status is 0, and prints as its text."""

    #: The program's exit status: 0 all is well, 1 an error was found, 3 something could not run.
    status: int
    summary: str
    findings: list[Finding] = field(default_factory=list, repr=False)
    #: The program's JSON report, where this is the report of one call.
    data: dict[str, Any] = field(default_factory=dict, repr=False)
    #: The reports that this one joins, by name.
    parts: dict[str, Report] = field(default_factory=dict, repr=False)
    _explain: Callable[[], str] | None = field(default=None, repr=False, compare=False)
    _call: Call | None = field(default=None, repr=False, compare=False)

    @functools.cached_property
    def text(self) -> str:
        """The program's text report, for which it is run again."""
        return (self._explain() if self._explain else self.summary).rstrip()

    @property
    def proof(self) -> str | None:
        """One of "proved", "refuted" and "unknown", if a proof was tried."""
        verdict: str | None = self.data.get("proof")
        return verdict

    def __str__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return self.status == 0


@dataclass(frozen=True)
class ValueProfile:
    name: str
    location: Location
    min: Any
    max: Any
    #: How often a number was changed to make it fit.
    wrapped: int
    #: All keys of the value in the JSON report.
    data: dict[str, Any] = field(repr=False)


class Profile(Report):
    @functools.cached_property
    def values(self) -> list[ValueProfile]:
        return [
            ValueProfile(
                value["name"],
                Location._of(value),
                from_json(value["min"]),
                from_json(value["max"]),
                from_json(value["wrapped"]),
                value,
            )
            for value in self.data.get("values", [])
        ]


class Tuning(Report):
    @property
    def bits(self) -> int:
        return int(self.data["bits"])

    @property
    def types(self) -> dict[str, str]:
        """As tuned, by name."""
        return {each["name"]: each["after"] for each in self.data["types"]}


def report_of(call: Call) -> Report:
    data = call.json()
    findings = [Finding._of(each) for each in data["findings"]]

    def explain() -> str:
        status, text = call.output("text")
        if status == data["status"]:
            return text
        first = [f"{each.severity}: {each.message}" for each in findings]
        return "\n".join([*first, data.get("summary", ""), "A second run ended otherwise:", text])

    return Report(data["status"], data.get("summary", ""), findings, data, {}, explain, call)


def join(parts: Mapping[str, Report]) -> Report:
    """Every part lints the same IR, so a finding is kept only where it first appears."""
    findings: list[Finding] = []
    repeats = set()
    for name, part in parts.items():
        new = [each for each in part.findings if each not in findings or each.kind == "mismatch"]
        findings += [replace(each, part=name) for each in new]
        if part.findings and not new and "skipped" not in part.data:
            repeats.add(name)

    def explain() -> str:
        return "\n\n".join(
            f"== {name} ==\n" + (f"nothing new: {part.summary}" if name in repeats else part.text)
            for name, part in parts.items()
        )

    statuses = {part.status for part in parts.values()}
    summary = "\n".join(f"{name}: {part.summary}" for name, part in parts.items())
    return Report(1 if 1 in statuses else max(statuses), summary, findings, {}, {**parts}, explain)


def require_success(report: Report) -> Report:
    __tracebackhide__ = True  # pytest then shows the caller's line.
    if not report:
        raise AssertionError(report.text)
    engines = [each.data.get("engines", []) for each in report.parts.values() or [report]]
    if all(len(each) == 1 for each in engines):
        alone = "the C++" if engines[0] == ["csim"] else "the interpreter"
        raise AssertionError(f"only {alone} ran, so nothing was compared\n{report.text}")
    for finding in report.findings:
        if finding.kind == "mismatch":
            warnings.warn(finding.message, stacklevel=3)
    return report
