"""The program's commands as functions."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ._options import CheckOptions, Ir, ProfileOptions, RunOptions, make_call, require_known
from ._program import Error
from ._reference import Trials
from ._report import Profile, Report, join, report_of, require_success
from ._values import from_json

if TYPE_CHECKING:
    from typing_extensions import Unpack


def run(ir: Ir, *inputs: Any, **options: Unpack[RunOptions]) -> dict[str, Any]:
    """The outputs of one engine, by port: `ret0`, ... and the memref arguments `arg0`, ...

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
    ir: Ir,
    *inputs: Any,
    expect: Any = None,
    reference: Callable[..., Any] | None = None,
    reference_trials: int | None = None,
    **options: Unpack[CheckOptions],
) -> Report:
    """Lints the IR and compares the engines, on `inputs` or else on generated ones.

    `expect` is the answer to `inputs`, and `reference` a function that gives the answer to any
    input: a result, a tuple of results, or a dictionary by port.
    """
    require_known(options, CheckOptions.__annotations__)
    report = report_of(make_call("check", ir, inputs, options, expect))
    if reference is None:
        return report
    trials = Trials(ir, inputs, reference_trials, options)
    return join({"ir": report, "reference": trials.compare_with(reference)})


def assert_agree(
    ir: Ir,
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


def profile(ir: Ir, *inputs: Any, expect: Any = None, **options: Unpack[ProfileOptions]) -> Profile:
    """The range, overflow and lost precision of every value."""
    require_known(options, ProfileOptions.__annotations__)
    return Profile(**vars(report_of(make_call("profile", ir, inputs, options, expect))))
