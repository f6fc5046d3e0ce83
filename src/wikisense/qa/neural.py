"""Names the pretrained models that `ask` may use. Nothing is loaded until a question needs it."""

import os
from dataclasses import dataclass

from wikisense.errors import InputError

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
# It was trained on SQuAD 2.0, so it can tell that a text has no answer.
READER = "deepset/tinyroberta-squad2"


@dataclass(frozen=True)
class Neural:
    """The models that `ask(neural=...)` uses.

    Args:
        reranker: A model for sequence classification, which scores a sentence against a question:
            its name on the Hugging Face hub, or a folder with safetensors weights.
        reader: A model for extractive question answering, given likewise.

    Raises:
        InputError: If either is not a name or a path.

    Example:
        >>> wikisense.Neural(reader="./my-reader").reader
        './my-reader'
    """

    reranker: str | os.PathLike[str] = RERANKER
    reader: str | os.PathLike[str] = READER

    def __post_init__(self) -> None:
        for role, name in (("reranker", self.reranker), ("reader", self.reader)):
            if not isinstance(name, str | os.PathLike):
                raise InputError(f"The {role} must be a name or a folder, not {name!r:.80}.")
