"""Controls for `run_evolution`, with its curves drawn as it goes."""

import threading
import time
from collections.abc import Mapping
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from bnlab.analysis.evolution_run import EvolutionRun, run_evolution
from bnlab.analysis.group import Group
from bnlab.classifiers.evolved_tan import EvolvedTAN
from bnlab.common.errors import BnlabError
from bnlab.views.style import PALETTE
from bnlab.views.templating import TEMPLATES

_SECONDS_BETWEEN_FRAMES = 0.08


class Curves(anywidget.AnyWidget):
    """The curves and the list of runs. It also shows `message`, as text."""

    _esm = TEMPLATES.get_template("evolution/curves.js").render()
    _css = TEMPLATES.get_template("evolution/curves.css").render()
    runs: traitlets.List[dict[str, Any]] = traitlets.List().tag(sync=True)
    running = traitlets.Dict().tag(sync=True)
    message = traitlets.Unicode().tag(sync=True)
    notice = traitlets.Unicode().tag(sync=True)
    palette = traitlets.List(PALETTE).tag(sync=True)


class EvolutionWidget(widgets.VBox):
    """Starts with the settings and the curves of the run `first`. `runs` lists those that ended."""

    def __init__(self, groups: Mapping[str, Group], first: EvolutionRun, notice: str = "") -> None:
        self.groups, self.runs = groups, [first]
        self.controls = _controls(list(groups), first)
        self.run_button = widgets.Button(description="Run", button_style="primary")
        self.stop_button = widgets.Button(description="Stop", disabled=True)
        self.curves = Curves(runs=[_plain(first)], notice=notice)
        self.thread: threading.Thread | None = None
        self._stopping = threading.Event()
        self._last_frame = 0.0

        self.run_button.on_click(self._start)
        self.stop_button.on_click(lambda _: self._stopping.set())
        for control in self.controls.values():
            control.observe(self._check, "value")
        buttons = widgets.HBox([self.run_button, self.stop_button], layout={"margin": "0 0 0 98px"})
        columns = {"grid_template_columns": "repeat(auto-fit, minmax(370px, 1fr))"}
        panel = widgets.GridBox([*self.controls.values(), buttons], layout=columns)
        super().__init__([panel, self.curves])

    def __repr__(self) -> str:
        return "Controls for the evolution. Run this notebook in JupyterLab to use them."

    def _settings(self) -> dict[str, Any]:
        names = "mu", "lam", "n_iter", "sigma", "selection"
        settings = {name: self.controls[name].value for name in names}
        # The browser's slider gives 0.15 as 0.15000000000000002.
        return settings | {"sigma": round(settings["sigma"], 9)}

    def _check(self, _change: object = None) -> None:
        try:
            EvolvedTAN(**self._settings()).check_settings()
            self.curves.message = ""
        except BnlabError as error:
            self.curves.message = str(error)
        self.run_button.disabled = bool(self.curves.message) or not self.stop_button.disabled

    def _start(self, _button: object) -> None:
        if not self.stop_button.disabled:  # the second of two quick clicks
            return
        self._stopping.clear()
        self.run_button.disabled, self.stop_button.disabled = True, False
        group = self.groups[self.controls["bloc"].value]
        settings = self._settings() | {"seed": self.controls["seed"].value}
        # The kernel must stay free to hear the controls, Stop among them.
        self.thread = threading.Thread(target=self._run, args=(group, settings), daemon=True)
        self.thread.start()

    def _run(self, group: Group, settings: dict[str, Any]) -> None:
        problem = ""
        try:
            self.runs.append(run_evolution(group, **settings, watch=self._watch))
        except BnlabError as error:
            problem = str(error)
        finally:
            with self.curves.hold_sync():
                self.curves.runs, self.curves.running = list(map(_plain, self.runs)), {}
            self.stop_button.disabled = True
            self._check()
            self.curves.message = problem or self.curves.message

    def _watch(self, run: EvolutionRun) -> bool:
        if time.monotonic() - self._last_frame > _SECONDS_BETWEEN_FRAMES:
            self.curves.running, self._last_frame = _plain(run), time.monotonic()
        return self._stopping.is_set()


def _controls(names: list[str], first: EvolutionRun) -> dict[str, widgets.ValueWidget]:
    start = first.settings

    def slider(name: str, label: str, most: int, step: int = 1) -> widgets.IntSlider:
        least, most = min(step, start[name]), max(most, start[name])
        return widgets.IntSlider(start[name], least, most, step, description=label)

    sigma = start["sigma"]
    selections = [("comma: only children go on", "comma"), ("plus: parents compete too", "plus")]
    controls = {
        "bloc": widgets.Dropdown(options=names, value=first.group, description="bloc"),
        "selection": widgets.Dropdown(
            options=selections, value=start["selection"], description="selection"
        ),
        "mu": slider("mu", "mu", 50),
        "lam": slider("lam", "lambda", 100),
        "n_iter": slider("n_iter", "iterations", 5_000, 10),
        "sigma": widgets.FloatSlider(
            sigma, min=min(0.01, sigma), max=max(1, sigma), step=0.01, description="sigma"
        ),
        "seed": widgets.BoundedIntText(start["seed"], 0, 2**31 - 1, description="seed"),
    }
    for control in controls.values():
        control.layout.width, control.style.description_width = "360px", "90px"
    return controls


def _plain(run: EvolutionRun) -> dict[str, Any]:
    """A run as curves.js takes it. Its curves are steps, so only their corners are sent."""
    corners = run.history.drop_duplicates("best_so_far")
    return {
        "group": run.group,
        "settings": run.settings,
        "generations": run.generations,
        "corners": corners[["generation", "best_so_far", "held_out"]].to_numpy().tolist(),
        "tan": run.tan,
        "majority": run.majority,
        "code": run.code,
    }
