"""Other tools on the jobs of classifiers.py and reviews.py, where they are installed.

R and Java time themselves, once the data is loaded and after a run to warm up.
"""

import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.naive_bayes import BernoulliNB, CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from benchmarks.cases import classifiers, reviews
from benchmarks.harness import Case, NotInstalled, Seconds

TABLES = classifiers.TABLES | reviews.TABLES
SCRIPTS = Path(__file__).resolve().parents[1] / "peers"
WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))  # Debian's


def labelled_frames(table):
    """The training and test rows as text, class last: the peers read nothing sparse."""
    X_train, X_test, y_train, y_test = TABLES[table]()
    frames = []
    for X, y in ((X_train, y_train), (X_test, y_test)):
        values = X.to_numpy() if isinstance(X, pd.DataFrame) else X.toarray()
        frame = pd.DataFrame(values).add_prefix("x").assign(label=list(y))
        frames.append("v" + frame.astype(str))
    return frames


def outside(command, table):
    """A job that gives a script one CSV file and its number of training rows."""
    train, test = labelled_frames(table)

    def job():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "table.csv"
            pd.concat([train, test]).to_csv(path, index=False)
            output = subprocess.check_output([*command, path, str(len(train))], encoding="utf-8")
        return Seconds(output.split()[-1])

    return job


def bnlearn(model, table):
    r = shutil.which("Rscript")
    if not r or subprocess.run([r, "-e", "library(bnlearn)"], capture_output=True).returncode:
        raise NotInstalled
    return outside([r, SCRIPTS / "bnlearn.R"], table)


def weka(model, table):
    # Running a source file takes a JDK, not just a runtime.
    if not (shutil.which("javac") and WEKA_JAR.exists()):
        raise NotInstalled
    return outside(["java", "-cp", WEKA_JAR, SCRIPTS / "Weka.java", model], table)


def pgmpy(model, table):
    """TAN's fit alone: pgmpy's prediction runs a general inference for each distinct row."""
    from pgmpy.estimators import TreeSearch
    from pgmpy.models import DiscreteBayesianNetwork

    train, _ = labelled_frames(table)

    def job():
        search = TreeSearch(train, root_node="x0", n_jobs=1)
        tree = search.estimate(model.lower(), class_node="label", show_progress=False)
        return DiscreteBayesianNetwork(tree.edges()).fit(train)

    return job


def scikit_learn(model, table):
    X_train, X_test, y_train, _ = TABLES[table]()
    estimator = {
        "letter": CategoricalNB(min_categories=16),
        "kr.vs.kp": make_pipeline(OrdinalEncoder(), CategoricalNB()),
    }.get(table, BernoulliNB())
    return lambda: estimator.fit(X_train, y_train).predict(X_test)


USUAL = ["timing, sparse", "letter", "kr.vs.kp", "3 classes"]
FRAMES = ["timing, sparse frame", "timing, dense frame"]
JOBS = [
    ("scikit-learn", scikit_learn, "NaiveBayes", [*USUAL, *FRAMES, "5,000 words", "300,000 words"]),
    ("bnlearn", bnlearn, "TAN", [*USUAL, "1,000 words"]),
    ("Weka", weka, "TAN", USUAL),
    ("Weka", weka, "K2Network", USUAL),
    ("Weka", weka, "SDBN", reviews.TABLES),  # Weka has no SDBN, and runs its K2
    ("Weka", weka, "AODE", USUAL),
    ("pgmpy", pgmpy, "TAN", ["kr.vs.kp"]),
]
CASES = [
    Case(
        f"{peer} ({model}: {table})",
        partial(prepare, model, table),
        peer_of=f"{model}: {table}",
        slow=prepare is not scikit_learn,
    )
    for peer, prepare, model, tables in JOBS
    for table in tables
]
