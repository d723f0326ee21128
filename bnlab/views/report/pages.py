"""From a notebook that has run to the plain data of its page."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup
from nbconvert.filters import markdown2html_mistune
from nbformat import NotebookNode

from bnlab.common.folding import fold


@dataclass(frozen=True)
class Block:
    """One piece of a page: "markup", plain "text", or a "table" or "figure" with its file."""

    kind: str
    content: str = ""
    caption: str = ""
    file: str = ""


@dataclass
class Page:
    name: str
    title: str
    blocks: list[Block] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    key_figures: list[Block] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)

    @property
    def number(self) -> int:
        return int(self.name[:2])

    def attach(self, folder: str, caption: str, suffix: str, content: str) -> str:
        """Keep a download under a name made from its caption, and return that name."""
        words = "-".join(re.findall("[a-z0-9]+", fold(caption))[:6])[:60]
        name = f"{folder}/{self.name}-{len(self.files) + 1:02}-{words}{suffix}"
        self.files[name] = content
        return name

    def write_files(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
            encoding = "utf-8-sig" if name.endswith(".csv") else "utf-8"
            (folder / name).write_text(content, encoding=encoding, newline="")


def title_of(name: str, notebook: NotebookNode) -> str:
    """A notebook's first heading, without its number."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (?:\d+\W+)?(.+)", prose, re.MULTILINE)
    return heading[1] if heading else name


def make_page(name: str, notebook: NotebookNode) -> Page:
    page = Page(name, title_of(name, notebook))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            prose = markdown2html_mistune(cell.source)
            page.blocks.append(Block("markup", Markup(prose)))
        for output in cell.get("outputs", []):
            if block := _block(page, output):
                page.blocks.append(block)
    return page


def _block(page: Page, output: NotebookNode) -> Block | None:
    if output.output_type == "stream":
        # Warnings and progress bars, on stderr, are for whoever runs the notebook.
        return Block("text", output.text) if output.name == "stdout" else None
    data, notes = output.get("data", {}), output.get("metadata", {}).get("bnlab", {})
    caption = notes.get("caption", "")
    if notes.get("kind") == "finding":
        page.findings.append(data["text/plain"])
    if "csv" in notes:
        file = page.attach("tables", caption, ".csv", notes["csv"])
        return Block("table", Markup(data["text/html"]), caption, file)
    if "image/svg+xml" in data:
        file = page.attach("figures", caption, ".svg", data["image/svg+xml"])
        figure = Block("figure", caption=caption, file=file)
        if notes.get("key"):
            page.key_figures.append(figure)
        return figure
    if "application/vnd.jupyter.widget-view+json" in data or notes.get("kind") == "study":
        return None
    if "text/html" in data:
        return Block("markup", Markup(data["text/html"]))
    if "text/markdown" in data:
        return Block("markup", Markup(markdown2html_mistune(data["text/markdown"])))
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            image = Markup('<img alt="Figure" src="data:{};base64,{}">').format(kind, data[kind])
            return Block("markup", image)
    return Block("text", data["text/plain"]) if "text/plain" in data else None
