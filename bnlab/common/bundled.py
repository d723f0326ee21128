"""Where the files that ship with bnlab are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# The wheel carries them inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"
