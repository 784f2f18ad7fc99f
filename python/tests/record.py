"""Records what a real frontend gives, for where it is not installed.

    PYTHONPATH=python python python/tests/record.py allo|heterocl [CASE...]

Allo's recordings are of commit fa34d8a on MLIR 19.1.7, but for `region`, `stateful` and `fifo`,
which are of a098603f. HeteroCL's are of commit 6caebd7f, with the former's build of the dialect in
place of hcl-dialect, so they spell its ops `allo.`.
"""

import functools
import importlib
import json
import sys
from unittest import mock

import numpy as np
from replay import OPTIONS, RECORDED, encode

from bittrue import allo, heterocl
from bittrue._child import Child


def spy_on_allo(note):
    cls = importlib.import_module("allo").LLVMModule
    call = cls.__call__

    def spy(self, *arguments):
        given = encode(arguments)
        returned = call(self, *arguments)
        types = [self.in_types, self.out_types]
        note(given=given, left=encode(arguments), returned=encode([returned]), types=types)
        return returned

    return mock.patch.object(cls, "__call__", spy)


def spy_on_heterocl(note):
    hcl = importlib.import_module("heterocl")
    asarray, call = hcl.asarray, hcl.module.HCLModule.__call__

    def remember(given, dtype):
        array = asarray(given, dtype)
        array.given = np.array(given)
        return array

    def spy(self, *arrays):
        call(self, *arrays)
        given, left = [each.given for each in arrays], [each.asnumpy() for each in arrays]
        note(given=encode(given), left=encode(left), types=[str(each.dtype) for each in arrays])

    hcl.asarray = remember
    return mock.patch.object(hcl.module.HCLModule, "__call__", spy)


def record(name, *cases):
    adapter, driver, spy = {
        "allo": (allo, allo.Allo, spy_on_allo),
        "heterocl": (heterocl, heterocl._HeteroCL, spy_on_heterocl),
    }[name]
    for schedule in importlib.import_module(f"frontends.{name}_schedules").SCHEDULES:
        if cases and schedule.__name__ not in cases:
            continue
        folder = RECORDED / name / schedule.__name__
        folder.mkdir(parents=True, exist_ok=True)
        calls = folder / "calls.jsonl"
        calls.write_text("")

        def note(calls=calls, **call):
            with calls.open("a") as file:
                print(json.dumps(call), file=file)

        with spy(note):
            adapter.check(schedule, parts=["jit"], reference_trials=5, calls=5, **OPTIONS)
        with Child(functools.partial(driver, schedule), timeout=120) as child:
            kernel, hls, lowered = map(child.call, ["kernel", "hls", "lowered"])
        if kernel.unscheduled != kernel.ir:
            (folder / "unscheduled.mlir").write_text(kernel.unscheduled)
        (folder / "kernel.mlir").write_text(kernel.ir)
        (folder / "kernel.cpp").write_text(hls)
        (folder / "lowered.mlir").write_text(lowered)


if __name__ == "__main__":
    record(*sys.argv[1:])
