import itertools
from fractions import Fraction

import numpy as np
import pytest
from kernels import FILTER, SQUARE_IN_PLACE, WRONG_HINT, binary, untouched

import bittrue

QUICK = {"engines": ["interp"], "trials": 10, "reference_trials": 10}


def fir(samples, weights):
    return (np.correlate(samples, weights) + 4) >> 3


def test_a_right_reference():
    report = bittrue.assert_agree(FILTER, reference=lambda *a: fir(*a).clip(0, 255), **QUICK)
    assert report.parts["reference"].text == "ok: interp and the reference agree on 10 inputs"


def test_a_reference_that_forgets_to_saturate():
    with pytest.raises(
        AssertionError,
        match=r"(?s)== reference ==.*interp +(0\s+expected +-1|255\s+expected +\d{3})",
    ):
        bittrue.assert_agree(FILTER, reference=fir, **QUICK)


def test_answers_are_not_wrapped_to_the_port():
    [finding] = bittrue.check(binary("addi", "i8"), reference=lambda a, b: a + b, **QUICK).findings
    assert finding.part == "reference"
    assert finding.example.answers in (
        {"interp": -128, "expected": 128},
        {"interp": 127, "expected": -129},
    )


def test_a_failing_input_is_shrunk_and_the_function_is_not_asked_twice():
    asked = []

    def reference(a):
        asked.append(a.copy())
        a[2] += a[2] > 40

    report = bittrue.check(untouched("memref<4xi16>", "s"), reference=reference, **QUICK)
    count = len(asked)
    assert report.findings[0].example.inputs[0].tolist() == [0, 0, 41, 0]
    assert "arg0 = [0, 0, 41, 0]" in report.text and len(asked) == count


def test_an_exception_of_the_function_is_raised():
    with pytest.raises(ZeroDivisionError):
        bittrue.check(binary("addi", "i8"), reference=lambda a, b: 1 // 0, **QUICK)


def test_a_kernel_with_state_is_called_in_order():
    ir = """memref.global "private" @last : memref<i8> = dense<0>
    func.func @top(%x: i8) -> i8 {
      %g = memref.get_global @last : memref<i8>
      %old = memref.load %g[] : memref<i8>
      memref.store %x, %g[] : memref<i8>
      return %old : i8
    }"""
    line = [0]
    assert bittrue.check(ir, reference=lambda x: line.append(x) or line[-2], **QUICK)
    assert not bittrue.check(ir, reference=lambda x: 0, **QUICK)


def test_state_gets_as_many_calls_as_it_needs_past_undefined_ones():
    ir = """memref.global "private" @calls : memref<i32> = dense<0>
    func.func @top(%x: i1) -> i32 {
      %g = memref.get_global @calls : memref<i32>
      %old = memref.load %g[] : memref<i32>
      %wide = arith.extui %x : i1 to i32
      %one = arith.divui %wide, %wide : i32
      %new = arith.addi %old, %one : i32
      memref.store %new, %g[] : memref<i32>
      return %old : i32
    }"""
    counter = itertools.count()
    report = bittrue.check(ir, reference=lambda x: next(counter) % 1000, **QUICK)
    assert "first in call 1001" in report.parts["reference"].text


def test_the_reference_sees_the_sign_of_a_zero():
    seen = []
    bittrue.check(binary("addf", "f32"), -0.0, 0.0, reference=lambda a, b: seen.append(a) or a + b)
    assert np.signbit(seen[0])


@pytest.mark.parametrize("error", [ValueError, BrokenPipeError])
def test_what_the_reference_raises_comes_through(error):
    def reference(a, b):
        raise error("mine")

    with pytest.raises(error, match="mine"):
        bittrue.check(binary("addi", "i8"), reference=reference, **QUICK)


def test_every_sample_is_counted():
    a = np.arange(1000)
    report = bittrue.check(
        binary("addi", "i16"), a, 0, reference=lambda a, b: a + (a in (5, 900)), engines=["interp"]
    )
    assert "on 2 of 1000 inputs" in report.findings[0].message


def test_arrays_with_a_leading_axis_are_a_data_set():
    add, a = binary("addi", "i8"), np.arange(5)
    assert bittrue.run(add, a, 1)["ret0"].tolist() == [1, 2, 3, 4, 5]
    report = bittrue.check(add, a, 1, reference=lambda a, b: min(a + b, 3), engines=["interp"])
    assert report.findings[0].example.sample == 3


def test_a_lint_error_is_not_blamed_on_the_reference():
    report = bittrue.check(WRONG_HINT, reference=lambda a: (a + 1) % 4, **QUICK)
    assert [each.part for each in report.findings] == ["ir"] and report.parts["reference"]


def test_a_reference_that_works_in_place():
    def square(a):
        a *= a

    assert bittrue.check(SQUARE_IN_PLACE, reference=square, ranges={"A": (-181, 181)}, **QUICK)
    assert not bittrue.check(SQUARE_IN_PLACE, reference=lambda a: None, **QUICK)


def test_given_inputs_come_alone():
    seen = []
    reference = lambda a, b: seen.append((a, b)) or a + b
    assert bittrue.check(binary("addi", "i8"), 3, 4, reference=reference, engines=["interp"])
    assert seen == [(3, 4)]


@pytest.mark.parametrize("samples", [np.full(19, 255, np.uint8), np.full(19, -1), [255] * 19])
def test_given_inputs_arrive_as_the_kernel_reads_them(samples):
    seen = []

    def reference(*arguments):
        seen.append(arguments[0])
        return fir(*arguments).clip(0, 255)

    bittrue.assert_agree(
        FILTER, samples, np.ones(4, np.int8), reference=reference, engines="interp"
    )
    assert (seen[0].dtype, seen[0].tolist()) == (np.int64, [255] * 19)


def test_the_interpreter_alone_agrees_with_nothing():
    with pytest.raises(AssertionError, match="nothing was compared"):
        bittrue.assert_agree(FILTER, engines=["interp"], trials=1)


def test_an_excused_difference_is_a_python_warning():
    ir = "func.func @f(%a: f32) -> i8 {\n%t = math.exp %a : f32\n"
    ir += "%r = arith.fptosi %t : f32 to i8\nreturn %r : i8 }"
    with pytest.warns(UserWarning, match="math.exp may round"):
        bittrue.assert_agree(ir, 0.0, reference=lambda _: 0, engines=["interp"])
    assert not bittrue.check(ir, 0.0, reference=lambda _: 100, engines=["interp"])


def test_undefined_inputs_never_reach_the_reference():
    divide = binary("divui", "i200", "uuu")
    options = {**QUICK, "reference_trials": 300}
    report = bittrue.assert_agree(divide, reference=lambda a, b: a // b, **options)
    assert "set aside" in report.parts["reference"].summary
    never = bittrue.check(divide, reference=lambda a, b: a // b, ranges={"arg1": (0, 0)}, **QUICK)
    assert never.parts["reference"].status == 3


def test_the_program_rounds_floats_and_applies_tolerances():
    multiply, options = binary("mulf", "f32", "___"), {**QUICK, "reference_trials": 4}
    assert bittrue.check(multiply, reference=lambda a, b: a * b, **options)
    assert not bittrue.check(multiply, reference=lambda a, b: a * b * 1.001, **options)
    assert bittrue.check(multiply, reference=lambda a, b: a * b * 1.001, rtol=0.01, **options)


def test_a_reference_must_answer():
    with pytest.raises(bittrue.Error, match="returned None"):
        bittrue.check(binary("addi", "i8"), reference=lambda a, b: None, **QUICK)


def test_a_reference_must_answer_for_every_result():
    ir = "func.func @f(%a: i8) -> (i8, i8) { return %a, %a : i8, i8 }"
    with pytest.raises(bittrue.Error, match="nothing for ret1"):
        bittrue.check(ir, 1, reference=lambda a: a, engines=["interp"])
    assert bittrue.check(ir, 1, reference=lambda a: {"ret0": a}, engines=["interp"])


def test_answers_for_unwritten_cells_only_compare_nothing():
    ir = "func.func @f() -> memref<2xi8> { %m = memref.alloc() : memref<2xi8>\n"
    ir += "return %m : memref<2xi8> }"
    report = bittrue.check(ir, reference=lambda: [None, None], engines=["interp"])
    assert report.parts["reference"].status == 3


@pytest.mark.parametrize("type_, limit", [("f32", "1000.5"), ("i32", "123456")])
def test_a_threshold_is_drawn(type_, limit):
    compare = "cmpf oge" if type_ == "f32" else "cmpi sge"
    ir = f"""func.func @f(%a: {type_}) -> i1 {{
      %c = arith.constant {limit} : {type_}
      %r = arith.{compare}, %a, %c : {type_}
      return %r : i1
    }}"""
    options = {**QUICK, "reference_trials": 40}
    assert not bittrue.check(ir, reference=lambda a: a > float(limit), **options)


def test_dynamic_sizes_vary_apart():
    ir = """func.func @f(%a: memref<?x?xi8>) -> index {
      %c = arith.constant 0 : index
      %n = memref.dim %a, %c : memref<?x?xi8>
      return %n : index
    }"""
    assert not bittrue.check(ir, reference=lambda a: a.shape[1], **QUICK)


def test_a_reference_may_need_equal_sizes():
    ir = "func.func @f(%a: memref<?xi8>, %b: memref<?xi8>) { return }"

    def reference(a, b):
        a += 0 * b

    summary = bittrue.assert_agree(ir, reference=reference, **QUICK).parts["reference"].summary
    assert "agree" in summary and "set aside" in summary


def inputs_of(ir, count=4, **options):
    seen = []
    bittrue.assert_agree(
        ir, reference=seen.append, **{**QUICK, "reference_trials": count}, **options
    )
    return seen


@pytest.mark.parametrize(
    "type_, hint, dtype, highest, lowest",
    [
        ("2x3xi5", "s", np.int64, 15, -16),
        ("1xi70", "u", object, 2**70 - 1, 0),
        ("?x2x!hcl.Fixed<8, 3>", "_", np.float64, 15.875, -16),
        ("?x!hcl.UFixed<80, 70>", "_", object, 1024 - Fraction(1, 2**70), 0),
        ("2xbf16", "_", np.float32, 128, -128),
    ],
)
def test_inputs_follow_the_port(type_, hint, dtype, highest, lowest):
    seen = inputs_of(untouched(f"memref<{type_}>", hint), 100)
    cells = [cell for each in seen for cell in each.flat]
    assert (max(cells), min(cells)) == (highest, lowest)
    assert {(each.dtype, each.ndim) for each in seen} == {
        (np.dtype(dtype), type_.count("x") - ("ixed" in type_))
    }


def test_equal_seeds_give_equal_inputs_within_the_range():
    ir, ranges = untouched("memref<8xf32>"), {"arg0": (-0.3, 1000)}
    first, again, other = (np.array(inputs_of(ir, 7, seed=n, ranges=ranges)) for n in (5, 5, 6))
    assert (first == again).all() and (first != other).any()
    assert -0.3 <= first.min() < -0.29 and first.max() == 1000
