"""Commands, notebooks and whole studies, each from an empty cache."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import bnlab
from benchmarks.harness import Case
from bnlab.analysis.comparison import PAPER_MODELS
from bnlab.study.notebooks import bundled_notebooks, set_to
from bnlab.study.simulation import posts
from bnlab.views.report import running

SCRATCH = tempfile.TemporaryDirectory()


def new_folder():
    return tempfile.mkdtemp(dir=SCRATCH.name)


def python(*arguments, cold_kernels=False):
    def job():
        variables = os.environ | {"BNLAB_CACHE": new_folder()}
        if cold_kernels:
            variables["NUMBA_CACHE_DIR"] = new_folder()
        command = [sys.executable, *arguments]
        subprocess.run(command, cwd=new_folder(), env=variables, check=True, capture_output=True)

    return lambda: job


def notebook(path):
    """A notebook run alone in a new kernel, once the study's stages are cached."""

    def prepare():
        study = "demo-reviews" if path.name.startswith("09") else "demo"
        return lambda: running.run(running.Job(path.stem, set_to(path, study), path.parent), {})

    return prepare


def whole_experiment():
    os.environ["BNLAB_CACHE"] = new_folder()
    study = bnlab.open_study(settings={"comparison": {"models": PAPER_MODELS, "splits": 10}})
    assert study.groups
    return lambda: study.comparison


def large_study(n_posts):
    """The demo's report on a larger file, in which each post joins two simulated ones."""

    def prepare():
        folder, seeds = Path(new_folder()), posts.simulate_posts()
        generator = np.random.default_rng(0)
        for start in range(0, n_posts, 100_000):
            first, second = (
                seeds.sample(100_000, replace=True, random_state=generator) for _ in "12"
            )
            joined = first.assign(text=first["text"] + " " + second["text"].to_numpy())
            joined.to_csv(folder / "posts.csv", mode="a", header=not start, index=False)
        study = 'based_on = "demo"\ntexts = { file = "posts.csv" }'
        (folder / "study.toml").write_text(study, encoding="utf-8")
        return python("-m", "bnlab", "report", folder)()

    return prepare


command = partial(Case, command=True)
report = partial(Case, command=True, slow=True)

CASES = [
    command("import bnlab", python("-c", "import bnlab"), target=0.3),
    command("bnlab --help", python("-m", "bnlab", "--help"), target=0.3),
    report("bnlab report demo, only kernels cached", python("-m", "bnlab", "report"), target=60),
    report(
        "bnlab report demo, first run after installing",
        python("-m", "bnlab", "report", cold_kernels=True),
    ),
    report(
        "bnlab report chile-deputies-2018", python("-m", "bnlab", "report", "chile-deputies-2018")
    ),
    Case(
        "The paper's experiment on the demo: 8 models, 3 blocs, 10 splits",
        whole_experiment,
        target=100,
        slow=True,
    ),
    report("bnlab report, 200,000 posts", large_study(200_000)),
    report(
        "bnlab report, 2,000,000 posts",
        large_study(2_000_000),
        ten_times="bnlab report, 200,000 posts",
    ),
    *(command(f"Notebook {path.stem}", notebook(path)) for path in bundled_notebooks()),
]
