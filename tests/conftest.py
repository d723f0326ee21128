import functools
import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"

SMALL_STUDY = """
title = "A small simulated study"
simulated = true
votes = { file = "votes.csv", members = "members.csv" }
nominate = { right = "Simulado 155" }
blocs = { k = 2 }
texts = { file = "posts.csv", language = "es" }
words = { size = 20 }
evolution = { n_iter = 10 }
comparison = { splits = 2, models = ["NaiveBayes", "EvolvedTAN"] }
"""


def skip_outside_ci(reason):
    if os.environ.get("BNLAB_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and peers' results, which is not part of the project."""
    if not (SHARED / "reference").is_dir():
        skip_outside_ci("needs the real data and reference results in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def browser():
    import shutil

    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    if chromium is None:
        skip_outside_ci("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def small_study(tmp_path, monkeypatch):
    """The folder of a quick study of simulated files, with a cache of its own."""
    monkeypatch.setenv("BNLAB_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "mi estudio ñ"
    folder.mkdir()
    votes, members, posts = _small_tables()
    votes.to_csv(folder / "votes.csv")
    members.to_csv(folder / "members.csv", index=False)
    posts.to_csv(folder / "posts.csv", index=False)
    (folder / "study.toml").write_text(SMALL_STUDY, encoding="utf-8")
    return folder


@functools.cache
def _small_tables():
    from bnlab.study.simulation import chamber, posts

    return (
        chamber.simulate_votes().iloc[:, :80],
        chamber.simulate_members(),
        posts.simulate_posts().iloc[:1500],
    )
