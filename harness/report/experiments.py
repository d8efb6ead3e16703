"""The report on the experiments."""

from collections.abc import Mapping
from typing import Any

from harness.judge.charts import Chart
from harness.judge.findings import Estimate, Result, Row, Share
from harness.report.document import NONE, Document, Entry, Section, Table, number, percent
from harness.study.experiments.lab import Lab


def experiments_document(results: Mapping[str, Result], lab: Lab) -> Document:
    captions = {
        "seed": f"Seed {lab.seed}",
        "seeds": "Over seeds: means with the study's percentile bootstrap intervals",
        "b0": "B0",
    }
    verdict = ""
    if "claims" in results:
        claims = results["claims"].tables["claims"]
        held = sum(2 * row["holds_in"] > row["of_seeds"] for row in claims)
        verdict = (
            f"{held} of the article's {len(claims)} claims and predictions hold in most seeds."
        )
    return Document("Experiments", verdict, result_sections(results, captions))


def result_sections(results: Mapping[str, Result], captions: dict[str, str]) -> list[Section]:
    sections = []
    for result in results.values():
        parts: list[str | Table | Chart] = [result.method]
        for name, rows in result.tables.items():
            caption = captions.get(name, _words(name)) if len(result.tables) > 1 else ""
            parts.append(rows_table(rows, caption))
        parts += [f"{name}\n{text}" for name, text in result.panels.items()]
        sections.append(Section(result.title, [parts[0], *result.charts, *parts[1:]]))
    return sections


def rows_table(rows: list[Row], caption: str = "") -> Table:
    labels = next(i for i, value in enumerate([*rows[0].values(), 0]) if not isinstance(value, str))
    cells = [[_text(value) for value in row.values()] for row in rows]
    return Table([_words(key) for key in rows[0]], cells, labels, caption=caption)


def _words(key: str) -> str:
    return {
        "ema_fast": key,
        "bce": "BCE",
        "ema_jank": "EMA jank",
        "ema_quality": "EMA quality",
        "switches_per_s": "Switches/s",
    }.get(key, key.replace("_", " ").capitalize())


def _text(value: Any) -> Entry:
    figure, interval = (value.mean, value.ci) if isinstance(value, Estimate) else (value, None)
    if isinstance(figure, Share):
        return percent(figure, 2, interval, "%")
    if isinstance(figure, float):
        return number(figure, "g" if figure == round(figure, 2) else ".4f", interval)
    return NONE if figure is None else str(figure)
