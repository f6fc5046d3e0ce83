"""How a server is set up. Paths are given here, at start-up, and never by a request."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from wikisense.errors import InputError

if TYPE_CHECKING:
    from wikisense.qa.neural import Neural

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000
KEY_VARIABLE = "WIKISENSE_API_KEY"
# Each worker holds its own copy of the compiled kernels.
MOST_DEFAULT_WORKERS = 4


@dataclass(frozen=True)
class ServerOptions:
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT  # 0 picks a free one
    workers: int | None = None
    api_key: str | None = field(default=None, repr=False)
    no_api_key: bool = False  # listen beyond loopback without a key
    origins: tuple[str, ...] = ()  # of web pages that may call the server; "*" for all
    hosts: tuple[str, ...] = ()  # further names by which the server may be called
    indexes: Mapping[str, Path] = field(default_factory=dict)
    other: Path | None = None  # a second knowledge base
    aliases: Path | None = None
    wordnet: Path | None = None
    coreference_model: Path | None = None
    neural: "bool | Neural" = False
    encoder: str | None = None  # a sentence encoder's name or folder

    def __post_init__(self) -> None:
        if not 0 <= self.port < 1 << 16:
            raise InputError(f"The port must be from 0 to 65535, not {self.port}.")
        if self.api_key is not None and not re.fullmatch(r"[!-~]+", self.api_key):
            raise InputError(
                "The API key must be one or more ASCII letters, digits or signs, without spaces."
            )
