"""The one exception that bnlab raises on purpose."""


class BnlabError(ValueError):
    """Input or settings that bnlab cannot use. The message names the cause and the cure."""
