"""Allo as a frontend."""

from __future__ import annotations

import functools
import importlib
import os
import re
from collections.abc import Sequence
from typing import Any

from ._allo_ir import (
    before_emitting,
    first_ir,
    is_region,
    keeping_first_ir,
    with_ir,
    with_library,
    without_fifos,
)
from ._allo_values import from_wrapper, to_wrapper
from ._schedule import Kernel
from ._stack import call_as_user


def _make(schedule: Any) -> Any:
    if not callable(schedule):
        return schedule
    with keeping_first_ir():
        if hasattr(schedule, "mappings"):  # What `@df.region()` makes.
            return call_as_user(importlib.import_module("allo.dataflow").customize, schedule)
        return call_as_user(schedule)


class Allo:
    def __init__(self, schedule: Any, code: str | None = None) -> None:
        """`code` is C++ that the schedule was built to already."""
        self._schedule, self._code = _make(schedule), code
        self._ir = str(self._schedule.module)

    @functools.cached_property
    def _module(self) -> Any:
        if not is_region(self._ir):
            arrays = without_fifos(self._ir)
            return (
                self._schedule if arrays == self._ir else with_ir(self._schedule, arrays)
            ).build()
        # Each kernel needs a thread of its own, or it waits for one that has not started.
        os.environ["OMP_NUM_THREADS"] = str(max(1, len(re.findall(r"\bcall @", self._ir))))
        simulator = importlib.import_module("allo.backend.simulator").LLVMOMPModule
        return simulator(self._schedule.module, self._schedule.top_func_name)

    def kernel(self) -> Kernel:
        first = first_ir(self._schedule)
        top = self._schedule.top_func_name
        return Kernel(with_library(self._ir), top, first and with_library(first))

    def hls(self) -> str:
        return self._code or str(self._schedule.build(target="vhls"))

    def compile(self) -> None:
        _ = self._module

    def lowered(self) -> str:
        if is_region(self._ir):
            # The simulator's is OpenMP, so take what the C++ is printed from.
            return before_emitting(self._schedule)
        return str(self._module.intermediate_module)

    def jit(self, inputs: Sequence[Any]) -> dict[str, Any]:
        in_types, out_types = self._module.in_types, self._module.out_types
        arguments = [to_wrapper(value, *in_types[n]) for n, value in enumerate(inputs)]
        returned = self._module(*arguments)
        results = returned if len(out_types) > 1 else [returned]
        return {
            **{f"ret{n}": from_wrapper(results[n], each[0]) for n, each in enumerate(out_types)},
            **{f"arg{n}": from_wrapper(arguments[n], each[0]) for n, each in enumerate(in_types)},
        }
