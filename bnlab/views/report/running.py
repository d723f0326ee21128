"""Choosing a study's notebooks, and running them."""

import os
from dataclasses import dataclass
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from bnlab.common.errors import BnlabError
from bnlab.study import notebooks
from bnlab.study.study import Study


@dataclass(frozen=True)
class Job:
    name: str
    notebook: NotebookNode
    folder: Path


def plan(study: Study, study_file: Path) -> tuple[list[Job], dict[str, str]]:
    """The notebooks to run, and the reason why each other one is left out.

    A numbered notebook beside study.toml takes the place of bnlab's own, or is added to them.
    """
    folder = study_file.parent
    own = {path.name: path for path in folder.glob("[0-9][0-9]_*.ipynb")}
    jobs, left_out = [], {}
    for path in notebooks.bundled_notebooks():
        edited = own.pop(path.name, None)
        reason = notebooks.why_left_out(path, study.settings)
        if not reason and notebooks.number_of(path) in notebooks.NEED_GROUPS and not study.groups:
            causes = "; ".join(f"{name}: {why}" for name, why in study.groups_left_out.items())
            reason = f"no group has posts that a model can learn from ({causes})"
        if reason:
            left_out[path.stem] = reason
        else:
            jobs.append(Job(path.stem, notebooks.set_to(edited or path, str(study_file)), folder))
    jobs += [
        Job(path.stem, notebooks.set_to(path, str(study_file)), folder) for path in own.values()
    ]
    return sorted(jobs, key=lambda job: job.name), left_out


def run(job: Job, variables: dict[str, str]) -> NotebookNode:
    """Run a notebook from top to bottom, with `variables` added to its environment."""
    # With no kernel folders, "python3" is this interpreter and not one registered by the user.
    manager = AsyncKernelManager(
        kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
    )
    client = NotebookClient(
        job.notebook,
        manager,
        store_widget_state=False,
        startup_timeout=300,
        extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
    )
    try:
        return client.execute(cwd=job.folder, env=os.environ | variables, cleanup_kc=True)
    except CellExecutionError as error:
        cause = error.evalue if error.ename == "BnlabError" else f"{error.ename}: {error.evalue}"
        cell = sum(bool(cell.get("execution_count")) for cell in job.notebook.cells)
        raise BnlabError(f"{job.name} stopped in code cell {cell}. {cause}") from None
    except DeadKernelError:
        raise BnlabError(f"Python was stopped while running {job.name}. Is memory short?") from None
