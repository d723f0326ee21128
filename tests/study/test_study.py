import datetime
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import bnlab
from bnlab.study import cache, stages
from bnlab.study.settings import TextSettings
from bnlab.study.simulation import chamber, posts
from bnlab.views.report.methods import describe_methods


def test_the_demo_has_the_paper_s_sizes_and_recovers_what_was_planted():
    study, truth = bnlab.open_study("demo"), chamber.true_members()
    assert study.votes.shape == (155, 882)
    assert len(study.texts.posts) == 37_814
    assert study.fit.coordinates_.iloc[:, 0].corr(truth["x"]) > 0.99
    assert (study.blocs.astype(str) == truth["bloc"]).mean() > 0.95
    assert [group.X.shape[1] for group in study.groups.values()] == [133, 130, 172]
    assert ("popular", "Chile") in posts.planted_links()["left"]
    assert {"popular", "Chile"} in map(set, study.networks["left"].models["SupportedTAN"].edges_)


@pytest.mark.parametrize(
    ("name", "n_ballots", "n_posts", "blocs"),
    [
        ("chile-deputies-2018", 716, 18_658, ["left", "right"]),
        ("us-senate-117", 949, 215_248, ["left", "right"]),
        ("chile-convention-2021", 561, None, ["left", "centre", "right"]),
    ],
)
def test_real_studies_go_from_raw_files_to_groups(
    shared, monkeypatch, name, n_ballots, n_posts, blocs
):
    monkeypatch.setenv("BNLAB_DATA", str(shared / "data"))
    study = bnlab.open_study(name)
    assert study.votes.shape[1] == n_ballots
    assert n_posts is None or len(study.texts.posts) == n_posts
    assert list(study.groups) == blocs
    assert not any(group.posts["text"].duplicated().any() for group in study.groups.values())


def test_a_result_is_reused_until_a_file_a_setting_or_the_code_changes(small_study, monkeypatch):
    runs = []

    def run(**options):
        bnlab.open_study(small_study, **options).cached("probe", lambda: runs.append(1))
        return len(runs)

    assert [run(), run(), run(settings={"title": "Another title"})] == [1, 1, 1]
    assert run(settings={"labels": {"negation": True}}) == 2
    file = small_study / "posts.csv"
    file.write_bytes(file.read_bytes().replace(b"Chile", b"Chila"))
    assert run() == 3
    monkeypatch.setattr(cache, "_code", lambda: ("another version",))
    assert run() == 4


def test_an_interrupted_stage_leaves_nothing_behind(small_study):
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bnlab.open_study(small_study).cached("probe", interrupted)
    assert bnlab.open_study(small_study).cached("probe", lambda: "whole") == "whole"


def test_a_file_edited_under_an_open_study_is_not_cached_as_the_old_one(small_study):
    study = bnlab.open_study(small_study)
    study.data_hashes()
    file = small_study / "posts.csv"
    file.write_bytes(file.read_bytes().replace(b"Chile", b"Chila"))
    with pytest.raises(bnlab.BnlabError, match="changed after"):
        _ = study.texts


def test_data_frames_give_what_files_give(small_study):
    from_files = bnlab.open_study(small_study)
    from_frames = bnlab.open_study(
        votes=pd.read_csv(small_study / "votes.csv", index_col=0),
        members=pd.read_csv(small_study / "members.csv"),
        texts=pd.read_csv(small_study / "posts.csv"),
        settings={
            "texts": {"language": "es"},
            "nominate": {"right": "@SIMULADO_155"},
            "blocs": {"k": 2},
        },
    )
    pd.testing.assert_series_equal(from_frames.blocs, from_files.blocs)
    columns = ["text", "author", "group", "label"]
    pd.testing.assert_frame_equal(from_frames.posts[columns], from_files.posts[columns])


def test_a_group_with_few_posts_or_one_class_is_left_out_with_its_reason(small_study):
    texts = pd.read_csv(small_study / "posts.csv").assign(side="big", tone=["a", "b"] * 750)
    texts.loc[:9, "side"] = "tiny"
    texts.loc[10:99, ["side", "tone"]] = ["one class", "a"]
    columns = {"language": "es", "group": "side", "label": "tone"}
    study = bnlab.open_study(texts=texts, settings={"texts": columns})
    assert list(study.groups) == ["big"]
    assert "at least 30" in study.groups_left_out["tiny"]
    assert "too few of another class" in study.groups_left_out["one class"]


def test_words_are_chosen_on_training_rows_alone(small_study):
    group = bnlab.open_study(small_study).groups["left"]
    commonest = group.X.sum().idxmax()
    holds_it = group.X[commonest].to_numpy() > 0
    train, test = group.tables((~holds_it).nonzero()[0], holds_it.nonzero()[0])
    assert commonest not in train
    assert list(train) == list(test)


def test_a_class_of_one_post_does_not_stop_the_evolution(small_study):
    group = bnlab.open_study(small_study).groups["left"]
    labels = group.y.astype(str)
    labels[group.split_rows()[1][0]] = "rare"
    group = replace(group, posts=group.posts.assign(label=labels.astype("category")))
    assert sorted(np.concatenate(group.split_rows())) == list(range(len(labels)))
    assert bnlab.run_evolution(group, n_iter=1).held_out > 0


def test_holding_out_authors_names_the_group_that_has_too_few(small_study):
    texts = pd.read_csv(small_study / "posts.csv")[["text"]]
    settings = {"texts": {"language": "es"}, "comparison": {"by_author": True}}
    with pytest.raises(bnlab.BnlabError, match=r"comparison\.by_author .* “all posts”"):
        _ = bnlab.open_study(texts=texts, settings=settings).comparison


def test_the_end_date_is_included_by_the_study_s_clock():
    times = pd.to_datetime(["2021-07-04 23:59", "2021-07-05 00:00", None])
    frame = pd.DataFrame({"text": list("abc"), "time": times.tz_localize("America/Santiago")})
    settings = TextSettings(file="x", language="es", end=datetime.date(2021, 7, 4))
    kept, left_out = stages.select_posts(frame, settings, None)
    assert list(kept["text"]) == ["a"]
    assert left_out.to_dict() == {"no readable date": 1, "after the end date": 1}


def test_a_shared_text_counts_once_in_each_bloc_and_two_accounts_are_one_author():
    members = pd.DataFrame({"name": ["A", "B", "C"]}, index=["1", "2", "3"])
    blocs = pd.Series(["left", "left", "right"], members.index, dtype="category")
    pairs = pd.DataFrame({"author": ["list", "list", "list", "c1", "c2"], "member": list("12333")})
    assert stages.group_authors(pairs, members, blocs).to_numpy().tolist() == [
        ["list", "list", "left"],
        ["list", "list", "right"],
        ["c1", "C", "right"],
        ["c2", "C", "right"],
    ]


def test_tfidf_weights_are_binned_for_the_comparison(small_study):
    def accuracies(weighting):
        study = bnlab.open_study(small_study, settings={"words": {"weighting": weighting}})
        return study.comparison.query("model == 'TAN' and measure == 'accuracy'")["value"]

    # Left as they are, the weights would be read as presence and give the same scores.
    assert list(accuracies("tfidf")) != list(accuracies("presence"))


def test_a_large_group_is_sampled_for_the_comparison_and_the_reader_is_told(small_study):
    study = bnlab.open_study(small_study, settings={"comparison": {"max_posts": 100}})
    assert set(study.comparison["n_train"] + study.comparison["n_test"]) == {100}
    assert "sampled to 100 posts" in describe_methods(study, {7}).paragraph
    sample = study.groups["left"].sample(100)
    assert (sample.counts.matrix != study.corpus.counts[sample.posts["row"]].matrix).nnz == 0
    assert len(study.networks["left"].pairs.test.y) == len(study.groups["left"].posts) > 100
