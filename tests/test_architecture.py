import ast
import subprocess
import sys
from pathlib import Path

import bnlab

PACKAGE = Path(bnlab.__file__).parent
# A module imports from its own layer, or from one with a lower number.
LAYERS = {
    "common": 0,
    "votes": 1,
    "text": 1,
    "classifiers": 1,
    "analysis": 2,
    "study": 3,
    "views": 4,
    "cli": 5,
}
DRAWING = {"IPython", "anywidget", "ipywidgets", "matplotlib", "pyvis", "seaborn"}


def imports():
    """(file, its layer, the dotted name imported) for every import, also inside functions."""
    for path in PACKAGE.rglob("*.py"):
        layer = Path(path.relative_to(PACKAGE).parts[0]).stem
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if layer in LAYERS and isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((path.name, layer, (prefix + a.name).split(".")) for a in node.names)


def test_imports_run_one_way():
    ours = [(file, layer, name[1:]) for file, layer, name in imports() if name[0] == "bnlab"]
    assert len(ours) > 100
    # The top of the package reaches every layer, so the lowest layers may not import it either.
    assert not [
        (file, name)
        for file, layer, name in ours
        if name[:1] != [layer] and LAYERS.get("".join(name[:1]), 1) >= LAYERS[layer]
    ]


def test_only_views_draw():
    assert {layer for _, layer, name in imports() if name[0] in DRAWING} == {"views"}


def test_importing_bnlab_and_its_command_loads_no_heavy_library():
    code = "import sys, bnlab.cli; print(*{'numpy', 'pandas', 'numba'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_every_public_name_loads():
    assert all(getattr(bnlab, name).__doc__ for name in bnlab.__all__)
