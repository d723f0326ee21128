import json
import os
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from bnlab.study.notebooks import prepare_workspace


@pytest.fixture(scope="module")
def server(study_folder, tmp_path_factory):
    """The address and token of a JupyterLab on loopback, with settings of its own."""
    prepare_workspace(study_folder)
    home = tmp_path_factory.mktemp("jupyter")
    names = (
        "JUPYTER_CONFIG_DIR JUPYTER_RUNTIME_DIR JUPYTERLAB_WORKSPACES_DIR JUPYTERLAB_SETTINGS_DIR"
    )
    folders = dict.fromkeys(names.split(), str(home)) | {"BNLAB_CACHE": str(study_folder / "cache")}
    # By default, cells out of view are not drawn, and an offer of news covers a corner.
    for name, values in {
        "notebook-extension/tracker": {"windowingMode": "none"},
        "apputils-extension/notification": {"fetchNews": "false"},
    }.items():
        settings = home / "@jupyterlab" / f"{name}.jupyterlab-settings"
        settings.parent.mkdir(parents=True)
        settings.write_text(json.dumps(values), encoding="utf-8")
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=study_folder, env=os.environ | folders) as process:
        try:
            deadline = time.monotonic() + 240
            while not (details := listening_server(home)):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield details
        finally:
            process.terminate()


def listening_server(home):
    """Jupyter writes its details, then this page, and only then starts to listen."""
    if not list(home.glob("jpserver-*-open.html")):
        return None
    details = json.loads(next(home.glob("jpserver-*.json")).read_text(encoding="utf-8"))
    with socket.socket() as probe:
        return details if probe.connect_ex(("127.0.0.1", details["port"])) == 0 else None


def run_notebook(page, server, name):
    page.goto(f"{server['url']}lab/tree/{name}.ipynb?reset&token={server['token']}")
    page.wait_for_function(
        """(name) => {
            const notebook = window.jupyterapp?.shell.currentWidget;
            return notebook?.context?.path.startsWith(name) && notebook.context.isReady
                && notebook.sessionContext.session?.kernel?.status === "idle";
        }""",
        arg=name,
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    assert not page.locator("[data-mime-type='application/vnd.jupyter.error']").all_inner_texts()


def test_moving_mu_and_running_changes_the_result(page, server):
    run_notebook(page, server, "06_evolution_strategy")
    mu = page.locator(".widget-slider", has_text="mu").locator(".noUi-handle")
    run, ended = page.get_by_role("button", name="Run", exact=True), page.locator(".bn-ended")
    readout = page.locator(".widget-slider", has_text="mu").locator(".widget-readout")

    readout.fill("25")
    readout.press("Enter")
    expect(page.locator(".bn-message")).to_contain_text("more children than parents")
    expect(run).to_be_disabled()

    mu.drag_to(page.locator(".widget-slider", has_text="mu").locator(".widget-label"))
    expect(readout).to_have_text("1")
    expect(page.locator(".bn-message")).to_be_hidden()
    run.click()
    expect(ended).to_have_count(2)
    expect(ended.locator("code")).to_contain_text(["mu=1,", "mu=10,"])
    new, old = ended.locator(".bn-result").all_inner_texts()
    assert new != old
    expect(ended.locator("code").first).to_contain_text("sigma=0.15,")
    expect(page.locator(".bn-held-out")).to_have_count(2)


def test_clicking_an_edge_shows_its_posts(page, server, click_in_graph, markup):
    run_notebook(page, server, "08_inspect_edges")
    search = page.locator(".bn-search input")
    search.fill("VOLCAN -> glaciar")
    search.press("Enter")
    expect(page.locator(".bn-reason")).to_contain_text("Not an edge: the models see 22 words")
    expect(page.locator(".bn-post").first).to_contain_text("volcán glaciar")

    click_in_graph("POPULAR", "Chile")
    expect(page.locator(".bn-heading .bn-badge")).to_have_text("supported")
    expect(page.locator(".bn-post").first).to_contain_text(markup)
    assert page.evaluate("window.injected") is None
