"""Holding a kernel to answers that Python gives, input by input."""

from __future__ import annotations

import copy
import itertools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

from ._inputs import constants_in, generate, given_value, has_uneven_sizes
from ._options import Ir, make_call, named_outputs, only, text_of
from ._ports import Port, arguments_of
from ._program import Error
from ._report import Report, report_of
from ._values import are_identical, from_json, has_answer

DEFAULT_TRIALS = 100

#: From the inputs and the interpreter's outputs to the answers, by port.
Oracle = Callable[[Sequence[Any], Mapping[str, Any]], Mapping[str, Any]]


def _oracle_of(reference: Callable[..., Any]) -> Oracle:
    """The function's answers are what it returns and the arguments that it changes."""

    def answer(inputs: Sequence[Any], outputs: Mapping[str, Any]) -> dict[str, Any]:
        arguments = copy.deepcopy(inputs)
        returned = reference(*arguments)
        if returned is None and "ret0" in outputs:
            raise Error("the kernel has a result, but the reference returned None")
        results = named_outputs(returned)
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
        return {**left, **results}

    return answer


@dataclass(frozen=True)
class Trials:
    """A kernel, and the inputs on which to compare it with an oracle."""

    ir: Ir
    given: Sequence[Any]
    #: How many to generate; None for the default.
    count: int | None
    options: Mapping[str, Any]

    def _inputs(self, ports: Sequence[Port], reference: Any) -> Iterator[Sequence[Any]]:
        if self.given:
            yield [given_value(port) for port in ports]
            if not self.count:
                return
        count = DEFAULT_TRIALS if self.count is None else self.count
        seed = self.options.get("seed")
        ranges = self.options.get("ranges") or {}
        constants = constants_in(text_of(self.ir), reference)
        yield from generate(
            ports, count if ports else 1, 1 if seed is None else seed, ranges, constants
        )

    def _interpreted(
        self, inputs: Iterator[Sequence[Any]]
    ) -> Iterator[tuple[Sequence[Any], dict[str, Any] | None]]:
        """Each input with its outputs, or None if the kernel is undefined or over budget."""
        flags = only(self.options, "top", "max_steps")
        jobs = self.options.get("jobs") or os.cpu_count() or 1
        with ThreadPoolExecutor(jobs) as pool:
            while batch := list(itertools.islice(inputs, jobs)):
                calls = [make_call("run", self.ir, each, flags) for each in batch]
                for index, report in enumerate(pool.map(lambda call: call.json(), calls)):
                    outputs = {k: from_json(v) for k, v in report.get("outputs", {}).items()}
                    yield batch[index], outputs if report["status"] == 0 else None

    def compare_with(self, reference: Callable[..., Any]) -> Report:
        return self.compare(_oracle_of(reference), "the reference", reference)

    def compare(self, oracle: Oracle, name: str, reference: Any = None) -> Report:
        """The program's report on the first input that fails, if one does.

        `reference` is the user's function behind the oracle, if there is one.
        """
        flags = only(self.options, "top", "max_steps", "rtol", "atol", "strict")
        compared = set_aside = 0
        warned: Report | None = None
        ports = arguments_of(self.ir, self.given, self.options)
        for trial, (inputs, outputs) in enumerate(
            self._interpreted(self._inputs(ports, reference))
        ):
            if outputs is None:
                set_aside += 1
                continue
            try:
                answers = oracle(inputs, outputs)
            except (ValueError, IndexError, AssertionError):
                # The function may need sizes to agree that the kernel never compares.
                if (self.given and trial == 0) or not has_uneven_sizes(ports, inputs):
                    raise
                set_aside += 1
                continue
            if not answers:
                raise Error(f"{name} gave no answer to compare")
            if not any(map(has_answer, answers.values())):
                set_aside += 1
                continue
            compared += 1
            if all(k in outputs and are_identical(outputs[k], v) for k, v in answers.items()):
                continue
            call = make_call("check", self.ir, inputs, {**flags, "engines": "interp"}, answers)
            verdict = report_of(call)
            severities = {each.severity for each in verdict.findings if each.kind == "mismatch"}
            if "error" in severities or (not verdict and _blames_answers(verdict)):
                return replace(verdict, summary=f"interp and {name} differ")
            if verdict.status == 3:
                return verdict
            if severities and warned is None:
                warned = verdict
        aside = f"; set aside {set_aside} undefined, over budget or unanswered" if set_aside else ""
        if not compared:
            return Report(3, f"incomplete: {name} was compared on no input{aside}")
        counted = f"on {compared} input{'s' * (compared != 1)}{aside}"
        if warned is not None:
            return replace(warned, summary=f"compared interp and {name} {counted}")
        summary = f"interp and {name} agree {counted}"
        return Report(0, summary, _explain=lambda: f"ok: {summary}")


def _blames_answers(verdict: Report) -> bool:
    """A finding of another kind, such as a wrong hint, may be what explains a difference."""
    return any(each.example and "expected" in each.example.answers for each in verdict.findings)
