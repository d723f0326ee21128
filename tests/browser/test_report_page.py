import base64
import gzip
import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect


def write_report(folder, out, *options):
    command = [sys.executable, "-m", "bnlab", "report", folder, "--out", folder / out, *options]
    subprocess.run(command, check=True, env=os.environ | {"BNLAB_CACHE": str(folder / "cache")})
    return folder / out


@pytest.fixture(scope="module")
def report(study_folder):
    return write_report(study_folder, "report", "--only=6", "--only=8")


@pytest.fixture
def inspector(page, report):
    """The page of notebook 08, which must stay free of errors and of outside requests."""
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    local = (report.as_uri(), "data:", "blob:")
    page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    for name in "index", "06_evolution_strategy", "08_inspect_edges":
        page.goto((report / f"{name}.html").as_uri())
    expect(page.locator(".bn-heading")).to_contain_text("POPULAR")
    yield page.locator(".bn-inspector")
    assert not faults
    assert page.evaluate("window.injected") is None


def ask(inspector, query):
    inspector.get_by_role("searchbox").fill(query)
    inspector.get_by_role("searchbox").press("Enter")


def test_a_clicked_edge_shows_its_posts_with_markup_as_text(
    inspector, click_in_graph, markup, posts
):
    click_in_graph("Chile")
    expect(inspector.locator(".bn-neighbours")).to_contain_text("POPULAR")
    click_in_graph("POPULAR", "Chile")
    expect(inspector.locator(".bn-heading .bn-badge")).to_have_text("supported")
    n_posts = posts["text"].str.contains(markup, regex=False).sum()
    expect(inspector.locator(".bn-tile strong").first).to_have_text(f"{n_posts} posts")
    post = inspector.locator(".bn-post").first
    expect(post).to_contain_text(markup)
    expect(post).to_contain_text("<u>Author")
    assert set(post.locator("mark").all_inner_texts()) == {"POPULAR", "Chile"}
    assert inspector.locator("img, b, i, u").count() == 0


def test_the_probability_table_is_what_the_posts_give(inspector, posts):
    ask(inspector, "REGION -> musica")
    expect(inspector.locator(".bn-word")).to_have_text(["región", "música"])
    own = posts.drop_duplicates("text").query("side == 'north' and tone == 'cross'")["text"]
    shares = own.str.contains("música").groupby(own.str.contains("región")).mean()
    cells = inspector.locator(".bn-probabilities [role=cell]").all_inner_texts()
    assert cells[0] == "cross"
    shown = [float(cell.rstrip("%")) / 100 for cell in cells[1:3]]
    assert shown == pytest.approx([shares[True], shares[False]], abs=0.006)


def test_paths_unknown_words_and_words_outside_the_vocabulary(inspector):
    ask(inspector, "agua→chile→popular")
    expect(inspector.locator(".bn-path .bn-badge")).to_have_text(["no evidence", "supported"])
    ask(inspector, "volcn, glaciar")
    inspector.get_by_role("button", name="volcán").click()
    expect(inspector.locator(".bn-reason")).to_contain_text("open this notebook")
    expect(inspector.locator(".bn-counts [role=cell]")).to_have_text(
        ["north", "8", "8", "8", "south <i>", "8", "8", "8"]
    )


def test_a_bloc_with_no_supported_edge_says_why_and_the_filter_hides_edges(inspector):
    inspector.locator(".bn-choice").get_by_role("button", name="south <i>").click()
    expect(inspector.locator(".bn-notice")).to_contain_text("No edge is supported: in ")
    inspector.get_by_role("button", name="EvolvedTAN").click()
    drawn = "({network}) => network.body.data.edges.get().map((edge) => edge.verdict)"
    assert len(inspector.locator(".bn-canvas").evaluate(drawn)) == 21
    inspector.get_by_role("button", name="no evidence (").click()
    assert "no evidence" not in inspector.locator(".bn-canvas").evaluate(drawn)


def test_a_report_without_posts_carries_none(page, study_folder, report):
    def carried(folder):
        source = (folder / "08_inspect_edges.html").read_text(encoding="utf-8")
        parts = re.search(r'data-packed="([^"]+)"', source)[1].split()
        return [gzip.decompress(base64.b64decode(part)) for part in parts]

    hidden = write_report(study_folder, "hidden", "--only", "8", "--no-posts")
    [data] = carried(hidden)
    assert b"onerror=" in carried(report)[0]
    assert b"onerror=" not in data and b'"pieces"' not in data
    page.goto((hidden / "08_inspect_edges.html").as_uri())
    expect(page.locator(".bn-answer")).to_contain_text("left out of this report")
