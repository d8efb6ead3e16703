import pytest

from harness.measure.rig import unlocked_rig
from tests.measure.watching import ON_VSYNC


@pytest.fixture(scope="session")
def shared_rig():
    with unlocked_rig(ON_VSYNC) as rig:
        yield rig


@pytest.fixture
def rig(shared_rig, whole_chromium):
    """It starts its browser when a test needs one. The shell would not tell the heap's growth."""
    return shared_rig


@pytest.fixture(autouse=True)
def own_lock(monkeypatch, tmp_path_factory):
    """So that a command in this process may measure while one in another does."""
    monkeypatch.setattr("harness.measure.rig.LOCK", tmp_path_factory.getbasetemp() / "lock")
