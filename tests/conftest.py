import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["support.browser", "support.studio", "support.xvfb"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

MARKS_BY_FIXTURE = {"display": "window", "chromium": "browser"}


@pytest.hookimpl(tryfirst=True)  # The marks must be there before -m selects by them.
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture, mark in MARKS_BY_FIXTURE.items():
            if fixture in item.fixturenames:
                item.add_marker(mark)


@pytest.fixture(scope="session")
def shared():
    """Reference material that lives beside the project, and is no part of it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "ptc").is_dir():
        pytest.skip("the reference material in ../shared is absent")
    return folder


@pytest.fixture(scope="session")
def common_cache(request, tmp_path_factory):
    """One cache for every test of a run, so that the engine is compiled only once."""
    base = tmp_path_factory.getbasetemp()
    is_worker = hasattr(request.config, "workerinput")  # Its base is inside that of the run.
    folder = (base.parent if is_worker else base) / "cache"
    folder.mkdir(exist_ok=True)
    return folder


def new_home(tmp_path_factory, cache):
    home = tmp_path_factory.mktemp("home")
    if cache:
        with suppress(OSError):  # Windows may refuse the link, which costs only time.
            (home / "cache").symlink_to(cache, target_is_directory=True)
    return str(home)


@pytest.fixture(scope="session", autouse=True)
def private_session(tmp_path_factory, common_cache):
    """No test or fixture gets the user's display, sound card, saves, cache or key map."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RETROVM_HOME", new_home(tmp_path_factory, common_cache))
        patch.setenv("RETROVM_HEADLESS", "1")
        patch.setenv("PYGLET_AUDIO", "silent")
        yield


@pytest.fixture(scope="session", autouse=True)
def common_bytecode(common_cache):
    """Where Python is told to write no bytecode, each subprocess would compile the package anew."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(common_cache.with_name("bytecode")))
        yield


@pytest.fixture(autouse=True)
def private_folders(request, tmp_path_factory, common_cache, monkeypatch):
    """No test sees another's saves or key map."""
    cache = None if request.node.get_closest_marker("own_cache") else common_cache
    monkeypatch.setenv("RETROVM_HOME", new_home(tmp_path_factory, cache))
