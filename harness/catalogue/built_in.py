"""Where built-in schedulers are registered."""

from typing import Any

from harness.core.frame import DEGRADE, MOST_LEVELS, REDUCE

ORACLE = "oracle"

# Name: the file in core/schedulers, and options for its start(). `weights` names a shipped file.
BUILT_IN: dict[str, tuple[str, dict[str, Any]]] = {
    "b0": ("fixed", {}),
    "b1": ("ema", {}),
    "predictor": ("predictor", {}),
    "pretrained-online": ("predictor", {"weights": "pretrained"}),
    "pretrained-frozen": ("predictor", {"weights": "pretrained", "frozen": True}),
    "distilled": ("predictor", {"weights": "distilled", "frozen": True}),
    "dagger": ("predictor", {"weights": "dagger", "frozen": True}),
    "anchored": ("anchored", {"weights": "dagger", "pull": 100.0}),
    "grid": ("predictor", {"weights": "grid", "frozen": True}),
    "b1-cost": ("ema", {"reads_cost": True}),
    "drei-like": ("drei", {}),
    "model-viewer-like": ("model_viewer", {}),
    "unity-like": ("unity", {}),
    "unreal-like": ("unreal", {}),
    "forecast": ("forecast", {}),
    "predictor-aware": ("aware", {}),
    "always-reduce": ("fixed", {"level": REDUCE}),
    "always-degrade": ("fixed", {"level": DEGRADE}),
    "fixed": ("pinned", {}),
    "always-lowest": ("pinned", {"level": MOST_LEVELS - 1}),
    ORACLE: ("fixed", {}),  # the simulator overrules it
}
