import gc
import tempfile
from pathlib import Path

import pytest

# Building the catalogue proves all of it, so one worker runs every file that needs it.
WITH_THE_CATALOGUE = ("test_catalogue.py", "test_derivations.py", "test_in_sympy.py", "test_manual.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays with one worker, which then makes its fixtures and imports only once."""
    for item in items:
        group = "catalogue" if item.path.name in WITH_THE_CATALOGUE else f"{item.path.parent.name}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def frozen_imports():
    """The collector need not go through SymPy and thousands of test items again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def no_user_cache(tmp_path_factory):
    """For the servers that several tests share."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(autouse=True)
def cache_folder(no_user_cache, monkeypatch):
    """No test sees the cache of another."""
    folder = Path(tempfile.mkdtemp(dir=no_user_cache))  # pytest would list all earlier folders to number this one
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder / "symbolic-it" / "verdicts"
