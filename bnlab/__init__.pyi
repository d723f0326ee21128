from .common.errors import BnlabError as BnlabError
from .study.study import Study as Study
from .study.study import open_study as open_study

__version__: str
from .analysis.comparison import compare_models as compare_models
from .analysis.comparison import summarise_comparison as summarise_comparison
from .views.report.build import write_report as write_report
from .votes.blocs import find_blocs as find_blocs
from .votes.nominate import WNominate as WNominate
