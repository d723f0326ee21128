import numpy as np
import pandas as pd
import pytest

from bnlab import open_study
from bnlab.analysis.sdbn_trials import PAPER_MODELS, Trial, run_trials
from bnlab.study.sdbn_stages import SdbnExperiments
from bnlab.study.simulation.reviews import simulate_reviews
from bnlab.views import display
from bnlab.views.reviews import accuracy, controls, curves, inside

QUICK = {"splits": 2, "words": 20, "max_posts": 300}


def experiments_on(texts, language="en", **sdbn):
    settings = {
        "texts": {"language": language, "group": "group", "label": "label"},
        "sdbn": QUICK | sdbn,
    }
    return SdbnExperiments(open_study("demo-reviews", texts=texts, settings=settings))


def mean_accuracy(experiments, *trials, n_splits=3):
    results = run_trials(list(experiments.domains.values()), trials, n_splits, 0.4, seed=0)
    return results.groupby(list(Trial._fields), sort=False)["accuracy"].mean().tolist()


@pytest.fixture(scope="module")
def reviews():
    return simulate_reviews(0)


@pytest.fixture(scope="module")
def noise():
    """Texts that say nothing about their labels, each one three times."""
    random = np.random.default_rng(0)
    words = ["zu" + "".join(letters) for letters in random.choice(list("bcdfgklm"), (600, 5))]
    texts = [" ".join(random.choice(words, 30)) for _ in range(300)]
    frame = pd.DataFrame({"text": texts, "group": "noise", "label": ["up", "down"] * 150})
    return pd.concat([frame] * 3)


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(display, "display", lambda data, **_: outputs.append(data["text/plain"]))
    return outputs


def test_the_simulation_is_seeded(reviews):
    assert reviews.equals(simulate_reviews(0))
    assert reviews["text"].duplicated().any()


def test_only_the_shortcuts_learn_anything_from_noise(noise):
    experiments = experiments_on(noise)
    assert experiments.domains["noise"].copies.tolist() == [3] * 300
    trial = Trial("SDBN", bins=False)
    fair, early, repeats = mean_accuracy(
        experiments, trial, trial._replace(early="words"), trial._replace(repeats=True)
    )
    assert fair == pytest.approx(0.5, abs=0.06)
    assert min(early, repeats) > 0.65


def test_a_capped_domain_keeps_texts_words_and_extracts_in_step(reviews):
    domain = experiments_on(reviews).domains["novels"]
    posts, counts, extracts = domain.group.posts, domain.group.counts, domain.extracts
    assert len(posts) == pytest.approx(300, abs=2)
    for word in ("great", "monday"):
        in_text = posts["text"].str.lower().str.count(word).to_numpy()
        whole, kept = (one.matrix[:, [one.column(word)]].sum(axis=1) for one in (counts, extracts))
        np.testing.assert_array_equal(whole, in_text)
        assert (kept <= whole).all()
        assert (kept.sum() / whole.sum() > 0.5) == (word == "great")
    assert domain.priors_of(pd.Index(["great", "Monday"])).tolist() == [0.5, 0]


def test_the_grid_search_runs_for_each_model(reviews, monkeypatch):
    monkeypatch.setattr("bnlab.analysis.sdbn_trials.GRID_FOLDS", 2)
    experiments = experiments_on(reviews[:1000], max_posts=1000)
    trials = [Trial(model, 10, bins=False, tuned=True) for model in PAPER_MODELS]
    assert min(mean_accuracy(experiments, *trials, n_splits=1)) > 0.55


def test_every_view_copes_with_no_lexicon_no_edge_and_odd_classes(noise, shown, monkeypatch):
    monkeypatch.setenv(display.REPORT_VARIABLE, "1")
    experiments = experiments_on(noise.assign(group="books"), language="pt")
    for module in (accuracy, curves, inside, controls):
        for name, view in vars(module).items():
            if name.startswith("show_"):
                view(experiments)
    page = "\n".join(shown)
    assert "SDBN runs without priors" in page
    assert "no priors to switch off" in page
    assert "Table 3" in page
    assert "nan" not in page.lower().split()
    assert "Paper" not in page  # a user's "books" is not the paper's


def test_the_menus_refit_the_models(reviews):
    widget = controls.SdbnControls(experiments_on(reviews, max_posts=1000))
    pages = {widget.result.value}
    for menu, value in {"domain": "novels", "bins": False, "words": 50, "score": "mdl"}.items():
        widget.menus[menu].value = value
        pages.add(widget.result.value)
    assert len(pages) == 5


def test_the_amazon_study_has_the_domains_of_the_paper(shared, monkeypatch):
    monkeypatch.setenv("BNLAB_DATA", str(shared / "data"))
    experiments = SdbnExperiments(open_study("amazon"))
    assert set(experiments.domains) - set(experiments.averaged) == {"grocery"}
    assert experiments.published("SDBN")[experiments.averaged].mean() == pytest.approx(
        78.8, abs=0.05
    )
    assert experiments.domains["video"].copies.sum() == pytest.approx(2000, abs=15)
