from .common.errors import BnlabError as BnlabError
from .study.study import Study as Study
from .study.study import open_study as open_study

__version__: str
from .analysis.comparison import compare_models as compare_models
from .analysis.comparison import summarise_comparison as summarise_comparison
from .views.report.build import write_report as write_report
from .votes.blocs import find_blocs as find_blocs
from .votes.nominate import WNominate as WNominate
from .classifiers.k2 import K2Network as K2Network
from .classifiers.naive_bayes import NaiveBayes as NaiveBayes
from .classifiers.tan import TAN as TAN
from .classifiers.tan import ChowLiuMultinet as ChowLiuMultinet
from .classifiers.weights import DiscriminativeWeights as DiscriminativeWeights
from .text.read import load_texts as load_texts
from .text.read import read_texts as read_texts
from .votes.read import load_votes as load_votes
from .votes.read import read_votes as read_votes
from .views.comparison import plot_comparison as plot_comparison
from .classifiers.averaged import AODE as AODE
from .classifiers.averaged import AveragedTAN as AveragedTAN
from .classifiers.discretize import MDLDiscretizer as MDLDiscretizer
from .classifiers.kdb import KDB as KDB
from .classifiers.evolved_tan import EvolvedTAN as EvolvedTAN
