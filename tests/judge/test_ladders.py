import pytest

from harness.judge.ladders import Level, ladder_findings

PERIOD_MS = 1000 / 60


def ladder(*shares_and_costs):
    return [
        Level(share, ms, max(0, 1 - PERIOD_MS / ms), ms)
        for share, ms in zip(shares_and_costs[::2], shares_and_costs[1::2], strict=True)
    ]


@pytest.mark.parametrize(
    ("levels", "says"),
    [
        (ladder(1, 20, 0.7, 14, 0.35, 7), []),
        (ladder(1, 12, 0.97, 11.7, 0.5, 6), []),
        (ladder(1, 14, 0.7, 13.9, 0.35, 7), ["Level 1 saves nothing"]),
        (ladder(1, 40, 0.5, 22), ["Even the lowest level does not fit: it drops 24.2%"]),
        (ladder(1, 20, 0.2, 4), ["a level of about 75% would fit, where the app must drop to 20%"]),
    ],
)
def test_what_is_said_of_a_ladder(levels, says):
    findings = ladder_findings(levels, PERIOD_MS)
    assert len(findings) == len(says)
    assert all(part in finding for part, finding in zip(says, findings, strict=True))


def test_a_level_that_saves_only_the_gpu_saves_something():
    levels = [Level(1, 2, 0.2, 2, gpu_peak_ms=21), Level(0.7, 2, 0, 2, gpu_peak_ms=14.7)]
    assert ladder_findings(levels, PERIOD_MS) == []
