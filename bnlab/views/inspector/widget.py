"""The inspector in a notebook, where the kernel answers each look-up."""

from collections.abc import Sequence
from typing import Any

import anywidget
import traitlets

from bnlab.analysis.lookup import Subject, look_up
from bnlab.common.errors import BnlabError
from bnlab.views.inspector.script import script
from bnlab.views.inspector.sheets import sheet
from bnlab.views.templating import TEMPLATES

_ROOM_FOR_POSTS = 200_000  # characters of each group in one answer


class InspectorWidget(anywidget.AnyWidget):
    """`overview` is from `overview.overview`."""

    _esm = script("widget")
    _css = TEMPLATES.get_template("inspector/inspector.css").render()
    overview = traitlets.Dict().tag(sync=True)
    # Sent with the widget, because "Run All Cells" keeps the kernel from answering for a while.
    first_answer = traitlets.Dict().tag(sync=True)

    def __init__(self, subjects: Sequence[Subject], overview: dict[str, Any]) -> None:
        super().__init__(overview=overview, first_answer=answer(subjects, overview["query"]))
        self._subjects = subjects
        self.on_msg(self._reply)

    def __repr__(self) -> str:
        return "The inspector. Run this notebook in JupyterLab to use it."

    def _reply(self, _widget: object, message: dict[str, str], _buffers: object) -> None:
        self.send({"query": message["query"], "answer": answer(self._subjects, message["query"])})


def answer(subjects: Sequence[Subject], query: str) -> dict[str, Any]:
    """`look_up` as plain data for the browser."""
    try:
        found = look_up(subjects, query)
    except BnlabError as error:
        return {"error": str(error)}
    tables = zip(subjects, found.tables.values(), strict=False)
    return {
        "words": found.words,
        "unknown": list(found.unknown.items()),
        "sheets": [sheet(subject, table, _ROOM_FOR_POSTS) for subject, table in tables],
    }
