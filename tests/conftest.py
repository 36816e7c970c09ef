"""Keeps tests away from the user's own files, and makes property tests repeatable, and orders the run."""

import gc
import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

#: These take longest, and much of it is waiting. They start first, so that no process is left to end alone.
SLOWEST = ("tests/player/test_wood.py", "tests/bench/test_command.py", "tests/test_manual.py", "tests/web/")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(SLOWEST))
    # Otherwise each full collection of garbage goes through every test and every library again.
    gc.freeze()


@pytest.fixture(scope="session")
def table_cache(tmp_path_factory):
    """One cache for the whole run, so that each table is built once."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, table_cache, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(table_cache))
