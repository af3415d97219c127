import pytest

from symbolic_it.syntax.document.discovery import documents
from symbolic_it.syntax.settings import SettingsError, find_settings


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_the_nearest_settings_count(tmp_path):
    table = "[tool.symbolic-it]\nlog-base = 2\nmacros = {E = '\\mathbb{E}'}\nletters = {random = ['x']}"
    write(tmp_path, {"pyproject.toml": table, "a/pyproject.toml": "[project]", "b/symbolic-it.toml": "log-base = 'e'"})
    settings = find_settings(tmp_path / "a")
    assert (settings.log_base, settings.macros, settings.letters) == ("2", {"E": r"\mathbb{E}"}, {"x": "random"})
    assert find_settings(tmp_path / "b").log_base == "e"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("log_base = 2", "unknown key `log_base`; did you mean `log-base`?"),
        ("encoding = 'rot13'", "`rot13` is not an encoding of text"),
        ("log-base = 1", "`log-base` must be"),
        ("exclude = 'drafts'", "`exclude` must be a list of strings"),
        ("[letters]\nrandoms = ['x']", "did you mean `letters.random`?"),
        ("[letters]\nrandom = ['x']\nreal = ['x']", "`x` is in both"),
        ('[macros]\nhalf = "\\frac12"', "single quotes"),
        ("[tool.symbolic_it]", "did you mean `tool.symbolic-it`?"),
        ("log-base = ", "Invalid value"),
    ],
)
def test_a_wrong_setting_is_an_error_that_names_it(tmp_path, text, cause):
    write(tmp_path, {"symbolic-it.toml": text})
    with pytest.raises(SettingsError) as raised:
        find_settings(tmp_path)
    assert cause in str(raised.value)
    assert "symbolic-it.toml" in str(raised.value)


def test_a_folder_stands_for_its_documents(tmp_path):
    taken = ["A.MD", "main.tex", "z/b.ipynb", "z/old/c.txt"]
    left = ["chapter.tex", "x.py", ".git/a.md", "node_modules/a.md", "z/drafts/a.md", "old/a.md", "z/a.tmp.md"]
    write(tmp_path, dict.fromkeys(taken + left, "") | {"main.tex": r"\input{chapter}"})
    write(tmp_path, {"symbolic-it.toml": "exclude = ['drafts/', 'old/*', '*.tmp.md']"})
    found = documents([tmp_path, tmp_path / "A.MD"])
    assert [path.relative_to(tmp_path).as_posix() for path, _ in found.documents] == taken


def test_a_named_file_is_excluded_only_by_force(tmp_path):
    write(tmp_path, {"symbolic-it.toml": "exclude = ['drafts']", "drafts/a.md": ""})
    assert len(documents([tmp_path / "drafts/a.md"]).documents) == 1
    assert documents([tmp_path / "drafts/a.md"], force_exclude=True).documents == []
