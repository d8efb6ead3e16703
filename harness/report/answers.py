"""What each experiment found, in a sentence made from its tables."""

from collections.abc import Callable
from typing import Any

from harness.judge.findings import Row

Tables = dict[str, list[Row]]


def _mean(value: Any) -> float:
    return float(getattr(value, "mean", value))


def _outcome(rows: list[Row], **labels: object) -> str:
    """Of the last row with these labels."""
    row = [row for row in rows if labels.items() <= row.items()][-1]
    return f"{_mean(row['jank']):.2%} jank at {_mean(row['quality']):.1%} quality"


def _claims(tables: Tables) -> str:
    rows = tables["claims"]
    held = sum(row["verdict"] == "holds" for row in rows)
    return (
        f"{held} of the article's {len(rows)} claims and predictions hold in most seeds, and "
        f"{len(rows) - held} fail."
    )


def _benchmark(tables: Tables) -> str:
    b1, network = (
        _outcome(tables["cells"], workload="sawtooth", scheduler=s) for s in ("b1", "predictor")
    )
    return f"On sawtooth, B1 has {b1}, and the Predictor {network}."


def _distillation(tables: Tables) -> str:
    return (
        f"The distilled network agrees with B1 on {tables['training'][0]['agreement']:.2%} of its "
        f"frames. In control, it has {_outcome(tables['deployment'], scheduler='distilled')}."
    )


def _divergence(tables: Tables) -> str:
    [row] = tables["geometry"]
    return (
        f"Online SGD moves at a cosine of {row['cosine']:z.2f} to distillation, and closes "
        f"{row['loss_gap_closed']:z.0%} of the gap in loss."
    )


def _surfaces(tables: Tables) -> str:
    shares = ", ".join(f"{row['network']} {row['agreement']:.1%}" for row in tables["agreement"])
    return f"The networks agree with B1 on this much of the grid: {shares}."


def _dagger(tables: Tables) -> str:
    proposed, mended = (
        _outcome(tables["seeds"], targets=t) for t in ("as proposed", "three levels")
    )
    return f"DAgger ends with {proposed} as proposed, and with {mended} on three levels."


def _anchored(tables: Tables) -> str:
    proposed = _outcome(tables["seeds"], teacher="as proposed", **{"lambda": 0.1})
    mended = _outcome(tables["seeds"], teacher="three levels")
    return f"The anchored loss gives {proposed} as proposed, and {mended} when mended."


def _grid(tables: Tables) -> str:
    proposed, mended = _outcome(tables["seeds"], targets="as proposed"), _outcome(tables["seeds"])
    return f"Grid supervision gives {proposed} as proposed, and {mended} when mended."


def _tier(tables: Tables) -> str:
    own, other = (_outcome(tables["seeds"], workload="sawtooth", tier=tier) for tier in (1, 2))
    return f"On sawtooth, the frozen network has {own} at its own tier, and {other} at tier 2."


def _readout(tables: Tables) -> str:
    as_studied, as_reduce = (_outcome([row]) for row in tables["seeds"][:2])
    return (
        f"The distilled network has {as_studied} as the study reads it, or {as_reduce} as reduce."
    )


def _cosine(tables: Tables) -> str:
    [row] = tables["distribution"]
    return (
        f"Over {row['seeds']} seeds the cosine runs from {row['lowest']:z.2f} to "
        f"{row['highest']:z.2f}, with a median of {row['median']:z.2f}."
    )


def _costs(tables: Tables) -> str:
    rows = tables["cells"]
    wins = sum(row["b1_jank"] < row["predictor_jank"] for row in rows)
    gain_pp = 100 * sum(row["b1_quality"] - row["predictor_quality"] for row in rows) / len(rows)
    return (
        f"B1 has less jank than the Predictor in {wins} of {len(rows)} settings. Over all of them, "
        f"its quality differs by {gain_pp:+z.1f} points."
    )


ANSWERS: dict[str, Callable[[Tables], str]] = {
    "claims": _claims,
    "benchmark": _benchmark,
    "distillation": _distillation,
    "divergence": _divergence,
    "surfaces": _surfaces,
    "dagger": _dagger,
    "anchored": _anchored,
    "grid": _grid,
    "tier": _tier,
    "readout": _readout,
    "cosine": _cosine,
    "costs": _costs,
}
