import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

PATIENCE = 240_000  # ms. Only a failure waits this long.
MARKUP = '<img src=x onerror="window.injected=1"></script><b>$x$ and $y$</b> 😀'
WORDS = """agua calle casa ciudad escuela familia historia libro mesa montaña música noche plaza
puerto radio región salud semana teatro viaje""".split()  # noqa: SIM905
STUDY = """
title = "A small simulated study"
simulated = true
texts = { file = "posts.csv", language = "es", group = "side", label = "tone" }
words = { size = 22, keep = ["popular", "Chile"] }
evolution = { n_iter = 30 }
"""

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def posts():
    """In the north, "popular" brings "Chile" and markup with it. The south has no link."""
    random = np.random.default_rng(0)
    rows = []
    for number in range(1600):
        side = "north" if number % 2 else "south <i>"
        words = list(random.choice([*WORDS, "Chile"], random.integers(3, 8), replace=False))
        if random.random() < 0.1:
            words += ["POPULAR", MARKUP, "de Chile"] if side == "north" else ["popular"]
        if number % 101 == 0:
            words += ["volcán", "glaciar"]
        day = pd.Timestamp("2021-07-01") + pd.Timedelta(days=number // 20)
        tone = random.choice(["glad", "cross"])
        rows.append((" ".join(words), f"<u>Author {number % 40}</u>", day, side, tone))
    return pd.DataFrame(rows, columns=["text", "author", "time", "side", "tone"])


@pytest.fixture(scope="session")
def study_folder(tmp_path_factory, posts):
    folder = tmp_path_factory.mktemp("mi estudio ñ")
    posts.to_csv(folder / "posts.csv", index=False)
    (folder / "study.toml").write_text(STUDY, encoding="utf-8")
    return folder


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1400, "height": 1000})
    page.set_default_timeout(PATIENCE)
    yield page
    page.close()


@pytest.fixture
def click_in_graph(page):
    """Click a word, or halfway between two, with the mouse."""

    def click(*words):
        canvas = page.locator(".bn-canvas")
        canvas.click(trial=True)  # scrolls to it, and waits until it stands still
        points = canvas.evaluate(
            "({network}, words) => words.map((w) => network.canvasToDOM(network.getPosition(w)))",
            list(words),
        )
        canvas.click(position=pd.DataFrame(points).mean().to_dict())

    return click
