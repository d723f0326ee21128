"""Install bnlab as a stranger would, and run its three commands away from the checkout.

    python scripts/check_install.py wheel | git | conda

The commands run in an ASCII locale, with no data folder, under a path with spaces and accents.
`git` installs the last commit. `conda` needs micromamba, mamba or conda on PATH.
"""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
import venv
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]

WRITE_FILES = """
from bnlab.study.simulation import chamber, posts
chamber.simulate_votes().to_csv("votes.csv")
chamber.simulate_members().to_csv("members.csv", index=False)
posts.simulate_posts().iloc[:3000].to_csv("posts.csv", index=False)
"""


def install(kind: str, prefix: Path) -> Path:
    """Make an environment with bnlab in it, and return the folder of its commands."""
    commands = prefix / ("Scripts" if os.name == "nt" else "bin")
    if kind == "conda":
        conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))))
        create = [conda, "env", "create", "--yes", "--quiet", "--file", "environment.yml"]
        subprocess.run([*create, "--prefix", prefix], cwd=ROOT, check=True)
        return commands
    venv.create(prefix, with_pip=True)
    source = f"git+{ROOT.as_uri()}"
    if kind == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", prefix, ROOT], check=True)
        source = str(next(prefix.glob("*.whl")))
    subprocess.run([commands / "python", "-m", "pip", "install", "--quiet", source], check=True)
    return commands


def check_commands(commands: Path, folder: Path) -> None:
    variables = {name: value for name, value in os.environ.items() if "BNLAB" not in name}
    variables |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    variables["BNLAB_CACHE"] = str(folder / "cache")

    def run(program: str, *arguments: str) -> None:
        subprocess.run([commands / program, *arguments], cwd=folder, env=variables, check=True)

    run("bnlab", "report")
    assert len(list(folder.glob("report/0*.html"))) == 9
    run("python", "-c", WRITE_FILES)
    files = ["--votes", "votes.csv", "--members", "members.csv", "--texts", "posts.csv"]
    run("bnlab", "new", "año uno", *files, "--right", "Simulado 155")
    run("bnlab", "report", "año uno", "--only", "3", "--out", "own")
    assert (folder / "own" / "03_tweets_preprocess.html").is_file()

    lab = [commands / "bnlab", "lab", "año uno", "--no-browser"]
    server = psutil.Popen(lab, cwd=folder, env=variables, stderr=subprocess.PIPE)
    try:
        pattern = re.compile(r"(http://127\.0\.0\.1:\d+)/lab(\?token=\w+)")
        lines = (line.decode(errors="replace") for line in server.stderr)
        address, token = next(filter(None, map(pattern.search, lines))).groups()
        assert b"08_inspect_edges.ipynb" in read_when_ready(f"{address}/api/contents{token}")
    finally:
        family = [server, *server.children(recursive=True)]
        for process in family:
            process.terminate()
        psutil.wait_procs(family, timeout=30)


def read_when_ready(address: str) -> bytes:
    """Jupyter prints its address a moment before it listens there."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(60):
        with contextlib.suppress(urllib.error.URLError):
            return opener.open(address, timeout=30).read()
        time.sleep(0.5)
    raise SystemExit("JupyterLab did not answer.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "José Pérez")
        home.mkdir()
        # Conda itself does not support a prefix with spaces.
        prefix = Path(scratch if sys.argv[1] == "conda" else home, "environment")
        check_commands(install(sys.argv[1], prefix), home)
    print(f"bnlab works from its {sys.argv[1]} install.")
