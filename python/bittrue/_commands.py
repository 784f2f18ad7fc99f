"""The program's commands as functions."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ._options import (
    CheckOptions,
    ProfileOptions,
    RunOptions,
    TuneOptions,
    make_call,
    require_known,
)
from ._program import Error
from ._reference import Trials
from ._report import Profile, Report, Tuning, join, report_of, require_success
from ._sources import Path, Sources, is_cpp
from ._values import from_json

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: The options that only the command `check` takes.
_CHECK_ONLY = ("against", "hls_source", "engines", "opt", "pipeline", "compiler")


def run(ir: Sources, *inputs: Any, **options: Unpack[RunOptions]) -> dict[str, Any]:
    """The outputs of one engine, by port: `ret0`, ... and the memref arguments `arg0`, ...

    The ports of C++ have their own names. `inputs` are in order, or one dictionary by port.

    Raises Error with the program's report if the run is undefined, crashes or cannot start.
    """
    require_known(options, RunOptions.__annotations__)
    report = report_of(make_call("run", ir, inputs, options))
    if not report:
        raise Error(report.text)
    for remark in report.data.get("warnings", []) + report.data["findings"]:
        warnings.warn(remark["message"], stacklevel=2)
    print(report.data.get("printed", ""), end="")
    return {port: from_json(value) for port, value in report.data["outputs"].items()}


def check(
    ir: Sources,
    *inputs: Any,
    expect: Any = None,
    reference: Callable[..., Any] | None = None,
    reference_trials: int | None = None,
    **options: Unpack[CheckOptions],
) -> Report:
    """Lints IR and compares the engines, or runs C++, on `inputs` or else on generated ones.

    `expect` is the answer to `inputs`, and `reference` a function that gives the answer to any
    input: a result, a tuple of results, or a dictionary by port.
    """
    require_known(options, CheckOptions.__annotations__)
    if reference is None:
        return report_of(make_call("check", ir, inputs, options, expect))
    is_for_cpp = is_cpp(ir)
    if is_for_cpp and reference_trials is None:
        reference_trials = options.get("trials")
    # Each part compiles the C++, and that of the reference finds the kernel's own faults too.
    has_more = expect is not None or any(options.get(name) is not None for name in _CHECK_ONLY)
    parts = {}
    if not is_for_cpp or has_more or options.get("trials") not in (None, reference_trials):
        part = "cpp" if is_for_cpp else "ir"
        parts[part] = report_of(make_call("check", ir, inputs, options, expect))
    trials = Trials(ir, inputs, reference_trials, options)
    return join({**parts, "reference": trials.compare_with(reference)})


def assert_agree(
    ir: Sources,
    *inputs: Any,
    expect: Any = None,
    reference: Callable[..., Any] | None = None,
    reference_trials: int | None = None,
    **options: Unpack[CheckOptions],
) -> Report:
    """`check`, but an error, or an engine that could not run, is an AssertionError."""
    __tracebackhide__ = True
    report = check(
        ir,
        *inputs,
        expect=expect,
        reference=reference,
        reference_trials=reference_trials,
        **options,
    )
    return require_success(report)


def prove(ir: Sources, **options: Unpack[CheckOptions]) -> Report:
    """Decides for all inputs. The report is true only if its `proof` is "proved"."""
    require_known(options, CheckOptions.__annotations__)
    return report_of(make_call("prove", ir, (), options))


def profile(
    ir: Sources, *inputs: Any, expect: Any = None, **options: Unpack[ProfileOptions]
) -> Profile:
    """The range, overflow and lost precision of every value."""
    require_known(options, ProfileOptions.__annotations__)
    return Profile(**vars(report_of(make_call("profile", ir, inputs, options, expect))))


def tune(
    ir: Sources, *inputs: Any, out: Path, expect: Any = None, **options: Unpack[TuneOptions]
) -> Tuning:
    """Writes to `out` the kernel with the narrowest types that meet the budget.

    If there are none, the report is false and nothing is written.
    """
    require_known(options, TuneOptions.__annotations__)
    call = make_call("tune", ir, inputs, {**options, "out": os.path.abspath(out)}, expect)
    report = report_of(call)
    # A second run, as other reports make for their text, would write the file again.
    lines = [
        *(f"{each['name']}: {each['before']} -> {each['after']}" for each in report.data["types"]),
        *(f"{each.severity}: {each.message}" for each in report.findings),
        report.summary,
    ]
    return Tuning(**{**vars(report), "_explain": lambda: "\n".join(lines)})
