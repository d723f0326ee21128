import base64
import gzip
import json
import re
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import bnlab
from bnlab.analysis import lookup
from bnlab.analysis.group import Group
from bnlab.analysis.lookup import Subject, look_up
from bnlab.analysis.networks import fit_networks
from bnlab.views.evolution_widget import EvolutionWidget
from bnlab.views.inspector import page
from bnlab.views.inspector.overview import overview
from bnlab.views.inspector.widget import answer
from bnlab.views.layout import LABEL_HEIGHT, WIDTH, place_words

WORDS = ["agua", "calle", "casa", "escuela", "libro", "mesa", "música", "noche", "plaza", "Chile"]
LONG_POST = "😀 volcán " + "noche " * 500 + "glaciar " + "plaza " * 500


@pytest.fixture(scope="module")
def group():
    random = np.random.default_rng(1)
    texts = [
        " ".join(random.choice(WORDS, 5)) + " el Chile popular" * (number % 8 == 0)
        for number in range(800)
    ]
    texts[5] = LONG_POST
    posts = pd.DataFrame(
        {
            "text": texts,
            "label": random.choice(["glad", "cross"], 800),
            "author": random.choice(list("ABCDEFGHIJ"), 800),
            "time": pd.date_range("2021-07-01", periods=800, freq="3h", tz="America/Santiago"),
        }
    )
    corpus = bnlab.clean_posts(posts["text"], "es")
    kept = posts[corpus.kept].reset_index(drop=True)
    return Group("north", kept, corpus.counts, bnlab.Vocabulary(11))


def subject_of(group):
    networks = fit_networks(group, {"n_iter": 5}, 0)
    return Subject(group, networks.pairs, networks.evidence)


@pytest.fixture(scope="module")
def subject(group):
    return subject_of(group)


def carried(subject, posts_hidden=False):
    start = overview([subject], "", "bloc", "post", "")
    packed = re.search(r'packed="([^"]+)"', page.page_markup([subject], start, posts_hidden))[1]
    return len(packed), json.loads(gzip.decompress(base64.b64decode(packed.split()[0])))


@pytest.mark.parametrize("query", ["popular→Chile", " POPULAR -> chile ", "populár–chíle"])
def test_a_pair_is_found_however_it_is_typed_and_counted_truly(subject, group, query):
    found = look_up([subject], query, n_posts=12)
    [link] = found.tables["north"].itertuples()
    own = group.posts[group.posts["text"].str.contains("popular")]
    assert (found.words, link.verdict) == (["popular", "Chile"], "supported")
    assert link.together == len(own) == sum(link.by_period)
    top = {subject.usage.authors.categories[code]: count for code, count in link.top_authors}
    assert top == own["author"].value_counts()[list(top)].to_dict()
    assert list(top.values()) == own["author"].value_counts().head(5).tolist()
    assert len(set(link.posts)) == 12
    assert own.loc[link.posts[:10], "author"].is_unique


def test_a_word_a_path_an_unknown_word_and_nothing(subject):
    word = look_up([subject], "chile chile").tables["north"]
    assert word["child"].tolist()[:2] == ["Chile", "popular"]
    path = look_up([subject], "agua > musica > glaciar").tables["north"]
    assert path[["parent", "child"]].to_numpy().tolist() == [
        ["agua", "música"],
        ["música", "glaciar"],
    ]
    assert look_up([subject], "escuella→agua").unknown == {"escuella": ["escuela"]}
    assert answer([subject], " → ") == {"words": [], "unknown": [], "sheets": []}
    assert "at most 12" in answer([subject], "agua casa " * 7)["error"]


def test_a_long_post_is_cut_to_the_parts_round_the_words(subject):
    [post] = answer([subject], "volcan glaciar")["sheets"][0]["posts"]
    assert [piece for piece in post["pieces"] if isinstance(piece, list)] == [
        ["volcán"],
        ["glaciar"],
    ]
    parts = "".join(piece if isinstance(piece, str) else piece[0] for piece in post["pieces"])
    assert len(parts) < 500
    assert all(part.strip() in LONG_POST for part in parts.split("…"))


def test_the_page_carries_every_vocabulary_pair_as_the_notebook_answers_it(subject):
    columns = pd.DataFrame(carried(subject)[1]["sheets"][0]["columns"])
    rows = {frozenset([row.parent, row.child]): row for row in columns.itertuples()}
    for link in subject.pairs.all().itertuples():
        row = rows[frozenset([link.parent, link.child])]
        assert (row.together, row.verdict) == (link.together, link.verdict)
        assert 0 < len(row.posts) <= page.POSTS_OF_A_LINK


def test_pairs_looked_up_in_batches_get_the_same_answers(subject, monkeypatch):
    pairs = [("agua", "agua"), ("mesa", "mesa"), *combinations([*WORDS[:4], "volcán"], 2)]
    at_once = subject.describe(pairs, 3)
    monkeypatch.setattr(lookup, "_CELLS_AT_ONCE", len(subject.group.posts))
    pd.testing.assert_frame_equal(subject.describe(pairs, 3), at_once, check_dtype=False)


def test_a_page_that_would_be_too_large_carries_less(subject, monkeypatch):
    monkeypatch.setattr(page, "_PAIRS", 100)
    monkeypatch.setattr(page, "MAX_BYTES", carried(subject)[0] * 0.6)
    size, data = carried(subject)
    assert size <= page.MAX_BYTES and data["sheets"][0]["posts"]


def test_posts_need_no_author_and_no_time(group):
    bare = Group("bare", group.posts[["text", "label"]], group.counts, group.vocabulary)
    [sheet] = carried(subject_of(bare))[1]["sheets"]
    assert not {"top_authors", "by_period"} & set(sheet["columns"])
    assert {post["about"] for post in sheet["posts"]} == {"glad", "cross"}


@pytest.mark.parametrize(
    "graph",
    [
        nx.random_labeled_tree(172, seed=0),
        nx.barabasi_albert_graph(170, 1, seed=0),
        nx.gnm_random_graph(100, 200, seed=0),
        nx.star_graph(80),
        nx.Graph((2 * pair, 2 * pair + 1) for pair in range(60)),
        nx.path_graph(2),
    ],
)
def test_no_two_labels_overlap_and_the_layout_is_stable(graph):
    edges = [(f"{WORDS[a % 10]}{a}", f"{WORDS[b % 10]}{b}") for a, b in graph.edges]
    places = place_words(edges)
    pd.testing.assert_frame_equal(places, place_words(edges))
    assert places["x"].max() < 1.1 * WIDTH
    for a, b in combinations(places.itertuples(), 2):
        assert abs(a.x - b.x) > (a.width + b.width) / 2 or abs(a.y - b.y) > LABEL_HEIGHT


def test_a_stopped_run_is_kept_and_its_line_of_code_repeats_it(group):
    settings = {"mu": 3, "lam": 6, "n_iter": 10**7, "sigma": 0.2, "selection": "plus"}
    first = bnlab.run_evolution(group, **settings, watch=lambda run: True)
    widget = EvolutionWidget({"north": group}, first)
    widget.controls["seed"].value = 7
    widget.curves.observe(lambda frame: frame.new and widget.stop_button.click(), "running")
    widget.run_button.click()
    widget.thread.join()

    assert len(widget.runs) == 2 and not widget.run_button.disabled
    stopped = widget.runs[1]
    study = type("Study", (), {"groups": {"north": group}})
    again = eval(widget.curves.runs[1]["code"], {"bnlab": bnlab, "study": study})
    assert again.edges == stopped.edges != first.edges
    pd.testing.assert_frame_equal(again.history, stopped.history)
