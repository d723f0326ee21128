"""Show that the notebooks are regression tests: break a copy of bnlab, and see nbval fail."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# What is broken, the notebook that must notice, the file, and its right and wrong code.
FAULTS = [
    ("smoothing", "05", "classifiers/network.py", "= counts + alpha,", "= counts + 2 * alpha,"),
    (
        "label threshold",
        "04",
        "text/sentiment.py",
        "scores >= threshold",
        "scores >= 3 * threshold",
    ),
    ("W-NOMINATE sign", "02", "votes/orientation.py", "    return signs", "    return -signs"),
]


def nbval(copy: Path, number: str) -> str:
    [notebook] = copy.glob(f"notebooks/{number}_*.ipynb")
    variables = os.environ | {"PYTHONPATH": str(copy), "BNLAB_CACHE": str(copy / "cache")}
    command = [sys.executable, "-m", "pytest", "--quiet", notebook]
    return subprocess.run(command, cwd=copy, env=variables, capture_output=True, text=True).stdout


with tempfile.TemporaryDirectory() as scratch:
    copy = Path(shutil.copytree(ROOT, Path(scratch, "bnlab"), ignore=shutil.ignore_patterns(".*")))
    for fault, number, name, right, wrong in FAULTS:
        assert " failed" not in nbval(copy, number), f"Notebook {number} fails with no fault."
        file = copy / "bnlab" / name
        source = file.read_text(encoding="utf-8")
        assert source.count(right) == 1, f"{name} no longer holds {right!r}."
        file.write_text(source.replace(right, wrong), encoding="utf-8")
        output = nbval(copy, number)
        assert "Cell outputs differ" in output, f"Notebook {number} missed a wrong {fault}."
        print(f"Wrong {fault}, notebook {number}: {output.splitlines()[-1]}")
        file.write_text(source, encoding="utf-8")
