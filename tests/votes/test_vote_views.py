"""The views of notebooks 01 and 02, on studies of every shape, and the map in a browser."""

import numpy as np
import pandas as pd
import pytest

from bnlab import WNominate, open_study
from bnlab.views import blocs, display, votes
from bnlab.views.votes_map import map_markup

MARKUP = '</script><img src=x onerror="window.ran=1"> $x^$'


@pytest.fixture(scope="module")
def chamber():
    random = np.random.default_rng(0)
    log_odds = (np.linspace(-1, 1, 16)[:, None] - random.uniform(-1, 1, 40)) * 6
    table = pd.DataFrame((log_odds + random.logistic(size=log_odds.shape) > 0).astype(float))
    table.iloc[3, 0] = np.nan
    return table.rename(index="m{:02}".format, columns="v{}".format)


@pytest.fixture
def shown(monkeypatch):
    """The plain text of everything displayed."""
    texts = []
    monkeypatch.setattr(display, "display", lambda data, **_: texts.append(data["text/plain"]))
    monkeypatch.setattr(votes, "REFITS", 4)
    return texts


def show_everything(study):
    display.begin(study)
    for module in (votes, blocs):
        for name, view in vars(module).items():
            if name.startswith("show_"):
                view(study)


def test_bare_votes_are_never_called_left_or_right(chamber, shown):
    settings = {"nominate": {"n_dims": 1}, "blocs": {"k": 2}}
    show_everything(open_study(votes=chamber.reindex([*chamber.index, "ghost"]), settings=settings))
    text = "\n".join(shown)
    assert "bloc 1 (" in text and "left (" not in text
    assert "name a member who is clearly on the right" in text
    assert "Members dropped: never voted" in text
    assert "nan" not in text.lower().split()


@pytest.mark.parametrize("k", [1, 8])
def test_any_number_of_blocs_and_dimensions_is_shown(chamber, shown, k):
    settings = {"nominate": {"n_dims": 3, "right": "m15"}, "blocs": {"k": k, "n_dims": 2}}
    show_everything(open_study(votes=chamber, settings=settings))
    assert any(f"This study uses k = {k}," in text for text in shown)


def test_table_1_counts_each_blocs_accounts_and_posts(chamber, shown):
    members = pd.DataFrame({"name": chamber.index, "party": [MARKUP] * 8 + ["B"] * 7 + [None]})
    texts = pd.DataFrame({"author": ["m00", "m00", "m01", "m15", "nobody"], "text": "hola"})
    settings = {"nominate": {"right": "m15"}, "blocs": {"k": 2}, "texts": {"language": "es"}}
    show_everything(open_study(votes=chamber, members=members, texts=texts, settings=settings))
    rows = next(text for text in shown if "Accounts" in text).splitlines()[-2:]
    assert [(row.split()[0], *row.split()[-2:]) for row in rows] == [
        ("left", "2", "3"),
        ("right", "1", "1"),
    ]


@pytest.mark.parametrize("n_dims", [1, 2])
def test_the_map_names_members_and_draws_a_ballots_line(browser, chamber, n_dims):
    fit = WNominate(n_dims, right="m15").fit(chamber.rename(columns={"v0": MARKUP}))
    names = pd.Series(fit.votes_.index, fit.votes_.index).replace({"m15": MARKUP, "m00": "Núñez"})
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: problems.append(request.url))
    page.set_content(map_markup(fit, names.to_frame(), names.astype("category")))

    page.locator(".member .dot").last.hover()
    assert page.inner_text(".tip").startswith(MARKUP)

    yea, nay, errors = fit.ballot_fit_.loc[MARKUP]
    page.select_option("select", label=f"{MARKUP} ({yea}–{nay})")
    drawn = [page.locator(f".member.{kind}").count() for kind in ("yea", "nay", "surprise")]
    assert drawn == [yea, nay, errors]
    assert len(page.get_attribute(".cut", "points").split()) == 2
    shaded = page.eval_on_selector_all(
        ".member .dot",
        """dots => dots.map(dot => document.querySelector("polygon").isPointInFill(
            new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value)))""",
    )
    *normal, offset = fit.cutting_lines().loc[MARKUP]
    assert shaded == (fit.coordinates_ @ normal > offset).tolist()

    page.fill("input", "nunez")
    assert page.inner_text(".tip").startswith("Núñez")
    assert page.locator(".member.dimmed").count() == len(names) - 1
    assert not problems and page.locator("img").count() == 0
    page.close()
