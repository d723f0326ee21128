"""The inspector's script, with the copy of vis-network that pyvis ships."""

from importlib.resources import files
from typing import Literal

from bnlab.views.templating import TEMPLATES


def script(entry: Literal["widget", "page"]) -> str:
    """One JavaScript module. Its entries differ only in who answers a look-up."""
    source = (files("pyvis") / "lib/vis-9.1.2/vis-network.min.js").read_text(encoding="utf-8")
    # The last line names a source map, which pyvis leaves out and browsers would ask for.
    vis_network = source.partition("//# sourceMappingURL")[0]
    template = TEMPLATES.get_template("inspector/module.js.jinja")
    return template.render(vis_network=vis_network, entry=entry)
