import pytest

from harness import api
from harness.catalogue.schedulers import find_scheduler
from harness.sim import leaderboard, tuning
from harness.sim.knobs import times_fewer
from harness.sim.ranking import ranking
from tests.support import made_up_runs

FEW = ["b0", "b1", "forecast", "oracle"]  # each further scheduler costs seconds to compile


def test_the_uncapped_board_is_ranked_and_matches_quality_before_jank(tempo, tmp_path):
    found = tempo("leaderboard --workloads ramps --reps 1 --frames 1500 --out out --json").json
    assert {"oracle", "forecast", "b1", "grid"} <= {row["scheduler"] for row in found["cells"]}
    losses = [row["loss"] for row in found["cells"]]
    assert losses == sorted(losses)
    [duel] = found["against_ema"]
    assert duel["quality"] <= duel["ema_quality"] < duel["quality"] + 0.03
    assert duel["ema_late_frames"] > 2 * duel["late_frames"]
    assert duel["times_less_jank"] == times_fewer(duel["late_frames"], duel["ema_late_frames"])
    assert (tmp_path / "out" / "leaderboard.png").exists()
    plots = (tmp_path / "out" / "report.html").read_text().split("<svg")[1:]
    assert all(f">{row['scheduler']}</text>" in plots[0] for row in found["cells"])
    assert all(f">{name}</text>" in plots[-1] for name in leaderboard.PLOTTED)


def test_a_few_late_frames_give_only_a_bound():
    assert times_fewer(1, 640) == 32
    assert times_fewer(40, 640) == 16
    assert times_fewer(0, 5) is None


def test_baselines_are_tuned_on_other_situations_than_score_them(tempo, monkeypatch):
    tuned_on = []

    def tuned(baseline, situations, seed):
        tuned_on.extend(situation.main for situation in situations)
        return tuning.tuned(baseline, situations, seed)

    monkeypatch.setattr(leaderboard, "BUILT_IN", FEW)
    monkeypatch.setattr(leaderboard, "CHOICES", ["fixed"])
    monkeypatch.setattr(leaderboard, "tuned", tuned)
    found = tempo("leaderboard --workloads family:moving --situations 4 --tune --json").json
    assert len(tuned_on) == 4
    assert not any(situation.main in tuned_on for situation in api.family("moving", 4))

    [board], [duel] = found["displays"], found["against_baselines"]
    loss = {row["scheduler"]: row["loss"] for row in board["standings"]}
    best = min(loss[name] for name in ("b0", "b1", *duel["tuned"]))
    above = loss["forecast"] - loss["oracle"], best - loss["oracle"]
    assert duel["ratio"] == pytest.approx(above[0] / above[1])
    [again] = api.rank(api.simulate("forecast", "family:moving", reps=4))
    assert again.standings[0].loss == loss["forecast"]


def test_tuning_finds_the_level_that_fits():
    app = api.Situation(seconds=3, levels=(1, 0.8, 0.5, 0.3), main=api.Stage(30))
    assert tuning.tuned("fixed", [app], 1).name == "fixed:level=2"


@pytest.mark.parametrize("baseline", tuning.CHOICES)
def test_each_choice_is_an_option_of_its_baseline(baseline):
    defaults = find_scheduler(baseline).settable()
    for option, values in tuning.CHOICES[baseline].items():
        assert defaults[option] in values
        assert {type(value) for value in values} == {type(defaults[option])}


def test_a_lead_needs_a_margin_and_the_oracle_has_no_rank():
    def board(*b):
        runs = made_up_runs("a", [0.01, 0.05, 0.01, 0.05]) + made_up_runs("b", b)
        return ranking("w", runs + made_up_runs("oracle", [0] * 4))

    clear = board(0.02, 0.06, 0.02, 0.06)
    assert (clear.leader, clear.verdict) == ("a", "a leads b by 1.00 points of loss")
    assert [one.rank for one in clear.standings] == [None, 1, 2]
    assert board(0.05, 0.02, 0.05, 0.02).leader is None
    assert board(0.01, 0.05, 0.01, 0.05).verdict == "a and b tie"
