"""Making a study's report, from its first stage to the finished folder."""

import contextlib
import gc
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bnlab.common.errors import BnlabError
from bnlab.common.memory import release_memory
from bnlab.common.tasks import thread_count
from bnlab.study.settings import Settings
from bnlab.study.study import Study, open_study
from bnlab.study.study_file import find_study
from bnlab.views.display import REPORT_VARIABLE, WITHOUT_POSTS
from bnlab.views.report import running
from bnlab.views.report.folder import replacing
from bnlab.views.report.methods import Methods, describe_methods
from bnlab.views.report.pages import Page, make_page
from bnlab.views.templating import TEMPLATES

Progress = Callable[[str], None]

_POSTS_IN_MEMORY = 1_200_000  # over all the notebooks that run side by side
# The slow results that notebooks share, and the notebooks that use each.
_STAGES = (
    ("Placing members by their votes", "blocs", {1, 2}),
    ("Reading, cleaning and labelling posts", "groups", {3, 4, 5, 6, 7, 8, 9}),
    ("Learning word networks", "networks", {8}),
    ("Comparing models", "comparison", {7}),
)


def write_report(
    study: str | Path = "demo",
    out: str | Path = "report",
    *,
    posts: bool = True,
    only: Collection[int] = (),
    progress: Progress = print,
) -> Path:
    """Run a study's notebooks and write them as pages in `out`. Return the path of index.html.

    With `posts=False` the report quotes no post. `only` lists the numbers of the notebooks to run.
    """
    study_file = find_study(study)
    with replacing(Path(out)) as folder:
        outline = _prepare(study_file, only, progress)
        # Each notebook loads the study again, so this process gives back the memory of its own.
        gc.collect()
        release_memory()
        _write_pages(folder, outline, _run_all(outline, posts, progress))
    return Path(out) / "index.html"


@dataclass(frozen=True)
class _Outline:
    """All that a report needs of its study, once the stages are cached."""

    settings: Settings
    jobs: list[running.Job]
    left_out: dict[str, str]
    methods: Methods
    n_posts: int


def _prepare(study_file: Path, only: Collection[int], progress: Progress) -> _Outline:
    study = open_study(study_file)
    _compute_stages(study, set(only or study.settings.notebooks), progress)
    jobs, left_out = running.plan(study, study_file)
    for name, reason in left_out.items():
        progress(f"{name} is left out: {reason}.")
    jobs = [job for job in jobs if not only or int(job.name[:2]) in only]
    if not jobs:
        raise BnlabError("None of the notebooks asked for applies to this study.")
    methods = describe_methods(study, {int(job.name[:2]) for job in jobs})
    n_posts = len(study.texts.posts) if study.settings.texts else 0
    return _Outline(study.settings, jobs, left_out, methods, n_posts)


@contextlib.contextmanager
def _timed(task: str, progress: Progress) -> Iterator[None]:
    progress(f"{task}...")
    started = time.perf_counter()
    yield
    progress(f"{task}: done in {time.perf_counter() - started:.1f} s")


def _compute_stages(study: Study, numbers: set[int], progress: Progress) -> None:
    """Fill the cache on all cores, so that notebooks running side by side do not repeat work."""
    for task, stage, users in _STAGES:
        data = study.settings.votes if stage == "blocs" else study.settings.texts
        if data and numbers & users and (stage in ("blocs", "groups") or study.groups):
            with _timed(task, progress):
                getattr(study, stage)


def _run_all(outline: _Outline, posts: bool, progress: Progress) -> list[Page]:
    room = max(_POSTS_IN_MEMORY // max(outline.n_posts, 1), 1)
    side_by_side = min(thread_count(), len(outline.jobs), 4, room)
    threads = str(thread_count() // side_by_side)
    variables = {REPORT_VARIABLE: "with posts" if posts else WITHOUT_POSTS} | dict.fromkeys(
        ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), threads
    )

    def run(job: running.Job) -> Page:
        with _timed(job.name, progress):
            return make_page(job.name, running.run(job, variables))

    pool = ThreadPoolExecutor(side_by_side)
    try:
        # The later notebooks are the slower ones, so they start first.
        return list(pool.map(run, outline.jobs[::-1]))[::-1]
    finally:
        pool.shutdown(cancel_futures=True)


def _write_pages(folder: Path, outline: _Outline, pages: list[Page]) -> None:
    def render(name: str, template: str, **context: object) -> None:
        markup = TEMPLATES.get_template(f"report/{template}").render(
            study=outline.settings, pages=pages, here=name, **context
        )
        (folder / f"{name}.html").write_text(markup, encoding="utf-8")

    render("index", "index.html", left_out=outline.left_out, methods=outline.methods)
    render("methods", "methods.html", methods=outline.methods)
    for page in pages:
        render(page.name, "page.html", page=page)
        page.write_files(folder)
