"""Names the pretrained models that `ask` may use. Nothing is loaded until a question needs it."""

import os
from dataclasses import dataclass

from wikisense.errors import InputError

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
READER = "distilbert/distilbert-base-cased-distilled-squad"


@dataclass(frozen=True)
class Neural:
    """Each is a model's name on the Hugging Face hub, or a folder, with safetensors weights."""

    reranker: str | os.PathLike[str] = RERANKER
    reader: str | os.PathLike[str] = READER

    def __post_init__(self) -> None:
        for role, name in (("reranker", self.reranker), ("reader", self.reader)):
            if not isinstance(name, str | os.PathLike):
                raise InputError(f"The {role} must be a name or a folder, not {name!r:.80}.")
