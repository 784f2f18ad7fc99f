"""What is Allo's own: its names, regions and library, and its C++ as a function."""

import contextlib
import inspect
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import replay
from replay import OPTIONS

import bittrue
from bittrue import allo


def names_on_the_stack():
    """What Allo would find, past the function that calls this."""
    names, frame = {}, inspect.currentframe().f_back.f_back
    while frame:
        for name, value in frame.f_locals.items():
            if isinstance(value, (int, float)) or inspect.isfunction(value):
                names[name] = value
        frame = None if frame.f_code.co_name == "<module>" else frame.f_back
    return names


def test_a_kernel_sees_the_users_frames_and_none_of_ours(recorded):
    def make():
        names = names_on_the_stack()
        assert names["size"] == 4 and names == expected[0], set(names) ^ set(expected[0])
        return recorded("allo", "sound")()

    def without_bittrue():
        return names_on_the_stack()

    size, expected = 4, []
    expected.append(without_bittrue())
    report = allo.check(make, parts=["schedule"], **OPTIONS)
    assert report and size, report.text


def test_a_region_is_unscheduled_once_its_kernels_are_called(recorded):
    def customize(region):
        whole = replay.Recording("allo", "region")
        whole.first_ir = "func.func @relay(%a: memref<3xi8>, %b: memref<3xi8>) { return }"
        return dataflow._build_top(replay.AlloSchedule(whole))

    def build_top(schedule):
        schedule.module = schedule.recording.read("kernel.mlir")
        return schedule

    def region():
        raise AssertionError("a region is not called")

    region.mappings = {}
    dataflow = SimpleNamespace(customize=customize, _build_top=build_top)
    sys.modules["allo.dataflow"] = dataflow
    report = allo.check(region, parts=["schedule"], **OPTIONS)
    assert report, report.text


def schedule_of(ir):
    return SimpleNamespace(module=ir, top_func_name="top", primitive_sequences=[])


def test_library_calls_get_the_bodies_that_allo_gives_them(recorded, monkeypatch):
    declared = "func.func private @tril_7(i8) -> i8"
    defined = "func.func private @tril_7(%x: i8) -> i8 { return %x : i8 }"
    top = """
    func.func @top(%x: i8) -> i8 {
      %y = call @tril_7(%x) : (i8) -> i8
      return %y : i8
    }"""
    fakes = {
        "allo._mlir.ir": {
            "Context": contextlib.nullcontext,
            "Module": SimpleNamespace(parse=lambda text, context: text),
        },
        "allo._mlir.dialects.allo": {"register_dialect": lambda context: None},
        "allo.passes": {"decompose_library_function": lambda ir: ir.replace(declared, defined)},
    }
    for name, members in fakes.items():
        monkeypatch.setitem(sys.modules, name, SimpleNamespace(**members))
    options = {"parts": ["ir", "schedule"], "reference": lambda x: x, **OPTIONS}
    assert allo.check(schedule_of(declared + top), **options)
    external = allo.check(schedule_of((declared + top).replace("tril", "my_ip")), **options)
    assert [part.status for part in external.parts.values()] == [3, 3, 3]
    assert "my_ip_7" in external.parts["ir"].text


@pytest.mark.parametrize(
    "name, rest",
    [
        (
            "transform_layout",
            "%a offsets = [0] sizes = [4] strides = [1] : memref<4xi8> -> memref<4xi8>",
        ),
        ("grid_map", "(%a) sharding = [[0]] grid = [2] { ^bb0(%b: memref<2xi8>): } : memref<4xi8>"),
    ],
)
def test_an_op_that_does_not_run_is_a_parts_status(recorded, name, rest):
    ir = f"func.func @top(%a: memref<4xi8>) {{\n allo.{name} {rest}\n return }}"
    report = allo.check(schedule_of(ir), parts=["ir", "schedule"], **OPTIONS)
    for part in report.parts.values():
        assert part.status == 3 and f"allo.{name}" in part.text.splitlines()[0]


def test_inputs_are_for_the_scheduled_kernel_whose_ports_may_be_flat(recorded):
    ir = "func.func @top(%a: memref<2x2xi8>) { return }"
    flat = schedule_of(ir.replace("2x2", "4"))
    for given in (np.arange(4), np.arange(12).reshape(3, 4)):
        report = allo.check(flat, given, unscheduled=ir, parts=["schedule"], **OPTIONS)
        assert report, report.text


def test_a_wrong_input_is_still_an_exception(recorded):
    with pytest.raises(bittrue.Error, match="arg0"):
        allo.check(recorded("allo", "sound"), [1, 2, 3], 1, parts=["ir"], **OPTIONS)


def test_csim_returns_results_or_fills_trailing_arrays(recorded):
    scale = allo.csim(recorded("allo", "sound"))
    result = scale(np.array([1, 2, 3, 33]), -2)  # As in Allo, 33 is 1 to five bits.
    assert (result.dtype, result.tolist()) == (np.int16, [-2, -4, -6, -2])
    assert scale(np.ones(4), 7, result) is None and result.tolist() == [7] * 4
    with pytest.raises(TypeError, match="takes 2 arguments, or 3 with its results, not 1"):
        scale(result)
    with pytest.raises(bittrue.Error, match=r"shape \(3,\)"):
        scale(np.ones(3), 7)


def test_csim_runs_the_cpp_and_not_the_ir(recorded):
    cells = np.ones(2, np.float32)
    allo.csim(recorded("allo", "bad_hls"))(cells)
    assert cells.tolist() == [0, 0]


def test_csim_keeps_state(recorded):
    total = allo.csim(recorded("allo", "stateful"))
    assert [total(100), total(100)] == [100, 200]
