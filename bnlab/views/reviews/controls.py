"""A widget that refits SDBN and its baselines for a chosen domain, number of words and score."""

import ipywidgets
import pandas as pd
from IPython.display import display as display_widget

from bnlab.analysis.sdbn_trials import PAPER_MODELS, Trial, fit_sdbn, run_trials
from bnlab.study.sdbn_stages import PAPER_SIZES, SdbnExperiments
from bnlab.views import display, tables
from bnlab.views.reviews.accuracy import SCORE_NAMES
from bnlab.views.reviews.inside import describe_tables, strongest_pairs
from bnlab.views.templating import TEMPLATES

SPLITS = 2  # enough to see a trend, and few enough to answer at once
_MORE_SIZES = (200, 500, 1000)


def try_settings(
    experiments: SdbnExperiments, domain: str, words: int, score: str, bins: bool = True
) -> str:
    """As HTML: the three models' accuracy under these settings, and SDBN's strongest pairs."""
    chosen, study = experiments.domains[domain], experiments.study.settings
    trials = [Trial(model, words, score, bins) for model in PAPER_MODELS]
    results = run_trials([chosen], trials, SPLITS, study.sdbn.test_size, study.seed)
    accuracy = 100 * results.groupby("model", sort=False)["accuracy"].mean()
    model = fit_sdbn(chosen, words, score, bins)
    return TEMPLATES.get_template("sdbn_trial.html").render(
        splits=SPLITS,
        simulated=study.simulated,
        accuracy=tables.render(pd.DataFrame([accuracy]), 1, index=False)[1],
        summary=describe_tables(model),
        pairs=tables.render(strongest_pairs(model), 3, index=False)[1],
    )


class SdbnControls(ipywidgets.VBox):
    """Menus for the arguments of `try_settings`, above what it returns."""

    def __init__(self, experiments: SdbnExperiments) -> None:
        words, narrow = experiments.settings.words, {"layout": {"width": "200px"}}
        sizes = sorted({*PAPER_SIZES, *_MORE_SIZES, words})
        scores = [(name, score) for score, name in SCORE_NAMES.items()]
        forms = [("MDL bins", True), ("Presence", False)]
        self.experiments = experiments
        self.menus = {
            "domain": ipywidgets.Dropdown(
                options=list(experiments.domains), description="Domain", **narrow
            ),
            "words": ipywidgets.Dropdown(options=sizes, value=words, description="Words", **narrow),
            "score": ipywidgets.Dropdown(options=scores, description="Score", **narrow),
            "bins": ipywidgets.Dropdown(options=forms, description="Values", **narrow),
        }
        self.result = ipywidgets.HTML()
        row = ipywidgets.HBox(
            list(self.menus.values()), layout={"flex_flow": "row wrap", "margin": "0 0 1em"}
        )
        super().__init__([row, self.result])
        for menu in self.menus.values():
            menu.observe(self._refit, "value")
        self._refit()

    def __repr__(self) -> str:
        return "SdbnControls()"

    def _refit(self, change: object = None) -> None:
        self.result.value = "Fitting…"
        chosen = {name: menu.value for name, menu in self.menus.items()}
        self.result.value = try_settings(self.experiments, **chosen)


def show_controls(experiments: SdbnExperiments) -> None:
    """The widget. A report cannot run it, and points to the tables that hold the same results."""
    if display.in_report():
        display.say(
            "Tables 2 and 3 hold every domain at each number of words and each score. In "
            "JupyterLab, menus here refit the models for any combination, up to 1,000 words."
        )
    else:
        display_widget(SdbnControls(experiments))
