"""What a reference in NumPy leaves open, and what it does not."""

import numpy as np
import pytest
from kernels import dot

import bittrue

QUICK = {"engines": ["interp"], "trials": 1, "reference_trials": 30}


def rules(report):
    return [(each.severity, each.rule) for each in report.findings]


def test_overflow_wraps_where_numpy_would_wrap_it():
    report = bittrue.check(dot("i32"), reference=lambda a, b: a @ b, **QUICK)
    assert report and rules(report) == [("warning", "wrapped-answer")]
    assert not bittrue.check(dot("i32"), reference=np.dot, strict=True, **QUICK)
    ranges = {"arg0": (-9, 9), "arg1": (-9, 9)}
    assert not bittrue.check(dot("i32"), reference=np.dot, ranges=ranges, **QUICK).findings


def test_an_output_that_is_too_narrow_is_an_error():
    assert not bittrue.check(dot("i16"), reference=np.dot, **QUICK)
    widened = dot("i32").replace("32xi32", "32xi16")
    widened = widened.replace("%p = arith.muli %x, %y", "%p = arith.muli %u, %v").replace(
        "%p =", "%u = arith.extsi %x : i16 to i32\n%v = arith.extsi %y : i16 to i32\n%p ="
    )
    assert not bittrue.check(widened, reference=np.dot, **QUICK)


def test_overflow_on_the_way_to_an_answer_that_fits_is_an_error():
    halved = dot("i32", 1).replace(
        "return %r", "%k = arith.constant 31 : i32\n%h = arith.shrsi %r, %k : i32\nreturn %h"
    )
    assert not bittrue.check(halved, reference=lambda a, b: (a @ b) >> 31, **QUICK)


@pytest.mark.parametrize(
    "reference", [lambda a, b: a[::-1].copy() @ b[::-1].copy(), lambda a, b: (a * b).sum()]
)
def test_numpy_may_sum_in_its_own_order(reference, tmp_path):
    path = tmp_path / "dot.mlir"
    path.write_text(dot("f32"))
    report = bittrue.check(path, reference=reference, **QUICK)
    assert report and rules(report) == [("warning", "inexact-math")]
    assert report.findings[0].location.file == "dot.mlir"


@pytest.mark.parametrize(
    "right, wrong",
    [
        ("0 to 32", "0 to 31"),
        ("constant 0.0", "constant 0.001"),
        (
            "%p = arith.mulf %x,",
            """%h = arith.truncf %x : f32 to f16
            %w = arith.extf %h : f16 to f32
            %p = arith.mulf %w,""",
        ),
    ],
)
def test_no_order_excuses_a_wrong_sum(right, wrong):
    assert not bittrue.check(dot("f32").replace(right, wrong), reference=np.dot, **QUICK)


def test_a_reference_with_an_order_of_its_own_is_held_to_it():
    ir, zero = dot("f32"), np.float32(0)
    assert not bittrue.check(ir, reference=lambda a, b: sum(a * b, zero), **QUICK).findings
    assert not bittrue.check(ir, reference=lambda a, b: sum((a * b)[::-1], zero), **QUICK)
