"""Holding a kernel to answers that Python gives. The program makes the inputs, and compares."""

from __future__ import annotations

import copy
import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ._latitude import Overflow, in_any_order, leaves_order_open
from ._options import Ir, file_of, make_call, named_outputs, only
from ._ports import Port, has_uneven_sizes, ports_of
from ._program import Dialogue, Error
from ._report import Finding, Report, report_of
from ._values import are_identical, has_answer, json_text, number_text

_FLAGS = ("top", "max_steps", "jobs", "rtol", "atol", "strict", "seed", "calls")

#: From the inputs and the outputs to the answers, by port. An output is True, or where the
#: kernel left cells unwritten, nested lists with None there.
Oracle = Callable[[Sequence[Any], Mapping[str, Any]], Mapping[str, Any]]


def _oracle_of(reference: Callable[..., Any], overflow: Overflow) -> Oracle:
    """The function's answers are what it returns and the arguments that it changes."""

    def answer(inputs: Sequence[Any], outputs: Mapping[str, Any]) -> dict[str, Any]:
        arguments = copy.deepcopy(inputs)
        returned = reference(*arguments)
        if returned is None and "ret0" in outputs:
            raise Error("the kernel has a result, but the reference returned None")
        results = named_outputs(returned)
        if "ret0" in results and "ret0" not in outputs:
            raise Error(
                "the kernel has no result, but the reference returned one; return a dictionary "
                f"of the ports to compare, which are {', '.join(outputs)}"
            )
        missing = [name for name in outputs if name.startswith("ret") and name not in results]
        if missing and not isinstance(returned, Mapping):
            raise Error(
                f"the reference returned nothing for {missing[0]}; return a tuple with every "
                "result, or a dictionary of the ports to compare"
            )
        left = {
            f"arg{index}": after
            for index, (before, after) in enumerate(zip(inputs, arguments))
            if f"arg{index}" in outputs and (returned is None or not are_identical(before, after))
        }
        return {name: overflow.wrap(name, each) for name, each in {**left, **results}.items()}

    return answer


def _constants_of(function: Any) -> str:
    """The numbers that it spells, and so may compare an input with."""
    return " ".join(
        number_text(each)
        for each in getattr(getattr(function, "__code__", None), "co_consts", ())
        if isinstance(each, int) or (isinstance(each, float) and math.isfinite(each))
    )


def _reply(oracle: Oracle, name: str, ports: Sequence[Port], request: str) -> str:
    """A file for `--expect` with the answers to each call; nothing if there are none."""
    asked = json.loads(request)
    records = []
    for call in asked["calls"]:
        inputs = [port.value_of(value) for port, value in zip(ports, call["inputs"])]
        try:
            answers = oracle(inputs, call["outputs"])
        except Exception as error:
            # The function may need sizes to agree that the kernel never compares.
            is_about_sizes = isinstance(error, (ValueError, IndexError, AssertionError))
            if asked["purpose"] == "given" or (
                asked["purpose"] == "generated"
                and not (is_about_sizes and has_uneven_sizes(ports, inputs))
            ):
                raise
            answers = {}
        else:
            if not answers:
                raise Error(f"{name} gave no answer to compare")
        members = [f"{json.dumps(k)}: {json_text(v)}" for k, v in answers.items() if has_answer(v)]
        records.append(f"{{{', '.join(members)}}}" if members else "null")
    if all(each == "null" for each in records):
        return ""
    calls = ", ".join(f'{{"inputs": null, "expected": {each}}}' for each in records)
    return f'{{"calls": [{calls}]}}'


@dataclass(frozen=True)
class Trials:
    """A kernel, and the inputs on which to compare it with an oracle."""

    ir: Ir
    given: Sequence[Any]
    #: How many to generate; None for the default.
    count: int | None
    options: Mapping[str, Any]

    def compare_with(self, reference: Callable[..., Any]) -> Report:
        overflow = Overflow(*ports_of(self.ir, self.options))
        trials = self._in_any_order() if leaves_order_open(reference) else self
        oracle = _oracle_of(reference, overflow)
        report = trials.compare(oracle, "the reference", _constants_of(reference))
        if not overflow.wrapped:
            return report
        message = (
            f"the reference's {', '.join(sorted(overflow.wrapped))} overflows the port on some "
            "inputs, and was wrapped as NumPy wraps arrays of that type; `ranges` can avoid them"
        )
        is_strict = self.options.get("strict")
        severity = "error" if is_strict else "warning"
        return replace(
            report,
            status=1 if is_strict else report.status,
            findings=[*report.findings, Finding("mismatch", "wrapped-answer", severity, message)],
            _explain=lambda: f"{severity}: {message} [wrapped-answer]\n{report.text}",
        )

    def _in_any_order(self) -> Trials:
        file = file_of(self.ir)
        marked = in_any_order(file.content.decode()).encode()
        return self if marked == file.content else replace(self, ir=replace(file, content=marked))

    def compare(self, oracle: Oracle, name: str, constants: str = "") -> Report:
        ports, _ = ports_of(self.ir, self.options)
        flags = only(self.options, *_FLAGS)
        if self.count == 0 and ports and not self.given:
            return Report(3, f"incomplete: {name} was compared on no input")
        if self.count is not None:
            flags.update(trials=self.count)
        if self.count or len(self.given) < len(ports):
            flags.update(only(self.options, "ranges"))
        dialogue = Dialogue(constants, lambda request: _reply(oracle, name, ports, request))
        call = replace(make_call("reference", self.ir, self.given, flags), dialogue=dialogue)
        report = report_of(call)

        trials = report.data["trials"]
        compared, set_aside = trials["compared"], trials["undefined"] + trials["overBudget"]
        aside = f"; set aside {set_aside} undefined, over budget or unanswered" if set_aside else ""
        counted = f"on {compared} input{'s' * (compared != 1)}{aside}"
        if not compared:
            return Report(3, f"incomplete: {name} was compared on no input{aside}")
        if report.status == 1:
            return replace(report, summary=f"interp and {name} differ")
        if report.findings or report.status:
            return replace(report, summary=f"compared interp and {name} {counted}")
        summary = f"interp and {name} agree {counted}"
        return Report(0, summary, _explain=lambda: f"ok: {summary}")
