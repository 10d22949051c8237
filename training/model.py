"""The network's four convolutions, and their conversion to TFLite.

The first layer's kernels sum to zero on each colour and no bias is positive. So a plain area gives zeros,
and the colour and strength of the light, which only add a constant to log levels, change nothing.

A Cortex-A53 runs tflite-runtime's int8 convolutions as gemmlowp's matrix products, in blocks of 4 filters by
16 inputs, and spends as much on moving each output pixel's numbers as on multiplying them. So every layer
fills its blocks, there is no pooling, and only the first has more than one output pixel to a coarse cell.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import tensorflow as tf
from numpy.random import Generator

from device.infer.network import COARSE_DEPTH, FINE_DEPTH
from training.paint import Array
from training.rounding import rebalance

Tensor: TypeAlias = Any

_KERNELS = {
    "edges": (4, 4, 3, 16),
    "fine": (3, 3, 16, FINE_DEPTH),
    "parts": (3, 3, 4 * FINE_DEPTH, 16),
    "coarse": (2, 2, 16, COARSE_DEPTH),
}
_EDGE_GAIN = 1 / 12  # Input levels to activations: an edge of 2 to 1 about saturates the first layer.
_FINE_GAIN = 0.25
_PARTS_GAIN = 2


def initial_weights(rng: Generator) -> dict[str, Tensor]:
    weights = {
        name: rng.normal(0, (2 / np.prod(shape[:3])) ** 0.5, shape) for name, shape in _KERNELS.items()
    }
    # Starting from edge detectors, most of them blind to colour, saves the first thousand steps.
    x, y = np.meshgrid(*2 * [np.arange(4) - 1.5])
    for index in range(16):
        turn = index * np.pi / 4 if index < 8 else index * np.pi / 2
        colour = np.array([(1, 1, 1), (0, -1.5, 1.5), (1.5, -0.75, -0.75)][max(index // 4 - 1, 0)])
        slope = (np.cos(turn) * x + np.sin(turn) * y) * np.exp(-(x**2 + y**2) / 3)
        weights["edges"][..., index] = 0.1 * (weights["edges"][..., index] + slope[..., None] * colour)
    weights["floor"] = np.full(16, 0.03)
    return {name: tf.Variable(value, dtype=tf.float32) for name, value in weights.items()}


def settle(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """The kernels and the bias that the layers really use."""
    edges = weights["edges"] - tf.reduce_mean(weights["edges"], (0, 1), keepdims=True)
    fixed = {
        "edges": _EDGE_GAIN * edges,
        "floor": -tf.abs(weights["floor"]),
        "fine": _four_at_once(_FINE_GAIN * weights["fine"]),
        "parts": _PARTS_GAIN * weights["parts"],
    }
    return weights | fixed


def forward(layers: dict[str, Tensor], levels: Tensor) -> tuple[Tensor, Tensor]:
    """Coarse and fine features of log levels less 128."""
    edges = tf.nn.relu6(tf.nn.bias_add(tf.nn.conv2d(levels, layers["edges"], 2, "VALID"), layers["floor"]))
    fine = tf.tanh(tf.nn.conv2d(edges, layers["fine"], 2, "SAME"))
    parts = tf.nn.relu6(tf.nn.conv2d(fine, layers["parts"], 1, "SAME"))
    return tf.nn.atrous_conv2d(parts, layers["coarse"], 2, "SAME"), tf.nn.depth_to_space(fine, 2)


def _four_at_once(kernels: Tensor) -> Tensor:
    """4x4 kernels of stride 2 that give what 3x3 ones give at each of a cell's four quarters."""
    shifted = [tf.pad(kernels, [(y, 1 - y), (x, 1 - x), (0, 0), (0, 0)]) for y, x in np.ndindex(2, 2)]
    return tf.concat(shifted, 3)


def convert(weights: dict[str, Tensor], samples: Iterable[Array], *, quantise: bool) -> bytes:
    """A TFLite model: full-integer, with its ranges set by the sample levels, or else float."""
    layers = {name: np.array(value) for name, value in settle(weights).items()}
    if quantise:
        layers["edges"] = rebalance(layers["edges"])
    inputs = [sample[None].astype(np.float32) - 128 for sample in samples]
    # The extremes make the input's scale exactly 1, so that a unit can hand over its bytes as they are.
    inputs[0][0, 0, 0] = -128, 127, 0
    function = tf.function(lambda levels: forward(layers, levels), autograph=False)
    graph = function.get_concrete_function(tf.TensorSpec(inputs[0].shape))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([graph])
    if quantise:
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = lambda: ([levels] for levels in inputs)
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
        converter.inference_input_type = converter.inference_output_type = tf.int8
    return bytes(converter.convert())
