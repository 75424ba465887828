import pytest

from support.docker_daemon import running_daemon

ON_DAEMON = pytest.mark.xdist_group("docker")


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in this hook too
def pytest_collection_modifyitems(items):
    """One worker gets all tests on Docker, so that a run starts one daemon."""
    for item in items:
        if "daemon" in getattr(item, "fixturenames", ()):
            item.add_marker(ON_DAEMON)


@pytest.fixture(scope="session")
def started_daemon():
    with running_daemon() as daemon:
        yield daemon


@pytest.fixture
def daemon(started_daemon, monkeypatch):
    """Whatever a test does, it must leave no container."""
    monkeypatch.setenv("DOCKER_HOST", started_daemon.address)
    monkeypatch.setenv("WHEEL_REPLAY_ENGINE", "docker")
    before = started_daemon.containers()
    yield started_daemon
    assert started_daemon.containers() <= before


@pytest.fixture
def no_daemon(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")


@pytest.fixture(params=["sandbox", pytest.param("docker", marks=ON_DAEMON)])
def engine(request, monkeypatch):
    """The name of the engine that this process's settings, and its children's, now choose."""
    if request.param == "docker":
        request.getfixturevalue("daemon")
    monkeypatch.setenv("WHEEL_REPLAY_ENGINE", request.param)
    return request.param
