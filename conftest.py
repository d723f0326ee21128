"""Set-up shared by the tests and by nbval's runs of the notebooks."""

import os

# On a new machine matplotlib announces that it is listing the fonts. Let that happen here.
import matplotlib.font_manager  # noqa: F401

# Whether a progress bar appears depends on the speed of the machine.
os.environ["TQDM_DISABLE"] = "1"
# The tests run two at a time, so threads inside the linear algebra would only wait on each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
