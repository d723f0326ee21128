"""Naive Bayes."""

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.structure import Structure


class NaiveBayes(NetworkClassifier):
    """Features that are independent given the class. It takes any number of them.

    See `NetworkClassifier` for `alpha`, `parameters`, the input, and looking inside.
    """

    def _structures(self, sample: Sample) -> list[Structure]:
        return [Structure.naive(sample.n_features)]
