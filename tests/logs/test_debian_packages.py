import pytest

from wheel_replay.configuration import load_settings
from wheel_replay.logs.failures.debian_packages import LIBRARIES, MODULES, TOOLS
from wheel_replay.sources import Sources
from wheel_replay.sources.debian.recipes import load_recipes


@pytest.mark.replay
def test_every_advised_package_is_in_bookworm_for_armhf():
    names = sorted({*TOOLS.values(), *LIBRARIES.values(), *MODULES.values()})
    found = Sources(load_settings()).debian.resolve(load_recipes()["bookworm"], names, dependencies=False)
    assert sorted(deb.name for deb in found) == names
