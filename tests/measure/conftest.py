import pytest

from harness.measure.rig import unlocked_rig
from tests.measure.watching import ON_VSYNC


@pytest.fixture(scope="module")
def rig():
    with unlocked_rig(ON_VSYNC) as rig:
        yield rig
