import numpy as np
import pytest

from bench.unit.model import model_cost, report
from bench.unit.rivals import FLOAT_MODEL
from device.infer.locate import USUAL
from device.infer.network import MARGIN_PX, MODEL, Network, load_runtime, log_levels, white_level
from device.infer.optics import QUICK_SIZE


def levels(pixels):
    return log_levels(np.ascontiguousarray(pixels[:242, :322]), white_level(pixels))


def test_the_model_has_no_float_operator_and_its_float_twin_shows_that_one_would_be_seen():
    assert model_cost().float_tensors == 0
    assert model_cost(FLOAT_MODEL).float_tensors > 0


def test_the_benchmark_tells_whose_kernels_run_each_model():
    assert "XNNPACK" in report(FLOAT_MODEL)
    assert ("XNNPACK" in report(MODEL)) == load_runtime()[1].startswith("ai_edge_litert")


def test_the_model_keeps_to_300_kb():
    assert model_cost().size_kb <= 300


def test_no_verdict_costs_more_than_100_mmac_and_a_fair_shots_runs_the_network_twice(hunt, monkeypatch):
    described, describe = [], Network.describe
    hunt.matcher.prepare(hunt.target)
    monkeypatch.setattr(
        Network,
        "describe",
        lambda self, image: (
            described.append(np.subtract(image.shape[:2], 2 * MARGIN_PX).prod()) or describe(self, image)
        ),
    )
    assert hunt.shoot().accepted
    assert described == [USUAL.side_px**2, np.prod(QUICK_SIZE)]
    mmac_a_pixel = model_cost().verdict_mmac / sum(described)
    for frame in (hunt.frame(12), hunt.frame(roll_deg=90), hunt.frame(aim_deg=70), hunt.frame(60)):
        described.clear()
        hunt.matcher.judge(frame, hunt.target)
        assert 10 < mmac_a_pixel * sum(described) <= 100


def test_the_input_takes_a_units_bytes_without_rescaling():
    (details,) = load_runtime()[0].Interpreter(model_path=str(MODEL)).get_input_details()
    assert (details["dtype"], details["quantization"]) == (np.int8, (1.0, 0))


def test_the_float_twin_is_the_same_network(easy):
    image = levels(easy.frame().pixels[120:, 160:])
    quantised, exact = Network().describe(image), Network(model=FLOAT_MODEL).describe(image)
    for kind in ("coarse", "fine"):
        assert np.corrcoef(getattr(quantised, kind).ravel(), getattr(exact, kind).ravel())[0, 1] > 0.98


@pytest.mark.parametrize("colour", [(0, 0, 0), (30, 200, 90), (255, 255, 255)])
def test_a_plain_area_of_any_colour_has_no_features(colour):
    features = Network().describe(levels(np.full((480, 640, 3), colour, np.uint8)))
    assert np.linalg.norm(features.coarse, axis=2).mean() < 0.5  # Rounding the kernels leaves a trace.
    assert np.abs(features.fine).max() < 0.05


def test_threads_do_not_change_the_features(easy):
    image = levels(easy.frame().pixels[120:, 160:])
    assert np.array_equal(Network(2).describe(image).fine, Network(1).describe(image).fine)
