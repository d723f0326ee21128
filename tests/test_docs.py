"""The README and the manual: their examples run, their links lead somewhere, nothing is missing."""

import re
from pathlib import Path

import pytest

import bnlab
from bnlab.study.study_file import allowed_keys, read_settings

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# tests/study runs the walk-through, on the files that it names.
SELF_CONTAINED = [page for page in PAGES if page.name != "your-data.md"]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page",
    [page for page in SELF_CONTAINED if examples(page, "python")],
    ids=lambda page: page.name,
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page, "python"):
        exec(example, names)
    assert names["bnlab"] is bnlab


def test_the_example_study_file_is_valid(tmp_path):
    [example] = examples(ROOT / "docs" / "study-toml.md", "toml")
    (tmp_path / "study.toml").write_text(example, encoding="utf-8")
    assert read_settings(tmp_path / "study.toml").texts.language == "es"


def test_every_setting_and_public_name_is_documented():
    top, *sections = (ROOT / "docs" / "study-toml.md").read_text("utf-8").split("\n## [")
    described = {text.partition("]")[0]: text for text in sections}
    missing = [key for key in allowed_keys() if key not in described and f"`{key}`" not in top]
    for section, text in described.items():
        missing += [f"{section}.{key}" for key in allowed_keys(section) if f"`{key}`" not in text]
    api = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert missing + [name for name in bnlab.__all__ if f"`{name}" not in api] == []


def test_links_lead_to_files():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
