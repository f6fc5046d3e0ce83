"""Tells the user, and whoever else listens, that kernels are being compiled."""

import logging
import math
import time
from collections.abc import Callable

_SECONDS_BETWEEN_NOTES = 8

_log = logging.getLogger(__name__)


class _Notices:
    def __init__(self) -> None:
        self.listeners: list[Callable[[], None]] = []
        self._told = -math.inf

    def compiling(self) -> None:
        """A kernel that the cache lacks is needed now."""
        if time.monotonic() - self._told > _SECONDS_BETWEEN_NOTES:
            _log.info("Compiling kernels, once for this machine")
            self._told = time.monotonic()
        for listener in self.listeners:
            listener()


NOTICES = _Notices()
