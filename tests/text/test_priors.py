import pytest

from bnlab import BnlabError
from bnlab.text.lexicon import load_lexicon
from bnlab.text.priors import lexicon_priors, read_sentiwordnet

INVENTED = """# A comment
# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss
a\t1\t0.75\t0\tgrand#1 keen#2\ta gloss with a " in it
a\t2\t0\t0.25\tgrand#2\tanother
n\t3\t0.125\t0.625\tkeen#1 null#1\tanother
n\t4\t0.25\t0.25\teven#1\tanother
v\t5\t0\t0.5\tkeen#3\tanother
\t\t\t\t#\t
"""


def test_the_larger_mean_over_synsets_gives_sign_and_strength(tmp_path):
    path = tmp_path / "scores.txt"
    path.write_text(INVENTED, encoding="utf-8")
    assert read_sentiwordnet(path).to_dict() == {"grand": 0.375, "keen": -0.375, "null": -0.625}


def test_another_file_is_refused(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("good\nbad\n", encoding="utf-8")
    with pytest.raises(BnlabError, match="is not SentiWordNet"):
        read_sentiwordnet(path)


def test_not_has_the_prior_that_the_paper_gives_it(shared):
    priors = read_sentiwordnet(shared / "data" / "lexicons" / "SentiWordNet_3.0.0.txt")
    assert priors["not"] == -0.625
    assert priors["excellent"] > 0 > priors["awful"]


def test_any_lexicon_gives_priors():
    lexicon = load_lexicon({"positive": ["Óptimo"], "negative": ["malo"]})
    assert lexicon_priors(lexicon).to_dict() == {"malo": -0.5, "optimo": 0.5}
