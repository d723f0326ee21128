"""The bnlab command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import io
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import bnlab
from bnlab.common.bundled import DATA
from bnlab.common.errors import BnlabError


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None and sys.getfilesystemencoding() == "ascii":
        # Neither this Python nor the notebooks' could name a file with an accent. Start again.
        command = [sys.executable, "-X", "utf8", *sys.orig_argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONUTF8": "1"})
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Progress shows at once in a log, and a name outside the console's encoding stops nothing.
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    options = vars(_parser().parse_args(arguments))
    try:
        return options.pop("run")(**options) or 0
    except (BnlabError, OSError) as error:
        print(f"bnlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("bnlab: stopped.", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bnlab", description=bnlab.__doc__)
    parser.add_argument("--version", action="version", version=f"bnlab {bnlab.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    built_in = ", ".join(sorted(path.stem for path in (DATA / "studies").glob("*.toml")))
    takes_study = argparse.ArgumentParser(add_help=False)
    takes_study.add_argument(
        "study",
        nargs="?",
        metavar="STUDY",
        help=f"a study.toml, its folder, or one of: {built_in} "
        "(default: the study.toml in this folder, or else demo)",
    )

    report = commands.add_parser("report", parents=[takes_study], help="write a study's report")
    report.add_argument("--out", default="report", metavar="DIR", help="default: report")
    report.add_argument("--no-posts", action="store_true", help="quote no post in the report")
    report.add_argument(
        "--only", type=int, action="append", default=[], metavar="N", help="just notebook N"
    )
    report.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    report.set_defaults(run=_report)

    lab = commands.add_parser("lab", parents=[takes_study], help="open a study in JupyterLab")
    lab.add_argument("--no-browser", action="store_true", help="only print the address")
    lab.add_argument("--port", type=int, help="default: JupyterLab's own")
    lab.set_defaults(run=_lab)

    new = commands.add_parser("new", help="start a study from your own files")
    new.add_argument("folder", metavar="DIR", help="the folder to create")
    new.add_argument("--votes", metavar="FILE", help="roll calls")
    new.add_argument("--texts", metavar="FILE", help="posts: a file or a folder")
    new.add_argument("--links", metavar="FILE", help="a table of which author is which member")
    new.add_argument("--members", metavar="FILE", help="members' names, parties and other details")
    new.add_argument("--right", metavar="NAME", help="any member who is on the right")
    new.add_argument("--group", metavar="COLUMN", help="groups to use in place of blocs")
    new.add_argument("--label", metavar="COLUMN", help="labels to use in place of a lexicon")
    new.add_argument("--language", metavar="CODE", help="such as es or en (default: detected)")
    new.add_argument("--based-on", metavar="STUDY", help="a built-in study to take the rest from")
    new.add_argument(
        "--set",
        action="append",
        default=[],
        dest="assignments",
        metavar="KEY=VALUE",
        help="any setting of study.toml, such as votes.yea=1 or blocs.k=4; may be repeated",
    )
    new.set_defaults(run=_new)
    return parser


def _or_default(study: str | None) -> str:
    return study or ("study.toml" if Path("study.toml").is_file() else "demo")


def _report(
    study: str | None, out: str, no_posts: bool, only: list[int], scheduler: str | None
) -> None:
    print("Starting. The first run after installing also compiles, which takes up to a minute.")
    from bnlab.common.tasks import SCHEDULER_VARIABLE, connect
    from bnlab.views.report.build import write_report

    if scheduler:
        connect(scheduler)
        os.environ[SCHEDULER_VARIABLE] = scheduler
    index = write_report(_or_default(study), out, posts=not no_posts, only=only)
    print(f"Open {index} in a browser.")


def _lab(study: str | None, no_browser: bool, port: int | None) -> int:
    from bnlab.study.notebooks import prepare_workspace

    folder, notes = prepare_workspace(_or_default(study))
    print(*notes, f"The notebooks are in {folder}.", sep="\n")
    command = [sys.executable, "-m", "jupyterlab", f"--notebook-dir={folder}"]
    # Jupyter otherwise refuses to start for root, the usual user in a container.
    command += (
        ["--allow-root"] + ["--no-browser"] * no_browser + [f"--port={port}"] * (port is not None)
    )
    return subprocess.call(command)


def _new(folder: str, assignments: list[str], **options: str | None) -> None:
    from bnlab.study.new import create_study, parse_assignments
    from bnlab.study.study_file import allowed_keys

    print("Reading the files.")
    try:
        print(*create_study(folder, settings=parse_assignments(assignments), **options), sep="\n")
    except BnlabError as error:
        # The readers' errors name a setting of study.toml, and there is no such file yet.
        keys = [f"{part}.{key}" for part in ("votes", "texts") for key in allowed_keys(part)]
        if named := [key for key in keys if f" {key}" in str(error)]:
            raise BnlabError(f"{error}\nGive a setting as in --set {named[0]}=VALUE.") from None
        raise
