from kernels import FILTER

import bittrue


def test_tuning_writes_a_kernel_that_gives_the_same_in_range(tmp_path):
    out = tmp_path / "tuned.mlir"
    tuning = bittrue.tune(FILTER, out=out, atol=0, ranges={"samples": (0, 15)}, pin="weights")
    assert tuning and tuning.bits == 27 and tuning.types["acc"] == "Int(11)"
    assert "acc: Int(16) -> Int(11)" in tuning.text
    inputs = [15] * 19, [-16, 15, 15, 15]
    assert list(bittrue.run(out, *inputs)["ret0"]) == list(bittrue.run(FILTER, *inputs)["ret0"])


def test_a_budget_that_cannot_be_met_writes_nothing(tmp_path):
    out = tmp_path / "tuned.mlir"
    tuning = bittrue.tune(FILTER, [1] * 19, [1] * 4, expect=[9] * 16, out=out, atol=1)
    assert not tuning and tuning.findings[0].rule == "budget-not-met" and not out.exists()


def test_a_proof_is_true_and_its_refutation_false():
    text = FILTER.read_text()
    assert bittrue.prove(text, pipeline="canonicalize").proof == "proved"
    refuted = bittrue.prove(text, against=text.replace("constant 255", "constant 254"))
    assert not refuted and refuted.proof == "refuted"
