"""Show the inspector: a widget in a notebook, a page of its own data in the report."""

from collections.abc import Sequence

from IPython.display import display as display_widget

from bnlab.analysis.lookup import Subject
from bnlab.views import display
from bnlab.views.inspector.overview import overview
from bnlab.views.inspector.page import page_markup
from bnlab.views.inspector.widget import InspectorWidget


def inspect_networks(
    subjects: Sequence[Subject],
    query: str = "",
    *,
    simulated: bool,
    kind: str = "bloc",
    noun: str = "post",
) -> None:
    """Show the groups' networks, with `query` looked up.

    `kind` and `noun` are what to call a group and one of its texts.
    """
    start = overview(subjects, query, kind, noun, display.SIMULATED if simulated else "")
    if display.in_report():
        display.html(page_markup(subjects, start, display.posts_hidden()), "The inspector")
    else:
        display_widget(InspectorWidget(subjects, start))
