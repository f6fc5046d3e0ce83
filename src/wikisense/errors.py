"""The one family of errors that input can cause. A message names the file, place and cause."""


class WikisenseError(Exception):
    """Base of every error that input, settings or the machine's state can cause."""


class InputError(WikisenseError):
    """An argument, or a file of the user's own, cannot be used."""


class LimitError(InputError):
    """The input is past a limit stated in `wikisense.limits`."""


class MissingExtraError(InputError, ImportError):
    """A feature needs an optional library that is not installed."""


class DumpError(WikisenseError):
    """A dump is cut, damaged or not a wiki's pages."""


class DownloadError(WikisenseError):
    """A dump could not be found or fetched."""


class ClusterError(WikisenseError):
    """A Dask cluster cannot be reached, or cannot do the work."""


class StoreError(WikisenseError):
    """A knowledge base is missing, damaged, busy, of another format, or cannot be written."""


class NewerFormatError(StoreError):
    """A knowledge base or index was written by a later release."""


class UnsupportedError(WikisenseError):
    """This knowledge base lacks what the feature needs."""
