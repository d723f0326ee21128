"""The inspector's look-ups and page, the layout of a network, and a run of the evolution widget."""

from functools import cache, partial

import networkx as nx

import bnlab
from benchmarks.harness import Case
from bnlab.analysis.evolution_run import run_evolution
from bnlab.views.edges import subjects
from bnlab.views.evolution_widget import EvolutionWidget
from bnlab.views.inspector.overview import overview
from bnlab.views.inspector.page import page_markup
from bnlab.views.inspector.widget import answer
from bnlab.views.layout import place_words

QUERIES = {
    "demo": ["popular→Chile", "volcán→lago", "pueblo", "puebko"],
    "us-senate-117": ["health→care", "ocean→plastic", "Biden", "helth"],
}
KINDS = ["an edge", "a pair outside the vocabulary", "a word", "an unknown word"]

study = cache(bnlab.open_study)


def look_up(name, query):
    return partial(answer, subjects(study(name)), query)


def start(name):
    opened = study(name)
    subjects(opened)  # fits the networks, untimed
    return lambda: overview(subjects(opened), "", "bloc", "post", "")


def page(name):
    return partial(page_markup, subjects(study(name)), start(name)(), False)


def layout(n_words):
    edges = nx.random_labeled_tree(n_words, seed=0).edges
    return partial(place_words, [(f"word{a}", f"word{b}") for a, b in edges])


def press_run(name):
    groups = study(name).groups
    settings = study(name).settings.evolution.model_dump()
    widget = EvolutionWidget(groups, run_evolution(groups["left"], **settings))

    def job():
        widget.run_button.click()
        widget.thread.join()

    return job


CASES = [
    *(
        Case(f"Inspector: look up {kind}, {name}", partial(look_up, name, query), target=0.1)
        for name, queries in QUERIES.items()
        for kind, query in zip(KINDS, queries, strict=True)
    ),
    *(Case(f"Inspector: open, {name}", partial(start, name)) for name in QUERIES),
    *(Case(f"Inspector: offline page, {name}", partial(page, name), slow=True) for name in QUERIES),
    *(Case(f"Evolution widget: one run, {name}", partial(press_run, name)) for name in QUERIES),
    Case("Network layout, 25 words", partial(layout, 25)),
    Case("Network layout, 250 words", partial(layout, 250), ten_times="Network layout, 25 words"),
]
