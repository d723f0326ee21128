from .common.errors import BnlabError as BnlabError
from .study.study import Study as Study
from .study.study import open_study as open_study

__version__: str
