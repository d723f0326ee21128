import csv
import io

import nbformat
import pandas as pd
import pytest

import bnlab
from bnlab.cli import main
from bnlab.study.notebooks import prepare_workspace
from bnlab.views import tables
from bnlab.views.report.folder import replacing


def write(folder, **files):
    with replacing(folder) as scratch:
        for name, text in files.items():
            (scratch / name).write_text(text)


def contents(folder):
    return {path.name: path.read_text() for path in folder.glob("[!.]*")}


def test_a_new_report_replaces_the_old_one_and_keeps_the_user_s_files(tmp_path):
    write(tmp_path / "out", index="old", stale="old")
    (tmp_path / "out" / "notes").write_text("mine")
    write(tmp_path / "out", index="new")
    assert contents(tmp_path / "out") == {"index": "new", "notes": "mine"}
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_folder_that_is_not_a_report_is_left_alone(tmp_path):
    (tmp_path / "thesis").write_text("mine")
    with pytest.raises(bnlab.BnlabError, match="not a bnlab report"):
        write(tmp_path, index="new")
    assert contents(tmp_path) == {"thesis": "mine"}


def test_a_report_shows_the_user_s_edits_and_survives_a_failed_run(small_study, capsys):
    prepare_workspace(small_study)
    path, out = small_study / "02_blocs_kmeans.ipynb", small_study / "report"
    command = ["report", str(small_study), "--only", "2", "--out", str(out)]

    def add_cell(source):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(source))
        nbformat.write(notebook, path)

    add_cell('display.finding(f"<b>Mine</b>: {len(study.blocs)} placed.")')
    assert main(command) == 0
    pages = {page.name: page.read_text(encoding="utf-8") for page in out.glob("*.html")}
    assert "&lt;b&gt;Mine&lt;/b&gt;: 155 placed." in pages["index.html"]
    assert "study.blocs" not in pages["02_blocs_kmeans.html"]
    assert all("Simulated data" in page for page in pages.values())
    assert not any(small_study.name in page for page in pages.values())
    assert list(out.glob("tables/*.csv")) and list(out.glob("figures/*.svg"))

    add_cell("1 / 0")
    assert main(command) == 1
    error = capsys.readouterr().err
    assert "02_blocs_kmeans stopped" in error and "Traceback" not in error
    assert (out / "index.html").read_text(encoding="utf-8") == pages["index.html"]


def test_a_built_in_study_gets_its_notebooks_in_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, notes = prepare_workspace("demo-reviews")
    [path] = folder.iterdir()
    assert nbformat.read(path, as_version=4).cells[0].source == 'STUDY = "demo-reviews"'
    assert "01_votes_nominate is left out: the study has no votes." in notes
    path.write_text("edited")
    prepare_workspace("demo-reviews")
    assert path.read_text() == "edited"


def test_text_stays_text_in_tables():
    words = ["=1+1", " @SUM(1)", "a;=2", "<img src=x>"]
    frame = pd.DataFrame({"+word": words, "value": -1.5}, index=pd.Index(words, name="-name"))
    header, *rows = csv.reader(io.StringIO(tables.to_csv(frame)))
    assert header == ["'-name", "'+word", "value"]
    assert rows == [[word, word, "-1.5"] for word in ("'=1+1", "' @SUM(1)", "a;'=2", words[3])]
    assert "<img" not in tables.render(frame, 1, index=True)[1]
