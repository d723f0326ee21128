"""How well each Spanish lexicon agrees with the labels that people gave to tweets."""

from sklearn.metrics import accuracy_score, f1_score

import bnlab
from benchmarks.harness import SHARED

DATA = SHARED / "data"


def read_lines(kind: str) -> list[str]:
    files = [DATA / "umsab-spanish" / f"{part}_{kind}.txt" for part in ("train", "val")]
    return [line for file in files for line in file.read_text("utf-8").rstrip("\n").split("\n")]


def main() -> None:
    texts, truth = read_lines("text"), [int(label) for label in read_lines("labels")]
    print(f"{len(texts):,} tweets of UMSAB Spanish, three classes.\n")
    print("| Lexicon | Words | Negation | Macro F1 | Accuracy |\n|---|---|---|---|---|")
    for name, source in (("bundled, model-written", None), ("iSOL", DATA / "lexicons" / "isol")):
        lexicon = bnlab.load_lexicon(source, "es")
        size = len(lexicon.positive) + len(lexicon.negative)
        for negation in (False, True):
            labels = bnlab.label_sentiment(texts, "es", lexicon, negation=negation).cat.codes
            f1, accuracy = f1_score(truth, labels, average="macro"), accuracy_score(truth, labels)
            switch = "on" if negation else "off"
            print(f"| {name} | {size:,} | {switch} | {f1:.3f} | {accuracy:.3f} |")


if __name__ == "__main__":
    main()
