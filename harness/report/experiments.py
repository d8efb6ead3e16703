"""The report on the experiments."""

from collections.abc import Mapping
from typing import Any

from harness.judge.findings import Estimate, Result, Row, Share, YesOrNo
from harness.report.answers import ANSWERS
from harness.report.document import NONE, Document, Entry, Part, Section, Table, number, percent
from harness.study.experiments.lab import Lab

TERMS = (
    "Jank is the share of frames that were late; quality is the mean share of full work that was "
    "done; B0 never sheds work, B1 sheds by moving averages (EMAs), and the Predictor is the "
    "network; a seed fixes a network's random start; [a, b] is a 95% interval."
)


def experiments_document(results: Mapping[str, Result], lab: Lab) -> Document:
    """It opens with the claims or, without them, with what its first experiment found."""
    names = sorted(results, key=lambda name: name != "claims")
    answers = {name: ANSWERS[name](results[name].tables) for name in names}
    sections = []
    for name in names:
        result = results[name]
        parts: list[Part] = [] if name == names[0] else [answers[name]]
        parts += [result.method, *result.charts]
        parts += [_claims_table(result, lab)] if name == "claims" else _tables(result, lab)
        parts += [f"{title}\n{text}" for title, text in result.panels.items()]
        sections.append(Section(result.title, parts))
    margin = _claims_margin(results["claims"]) if "claims" in results else ""
    return Document("Experiments", answers[names[0]], sections, margin=margin, terms=TERMS)


def _claims_margin(result: Result) -> str:
    rows = result.tables["claims"]
    close = sum(0.25 <= row["holds_in"] / row["of_seeds"] <= 0.75 for row in rows)
    return (
        f"The margin: on {len(rows) - close} of the {len(rows)} claims, over three quarters of the "
        "seeds agree with the verdict."
    )


def _claims_table(result: Result, lab: Lab) -> Table:
    rows = [
        [
            row["claim"],
            row["verdict"],
            f"{row['holds_in']} of {row['of_seeds']}",
            row["article"],
            _text(row["this_seed"]),
            NONE if isinstance(row["this_seed"], YesOrNo) else _text(row["over_seeds"]),
            _text(row["quality"]),
        ]
        for row in result.tables["claims"]
    ]
    columns = ["Claim", "Verdict", "Holds in", "Article", f"Seed {lab.seed}", "Over seeds"]
    return Table([*columns, "Quality"], rows)


def _tables(result: Result, lab: Lab) -> list[Table]:
    captions = {
        "seed": f"Seed {lab.seed}",
        "seeds": "Over seeds: means with the study's percentile bootstrap intervals",
        "b0": "B0",
    }
    return [
        _table(rows, captions.get(name, _words(name)) if len(result.tables) > 1 else "")
        for name, rows in result.tables.items()
    ]


def _table(rows: list[Row], caption: str) -> Table:
    """Its labels are as many columns as it takes to tell the rows apart."""
    cells = [[_text(value) for value in row.values()] for row in rows]
    counts = range(len(rows[0]))
    labels = next((n for n in counts if len({tuple(c[:n]) for c in cells}) == len(cells)), 1)
    return Table([_words(key) for key in rows[0]], cells, labels, caption=caption)


def _words(key: str) -> str:
    return {"ema_fast": key, "bce": "BCE"}.get(key, key.replace("_", " ").capitalize())


def _text(value: Any) -> Entry:
    figure, interval = (value.mean, value.ci) if isinstance(value, Estimate) else (value, None)
    if isinstance(figure, YesOrNo):
        return "yes" if figure else "no"
    if isinstance(figure, Share):
        return percent(figure, 2, interval, "%")
    if isinstance(figure, float):
        return number(figure, "g" if figure == round(figure, 2) else ".4f", interval)
    return NONE if figure is None else str(figure)
