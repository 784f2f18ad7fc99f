import subprocess

import pytest
from kernels import EXAMPLES, FILTER, WRONG_HINT, binary

import bittrue

ADD = binary("addi", "i8")


def test_a_sound_kernel():
    report = bittrue.assert_agree(FILTER, trials=50, seed=7, hls_source=EXAMPLES / "filter.cpp")
    assert report and report.findings == []
    assert report.data["trials"]["compared"] == 50
    assert str(report).split(";")[0] == "ok: interp, jit and csim agree on 50 inputs (seed 7)"


def test_a_finding():
    report = bittrue.check(WRONG_HINT, engines=["interp", "jit"])
    assert not report and report.status == 1
    [finding] = report.findings
    assert (finding.kind, finding.rule, finding.severity) == ("hint", "wrong-hint", "error")
    assert finding.location == bittrue.Location(str(WRONG_HINT), 4, 37)
    assert finding.example.answers["interp"] - finding.example.answers["jit"] == 4
    assert finding.example.inputs[0].shape == (4,)


def test_assert_agree_fails_with_the_programs_own_report():
    command = [bittrue.find_program(), "check", WRONG_HINT, "--engines=interp,jit"]
    text = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    with pytest.raises(AssertionError) as failure:
        bittrue.assert_agree(WRONG_HINT, engines=["interp", "jit"])
    assert 'fix: the hint should be "u"' in text
    assert str(failure.value) == text.rstrip()


def test_expected_answers():
    assert bittrue.check(ADD, 100, 27, expect=127, engines=["interp"])
    [finding] = bittrue.check(ADD, 100, 28, expect={"ret0": 128}, engines=["interp"]).findings
    assert finding.example.answers == {"interp": -128, "expected": 128}


def test_a_transformed_kernel_and_ranges():
    options = {"against": binary("subi", "i8"), "engines": ["interp"]}
    assert [each.kind for each in bittrue.check(ADD, **options).findings] == ["mismatch"]
    report = bittrue.check(ADD, ranges={"arg0": (None, -1), "arg1": (0, 0)}, **options)
    assert report and report.data["trials"]["compared"] == 128


def test_strict_makes_warnings_errors():
    divide = binary("divsi", "i4")
    assert bittrue.check(divide, engines=["interp"]).findings[0].severity == "warning"
    assert bittrue.check(divide, engines=["interp"], strict=True).status == 1


def test_what_could_not_run_is_no_agreement():
    with pytest.raises(AssertionError, match="could not run"):
        bittrue.assert_agree(ADD, compiler="exit 1", engines=["interp"])


def test_ir_that_does_not_parse():
    with pytest.raises(bittrue.Error, match=r"^kernel.mlir:4:\d+: error: .*arith.nothing"):
        bittrue.check(binary("nothing", "i8"))
