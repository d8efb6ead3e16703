"""Weights as JSON: our files, and the study's."""

from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from harness.core.features import DEVICE_TIER, FEATURE_NAMES, GC_PRESSURE
from harness.core.network import PARAMETERS
from harness.core.weights import Weights
from harness.errors import InputError
from harness.files import dump, read_text
from harness.records.documents import parse
from harness.writing import BLANK_SEAL, write_files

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
    if path.is_file() and path.read_bytes() == dump(file, indent=1):
        return  # the same weights from version 0.1.0, whose Part 2 can then go on
    write_files({path: dump(file.model_dump() | {"seal": BLANK_SEAL}, indent=1)})
