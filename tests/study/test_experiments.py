import pytest

from harness.records.weights import read_weights
from tests.support import simulation


def column(rows, key, digits=4):
    return [round(row[key], digits) for row in rows]


def test_seed_42_gives_the_values_of_the_studys_code(tempo):
    found = tempo("experiments four --no-plots --json").json
    janks = column(found["benchmark"]["cells"], "jank")
    assert janks == [0.1006, 0, 0.0408, 0.0546, 0.0546, 0.0389, 0.1261, 0.0336, 0.0559]
    distillation, divergence = found["distillation"], found["divergence"]
    assert column(distillation["training"], "agreement") == [0.9836, 0.9333, 0.9836]
    assert column(distillation["buckets"][7:9], "mean_p") == [0.0341, 0.9936]
    assert column(distillation["buckets"][7:9], "frames") == [600, 719]
    assert column(distillation["deployment"], "jank") == [0.0667, 0]
    assert column(divergence["networks"], "bce") == [0.6778, 0.5690, 0.0074]
    assert column(divergence["networks"], "shift") == [0, 2.2399, 12.5974]
    assert column(divergence["geometry"], "cosine") == [0.0931]
    baseline = column(divergence["baseline"], "cosine")
    assert (len(baseline), min(baseline), max(baseline)) == (10, 0.9995, 0.9999)
    assert column(found["surfaces"]["agreement"], "agreement", 3) == [0.208, 0.542, 0.75]


def test_all_experiments_run_and_reproduce_the_shipped_networks(tempo, tmp_path):
    found = tempo("experiments --seeds 1 --out out --json").json
    proposed, mended = found["dagger"]["seed"][3::4]
    assert (round(proposed["jank"], 3), mended["jank"]) == (0.05, 0)
    assert column(found["readout"]["seed"], "jank") == [0.0667, 0, 0, 0.0501]
    at_tier_2 = [row for row in found["tier"]["seed"] if row["tier"] == 2]
    assert column(at_tier_2, "jank") == column(found["tier"]["b0"], "jank")
    assert found["anchored"]["seed"][-1]["jank"] < found["anchored"]["seed"][-6]["jank"] - 0.01
    assert found["grid"]["seed"][-1]["grid_agreement"] > 0.99
    assert all(row["of_seeds"] == 1 for row in found["claims"]["claims"])
    opening = (tmp_path / "out" / "report.md").read_text().split("\n## ")[1]
    assert opening.startswith("The article's claims")
    for row in found["claims"]["claims"]:
        verdict = "holds | 1 of 1" if row["holds_in"] else "fails | 0 of 1"
        assert f"| {row['claim']} | {verdict} |" in opening
    assert "75.0% | yes | – |" in opening
    assert (tmp_path / "out" / "surfaces.png").read_bytes().startswith(b"\x89PNG")
    for name in ("distilled", "dagger", "grid"):
        shipped = simulation(name).state.learner.net.theta
        assert sorted(read_weights(tmp_path / "out" / f"{name}.json").values) == pytest.approx(
            sorted(shipped[:353]), abs=1e-3
        )
