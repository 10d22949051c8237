"""Render the scenes, train, and write the int8 model and its float twin. One thread, so a seed repeats."""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import tensorflow as tf
from numpy.random import Generator

from bench.unit.rivals import FLOAT_MODEL
from device.infer.network import MODEL
from training import model
from training.batches import PAIRS, POINTS, CropBatch, draw_batch
from training.losses import losses
from training.model import Tensor
from training.scenes import Views, render_views

LEARNING_RATE = 0.008
LOSS_WEIGHTS = (1.0, 1.0, 0.5)
JOLT_PX = 1.1
REPORT_STEPS = 250


def train(rng: Generator, pool: list[Views], steps: int) -> dict[str, Tensor]:
    weights = model.initial_weights(rng)
    variables = list(weights.values())
    schedule = tf.keras.optimizers.schedules.CosineDecay(
        0.0, steps, alpha=0.01, warmup_target=LEARNING_RATE, warmup_steps=steps // 30
    )
    optimiser = tf.keras.optimizers.Adam(schedule, beta_2=0.99, global_clipnorm=5.0)

    def step(batch: CropBatch, jolts: Tensor) -> Tensor:
        with tf.GradientTape() as tape:
            coarse, fine = model.forward(model.settle(weights), tf.cast(batch.levels, tf.float32) - 128)
            parts = losses(coarse, fine, batch, jolts)
            total = tf.reduce_sum(parts * LOSS_WEIGHTS)
        optimiser.apply_gradients(zip(tape.gradient(total, variables), variables, strict=True))
        return parts

    compiled, recent = tf.function(step, autograph=False), []
    for done in range(1, steps + 1):
        jolts = rng.normal(0, JOLT_PX, (PAIRS, POINTS, 2)).astype(np.float32)
        recent.append(compiled(draw_batch(rng, pool), jolts).numpy())
        if done % REPORT_STEPS == 0:
            search, alignment, recognition = np.mean(recent[-REPORT_STEPS:], axis=0)
            _say(
                f"step {done}: search {search:.3f}, alignment {alignment:.3f}, recognition {recognition:.3f}"
            )
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/train", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scenes", type=int, default=1600)
    parser.add_argument("--steps", type=int, default=8000)
    parser.add_argument(
        "--out", type=Path, help="a folder for both models (default: replace the shipped ones)"
    )
    arguments = parser.parse_args()
    if arguments.scenes < PAIRS or arguments.steps < 1 or arguments.seed < 0:
        parser.error(f"it takes at least {PAIRS} scenes, one step, and a seed that is not negative")
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)

    cv2.setNumThreads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    tf.config.threading.set_intra_op_parallelism_threads(1)
    rng = np.random.default_rng(arguments.seed)
    pool = [render_views(rng) for _ in range(arguments.scenes)]
    _say(f"rendered {len(pool)} scenes")
    weights = train(rng, pool, arguments.steps)
    samples = np.concatenate([draw_batch(rng, pool).levels for _ in range(8)])
    for shipped, quantise in ((MODEL, True), (FLOAT_MODEL, False)):
        path = arguments.out / shipped.name if arguments.out else shipped
        path.write_bytes(model.convert(weights, samples, quantise=quantise))
        _say(f"wrote {path}")


def _say(news: str) -> None:
    print(f"{time.process_time():5.0f} CPU-s  {news}", flush=True)


if __name__ == "__main__":
    main()
