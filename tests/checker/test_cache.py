import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from symbolic_it.checker import deciding
from symbolic_it.checker.cache import Cache, user_cache
from symbolic_it.checker.packing import pack, unpack
from symbolic_it.checker.steps import check_document
from symbolic_it.cli.app import app
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings

NOTES = r"""
$$H(X,Y) = H(X) + H(Y|X)$$

$$H(X,Y) = H(X) + H(Y)$$

$$\log(a b) = \log a - \log b$$

$$\ln 2 \approx 0.690$$

$$\sum_x P(x) \exp(\ln Q(x)) \le 1$$
"""


@pytest.fixture
def searches(monkeypatch):
    calls, decide = [], deciding.decide_step
    monkeypatch.setattr(deciding, "decide_step", lambda *arguments: calls.append(arguments) or decide(*arguments))
    return calls


@pytest.fixture
def run(tmp_path, monkeypatch, searches):
    """The report, and how many searches it took."""
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        Path("notes.md").write_text(text)
        searches.clear()
        result = CliRunner().invoke(app, ["check", "notes.md", "--format", "json", *arguments], catch_exceptions=False)
        return result.stdout, len(searches)

    return run


def entries(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_the_output_is_the_same_without_it_when_it_is_empty_and_when_it_is_full(run, cache_folder):
    report, searches = run(NOTES, "--no-cache")
    assert searches and not cache_folder.exists()
    assert run(NOTES) == (report, searches)
    assert run(NOTES) == (report, 0)
    assert run(NOTES, "--no-cache") == (report, searches)


def test_an_edit_costs_only_its_own_searches(run):
    run(NOTES)
    assert run("Moved.\n" + NOTES) == (run("Moved.\n" + NOTES, "--no-cache")[0], 0)
    edited = NOTES.replace("0.690", "0.69")
    (report, searches), (without, all_searches) = run(edited), run(edited, "--no-cache")
    assert report == without and 0 < searches < all_searches


def test_settings_assumptions_and_the_budget_are_part_of_the_key(run):
    text = r"$$\log x \le x - 1$$" + "\n\n$$H(X,Y) = H(X) + H(Y)$$"
    assert json.loads(run(text)[0])["counts"]["proved"] == 0
    assert json.loads(run(text, "--assume", r"X \perp Y")[0])["counts"]["proved"] == 1
    assert run(text, "--timeout", "20")[1]
    Path("symbolic-it.toml").write_text("log-base = 'e'")
    assert json.loads(run(text)[0])["counts"]["proved"] == 1


def test_certificates_from_the_cache_are_the_same_and_replay(run):
    run(NOTES, "--certificates", "first.json")
    assert run(NOTES, "--certificates", "second.json")[1] == 0
    assert Path("first.json").read_bytes() == Path("second.json").read_bytes()
    assert CliRunner().invoke(app, ["verify", "second.json"]).exit_code == 0


def test_what_the_clock_cut_short_is_not_stored(run, cache_folder):
    assert '"timeout"' in run(NOTES, "--timeout", "1e-9")[0]
    assert entries(cache_folder) == []


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-5], lambda data: b"", lambda data: data.replace(b'"refuted"', b'"proved"')],
    ids=["cut", "emptied", "altered"],
)
def test_a_damaged_cache_is_ignored(run, cache_folder, damage):
    report, _ = run(NOTES)
    for path in entries(cache_folder):
        path.write_bytes(damage(path.read_bytes()))
    again, searches = run(NOTES)
    assert again == report and searches


def test_an_entry_serves_only_its_own_key_and_code(tmp_path):
    cache = Cache(tmp_path, b"code")
    cache.store("true", "proved")
    [proved] = entries(tmp_path)
    cache.store("false", "refuted")
    [refuted] = set(entries(tmp_path)) - {proved}
    refuted.write_bytes(proved.read_bytes())
    assert (cache.load("true"), cache.load("false")) == ("proved", None)
    assert replace(cache, code=b"other").load("true") is None


@pytest.mark.skipif(os.name != "posix", reason="it sets the folder and its mode as POSIX does")
def test_only_the_users_own_folder_serves(run, cache_folder, monkeypatch):
    assert user_cache().folder == cache_folder
    cache_folder.chmod(0o777)
    assert user_cache() is None
    monkeypatch.setenv("HOME", str(cache_folder))
    monkeypatch.setenv("XDG_CACHE_HOME", "brought")
    run(NOTES)
    assert not Path("brought").exists()
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("notes.md").absolute()))
    assert run(NOTES) == run(NOTES, "--no-cache")


def test_it_is_bounded(tmp_path):
    cache = Cache(tmp_path, b"", most_bytes=256 * 2 * 4096)
    for number in range(1500):
        cache.store(str(number), number)
    cache.store("large", "x" * 10_000)
    assert 256 < len(entries(tmp_path)) <= 512
    assert cache.load("large") is None


def test_a_reader_never_sees_half_an_entry(tmp_path):
    cache, values = Cache(tmp_path, b""), [letter * 50_000 for letter in "abcd"]

    def stored_and_loaded(value):
        cache.store("key", value)
        return cache.load("key")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(stored_and_loaded, values * 25)) <= set(values)


def test_packing_keeps_terms_and_their_spelling():
    steps = check_document(scan_text(NOTES), settings=Settings(), assume=(), timeout=30)
    for step, again in zip(steps, unpack(pack(tuple(steps))), strict=True):
        assert (again, repr(again.terms), again.theorems) == (step, repr(step.terms), step.theorems)


@pytest.mark.parametrize("data", [b'["ls",["os.system",0]]', b'[["theorem.Theorem"]]', b"[]", b"7", b'[["tuple",3]]'])
def test_unpacking_builds_nothing_but_data(data):
    with pytest.raises(ValueError, match="not packed data"):
        unpack(data)
