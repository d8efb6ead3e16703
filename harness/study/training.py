"""Offline training, with the same forward pass, backward pass and optimiser as online."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from harness.compiler.native import compiled
from harness.core.features import FEATURES
from harness.core.frame import MISSED, Array
from harness.core.matrix import ROW
from harness.core.network import (
    CLIP,
    P_CLAMP,
    RATE,
    SHIFT,
    TARGET,
    Network,
    backward,
    descend,
    forward,
    initial_parameters,
    load_sample,
    new_network,
    parameters,
)
from harness.core.rng import peek, seeded, skip
from harness.core.score import WARMUP_FRAMES
from harness.core.weights import Weights
from harness.errors import InputError
from harness.files import digest
from harness.records.results import Results
from harness.records.runs import BASE_SEED, Run
from harness.sim.replay import features_of

PRETRAIN_EPOCHS = 5
QUICK_EPOCHS = 250  # a fiftieth of the frames, and so the same number of steps
PRETRAIN_BATCH = 64


def shuffle(order: Array, rng: Array) -> None:
    """Fisher-Yates, from the top."""
    last = len(order) - 1
    for i in range(last, 0, -1):
        j = peek(rng, last - i + 1, i + 1)
        held = order[i]
        order[i] = order[j]
        order[j] = held
    skip(rng, last)


def run_epochs(
    net: Network, rows: Array, order: Array, rng: Array, epochs: int, batch: int
) -> None:
    for _ in range(epochs):
        shuffle(order, rng)
        for index in range(math.ceil(len(order) / batch)):
            first = index * batch
            end = min(first + batch, len(order))
            for at in range(first, end, ROW):
                samples = min(ROW, end - at)
                for slot in range(samples):
                    load_sample(net, slot, rows, max(0, int(order[at + slot])))
                forward(net, ROW)
                backward(net, samples)
            descend(net, end - first)


def run_forward(net: Network, rows: Array, out: Array) -> None:
    for at in range(0, len(out), ROW):
        samples = min(ROW, len(out) - at)
        for slot in range(samples):
            load_sample(net, slot, rows, at + slot)
        forward(net, ROW)
        for slot in range(samples):
            out[at + slot] = net.p[slot]


def sample_rows(x: Array, targets: Array | float = 0.0) -> Array:
    rows = np.zeros((len(x), ROW))
    rows[:, SHIFT:FEATURES], rows[:, :SHIFT] = x[:, : FEATURES - SHIFT], x[:, FEATURES - SHIFT :]
    rows[:, TARGET] = targets
    return rows.ravel()


def train(
    x: Array,
    targets: Array,
    seed: int,
    epochs: int,
    batch: int,
    rate: float = RATE,
    clip: float = CLIP,
) -> Weights:
    """From a fresh network, on x of shape (samples, FEATURES). Constant inputs get pinned."""
    rng = seeded(seed)
    net = new_network(initial_parameters(rng), rate, clip)
    order = np.arange(len(x), dtype=np.float64)
    compiled(run_epochs)(net, sample_rows(x, targets), order, rng, epochs, batch)
    pinned = {int(i): float(x[0, i]) for i in np.flatnonzero(np.ptp(x, axis=0) == 0)}
    return Weights(parameters(net.theta), pinned)


def outputs(values: Array, x: Array) -> Array:
    """The network's p for each row of `x`."""
    out = np.zeros(len(x))
    compiled(run_forward)(new_network(values), sample_rows(x), out)
    return out


def pretrain(
    logs: Iterable[Array], seed: int = BASE_SEED, epochs: int = PRETRAIN_EPOCHS
) -> tuple[Weights, dict[str, Any]]:
    """Features at each frame after warm-up, against whether the next was a miss."""
    samples = [
        (features_of(f)[WARMUP_FRAMES:-1], np.minimum(f[WARMUP_FRAMES + 1 :, MISSED], 1))
        for f in logs
    ]
    runs, (x, targets) = len(samples), map(np.concatenate, zip(*samples, strict=True))
    del samples
    weights = train(x, targets, seed, epochs, PRETRAIN_BATCH)
    return weights, {
        "runs": runs,
        "samples": len(x),
        "epochs": epochs,
        "seed": seed,
        "loss": cross_entropy(outputs(weights.values, x), targets),
        "data_sha256": digest(x.data, targets.data),
    }


def pretrain_from(results: Results, epochs: int | None = None) -> tuple[Weights, dict[str, Any]]:
    """On the frames of Part 1's B0 runs."""
    runs = [run for run in results.runs if (run.spec.part, run.spec.scheduler) == ("part1", "b0")]
    if not runs:
        raise InputError("there are no B0 runs of Part 1 to train on; run part1 first")

    def frames_of(run: Run) -> Array:
        if (frames := results.frames(run)) is None:
            raise InputError(f"the frames of {run.spec} are missing or damaged; run part1 again")
        return frames

    logs = map(frames_of, sorted(runs, key=lambda run: (run.spec.workload, run.spec.rep)))
    quick = results.manifest is not None and results.manifest.settings.quick
    return pretrain(logs, epochs=epochs or (QUICK_EPOCHS if quick else PRETRAIN_EPOCHS))


def cross_entropy(p: Array, targets: Array) -> float:
    p = np.clip(p, P_CLAMP, 1 - P_CLAMP)
    return float(-np.mean(targets * np.log(p) + (1 - targets) * np.log(1 - p)))
