"""The views of notebooks 03 and 04, on studies unlike the demo."""

import numpy as np
import pandas as pd
import pytest

import bnlab
from bnlab.views import display, labels, posts

WORDS = [
    "agua",
    "mar",
    "sol",
    "ley",
    "voto",
    "pueblo",
    "escuela",
    "$x$",
    "bueno",
    "excelente",
    "malo",
    "terrible",
    "no",
]


def texts(n=240, **columns):
    generator = np.random.default_rng(0)
    lines = [f"{' '.join(generator.choice(WORDS, 4))} #secreto {row}" for row in range(n)]
    return pd.DataFrame({"text": lines, **columns})


def everything_shown(monkeypatch, frame, language="es", **settings):
    shown = []

    def collect(item, caption="", **_):
        if hasattr(item, "draw_without_rendering"):
            item.draw_without_rendering()
        if isinstance(item, pd.DataFrame):
            assert not item.isna().any(axis=None)
            item = item.to_csv()
        shown.append(f"{item} {caption}")

    for name in ("say", "finding", "table", "figure"):
        monkeypatch.setattr(display, name, collect)
    columns = {key: key for key in ("group", "label") if key in frame}
    settings["texts"] = {"language": language, **columns}
    study = bnlab.open_study(texts=frame, settings=settings)
    for module in (posts, labels):
        for name, view in vars(module).items():
            if name.startswith("show_"):
                view(study)
    return "\n".join(shown)


def test_texts_alone(monkeypatch):
    shown = everything_shown(monkeypatch, texts(), cleaning={"spelling": False})
    assert "Cleaning keeps 240 of 240 posts" in shown
    assert "Switched off in this study: spelling" in shown
    assert "have no times" in shown
    assert "keeps three classes" in shown
    assert "#secreto" in shown


def test_own_labels_dates_without_hours_and_a_small_group(monkeypatch):
    frame = texts(
        label=["a", "b"] * 120,
        group=["_large"] * 235 + ["small"] * 4 + [None],
        time=pd.date_range("2020-01-01", periods=240),
    )
    shown = everything_shown(monkeypatch, frame, "pt", cleaning={"other_languages": False})
    assert "no group: 1" in shown
    assert "No model is fitted to “small”" in shown
    assert 'no stop words for the language "pt"' in shown
    assert "averaged over each day" in shown
    assert "By the study's own labels" in shown


def test_a_report_without_posts_quotes_none(monkeypatch):
    monkeypatch.setenv(display.REPORT_VARIABLE, display.WITHOUT_POSTS)
    assert "secreto" not in everything_shown(monkeypatch, texts())


def test_a_lexicon_that_matches_nothing(monkeypatch):
    shown = everything_shown(
        monkeypatch,
        texts().replace("terrible", "", regex=True),
        "en",
        cleaning={"other_languages": False},
    )
    assert "No post holds a word of the lexicon" in shown


@pytest.mark.parametrize(("step", "period", "rate"), [("30min", "hour", 2), ("2D", "day", 1 / 24)])
def test_posts_per_hour(step, period, rate):
    clock = pd.Series(pd.date_range("2020-01-01", periods=200, freq=step))
    rates, found = posts.posts_per_hour(clock, pd.Series(["all"] * 200), has_hours=True)
    assert (found, rates["all"].iloc[0]) == (period, rate)
    assert rates["all"].sum() == pytest.approx(200 if period == "hour" else 200 / 24)
