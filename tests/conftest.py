import os

import pytest
from hypothesis import settings

from tests.postgres import Postgres

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail every test that would skip")
    parser.addoption("--full", action="store_true", help="add PostgreSQL, proxies and long faults")


def pytest_generate_tests(metafunc):
    """In a full run, a test that uses a database runs on both engines."""
    if "engine_name" in metafunc.fixturenames:
        marked = metafunc.definition.get_closest_marker("engines")
        # Most browser tests are about the page, which is the same on both.
        usual = ["sqlite"] if "browser" in metafunc.fixturenames else ["sqlite", "postgresql"]
        names = marked.args if marked else usual
        marks = {"sqlite": (), "postgresql": pytest.mark.full}
        metafunc.parametrize("engine_name", [pytest.param(n, marks=marks[n]) for n in names])


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Skipping is not allowed in this run: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("CALIBRANT_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture
def database_url(request, tmp_path, engine_name):
    """An empty database."""
    if engine_name == "sqlite":
        yield f"sqlite:///{tmp_path}/test.sqlite3"
    else:
        postgres = request.getfixturevalue("postgres")
        yield (url := postgres.new_database())
        postgres.drop(url)
