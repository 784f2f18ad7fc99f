from kernels import FILTER, SQUARE_IN_PLACE

import bittrue


def test_ranges_and_wraps_on_a_given_input():
    profile = bittrue.profile(SQUARE_IN_PLACE, [1, -2, 200])
    [product] = [each for each in profile.values if each.location.line == 5]
    assert (product.min, product.max, product.wrapped) == (-25536, 4, 1)
    assert product.data["exactMax"] == 40000
    assert "Int(17)" in profile.text


def test_generated_inputs_and_coverage(tmp_path):
    lcov = tmp_path / "k.info"
    profile = bittrue.profile(FILTER, trials=200, ranges={"samples": (3, 9)}, lcov=lcov)
    [samples] = [each for each in profile.values if each.name == "samples"]
    assert profile and (samples.min, samples.max, samples.wrapped) == (3, 9, 0)
    assert f"SF:{FILTER}" in lcov.read_text()
