"""The errors that users see as a message rather than a traceback."""


class WorkbenchError(ValueError):
    """Something the user can mend. The message names the cause and what to try."""


class InputError(WorkbenchError):
    """A file or a database cannot be used."""


class UsageError(WorkbenchError):
    """A method, setting or option is misspelt or out of range."""


class MissingExtraError(WorkbenchError):
    """A library that only some features need is not installed."""


class UndefinedError(WorkbenchError):
    """A method has no answer for this training set."""

    traceback = ""
    """Where the user's own code failed, if that is the cause."""


class RefitMismatchError(WorkbenchError):
    """A method that was fitted again does not give the predictions of its stored trial."""


class ClusterError(WorkbenchError):
    """A cluster cannot be reached, or cannot go on."""

    results: object = None
    """The results or the study so far, for `resume`."""


class Cancelled(Exception):
    """The user stopped the work."""
