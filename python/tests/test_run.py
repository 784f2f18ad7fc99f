import math
from fractions import Fraction

import numpy as np
import pytest
from kernels import FILTER, SQUARE_IN_PLACE, WRONG_HINT, binary, untouched

import bittrue


@pytest.mark.parametrize("engine", ["interp", "jit", "csim"])
def test_arrays_on_each_engine(engine):
    samples = np.arange(19, dtype=np.uint8) * 8
    out = bittrue.run(FILTER, samples, [1, 2, 3, -4], engine=engine)["ret0"]
    assert out.dtype == np.int64
    assert out.tolist() == [max(2 * i - 4, 0) for i in range(16)]


def test_ir_as_text_path_or_module():
    class Module:
        operation = None

        def __str__(self):
            return WRONG_HINT.read_text()

    for ir in (WRONG_HINT, str(WRONG_HINT), WRONG_HINT.read_text(), Module()):
        assert bittrue.run(ir, [0, 1, 2, 3])["ret0"].tolist() == [1, 2, 3, 0]
    with pytest.raises(TypeError, match="not int"):
        bittrue.run(3)


def test_integers_longer_than_python_prints():
    a, b = 3**10000, 5**7000
    assert bittrue.run(binary("addi", "i16384", "uuu"), a, b) == {"ret0": a + b}


@pytest.mark.parametrize(
    "type_, hint, given, dtype",
    [
        ("2xi64", "s", [-(2**63), 2**63 - 1], np.int64),
        ("2xi64", "u", np.array([2**64 - 1, 1], np.uint64), object),
        ("2x1xi100", "s", np.array([[-(2**99)], [7]], object), object),
        ("2x2xi8", "s", np.array([[1, 2], [3, 4]], ">i2").T, np.int64),
        ("?xi1", "u", [True, np.False_, 1], np.int64),
        ("2xi80", "s", [2.0**70, np.float32(3)], object),
        ("3xf32", "_", np.array([0.1, -np.inf, 3e38], np.float32), np.float64),
        ("3xf64", "_", [5e-324, math.inf, 1e300], np.float64),
        ("2x!hcl.Fixed<8, 3>", "_", [-0.125, 2], np.float64),
        ("2x!hcl.Fixed<80, 70>", "_", [1 - Fraction(1, 2**70), 0.5], object),
    ],
)
def test_values_come_back_exactly(type_, hint, given, dtype):
    back = bittrue.run(untouched(f"memref<{type_}>", hint), given)["arg0"]
    assert back.dtype == dtype
    assert back.tolist() == np.array(given, object).tolist()


def test_nan_and_negative_zero():
    nan, zero = bittrue.run(untouched("memref<2xf32>"), [math.nan, -0.0])["arg0"]
    assert math.isnan(nan) and math.copysign(1, zero) == -1


def test_the_callers_array_is_left_alone():
    given = np.array([1, -2, 200])
    assert bittrue.run(SQUARE_IN_PLACE, given)["arg0"].tolist() == [1, 4, -25536]
    assert given.tolist() == [1, -2, 200]


def test_a_floored_input_warns():
    with pytest.warns(UserWarning, match="arg0"):
        out = bittrue.run(untouched("memref<1x!hcl.Fixed<8, 1>>"), [0.75])
    assert out["arg0"].tolist() == [0.5]


def test_undefined_behaviour_raises_the_report():
    with pytest.raises(bittrue.Error, match=r"(?s)^kernel.mlir:4:\d+: error: .*zero.*arith.divsi"):
        bittrue.run(binary("divsi", "i8"), 1, 0)


@pytest.mark.parametrize(
    "inputs, options, error, says",
    [
        ((1, 300), {}, bittrue.Error, "300"),
        ((), {}, bittrue.Error, "no input for arg0"),
        ((1, 2, 3), {}, bittrue.Error, "arg2"),
        ((1, 2), {"engine": "gpu"}, bittrue.Error, "not one of interp, jit, csim"),
        ((1, 2), {"trials": 3}, TypeError, "unknown option 'trials'"),
        ((1, "2"), {}, TypeError, "expected a number"),
        ((1, Fraction(1, 3)), {}, ValueError, "no finite decimal"),
        ((1, 2), {"top": ""}, ValueError, "top is empty"),
    ],
)
def test_wrong_calls(inputs, options, error, says):
    with pytest.raises(error, match=says):
        bittrue.run(binary("addi", "i8"), *inputs, **options)


def test_odd_names_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "-a 'b' $(touch made).mlir"
    (tmp_path / name).write_text(binary("addi", "i8").replace("@top", '@"--x $(y)"'))
    assert bittrue.run(name, 1, 2, top="--x $(y)") == {"ret0": 3}
    assert [path.name for path in tmp_path.iterdir()] == [name]
