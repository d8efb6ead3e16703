"""Weights as JSON: our files, and the study's."""

from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from harness.core.features import DEVICE_TIER, FEATURE_NAMES, GC_PRESSURE
from harness.core.network import PARAMETERS
from harness.core.weights import Weights
from harness.errors import InputError
from harness.files import dump, read_text, write_atomically
from harness.records.documents import parse

LIMIT_MB = 1
# The study's file does not say so, but its pretraining held these inputs fixed.
STUDY_PINS = dict.fromkeys(range(GC_PRESSURE, DEVICE_TIER), 0.0) | {DEVICE_TIER: 1.0}


class _File(BaseModel, allow_inf_nan=False):
    version: Literal[1] | None = None
    pinned: dict[str, float] | None = None
    training: dict[str, Any] = {}
    weights: Annotated[list[float], Field(min_length=PARAMETERS, max_length=PARAMETERS)]


def read_weights(path: Path) -> Weights:
    file = parse(_File, read_text(path, LIMIT_MB), f"{path} is not a weights file")
    if file.pinned is None:
        return Weights(np.array(file.weights), STUDY_PINS)
    if unknown := file.pinned.keys() - set(FEATURE_NAMES):
        raise InputError(f"{path} pins an input that does not exist: {min(unknown)}")
    pinned = {FEATURE_NAMES.index(name): value for name, value in file.pinned.items()}
    return Weights(np.array(file.weights), pinned)


def write_weights(path: Path, weights: Weights, training: dict[str, Any]) -> None:
    pinned = {FEATURE_NAMES[index]: value for index, value in weights.pinned.items()}
    file = _File(version=1, pinned=pinned, training=training, weights=weights.values.tolist())
    write_atomically(path, dump(file, indent=1))
