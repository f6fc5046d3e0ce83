"""Loads pretrained models with PyTorch and Transformers, the one runtime that wikisense uses.

A model is a folder, or a name on the Hugging Face hub that may end in "@revision". Only
safetensors weights are read, and a repository's own code never runs.
"""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from wikisense._core.extras import needing_extra
from wikisense._core.forks import wait_at_fork
from wikisense.errors import InputError

# Transformers' loading and its logging settings are global.
_LOADING = threading.Lock()
wait_at_fork(_LOADING)


class Pretrained(NamedTuple):
    model: Any
    tokeniser: Any
    missing_weights: list[str]  # those that the architecture has and the files lack


def model_source(name: str | os.PathLike[str], role: str) -> str:
    """A folder's absolute path, or a name on the hub as it is."""
    text = os.fspath(name)
    folder = os.path.expanduser(text)  # noqa: PTH111 (Path's raises for an unknown user)
    if text and os.path.isdir(folder):  # noqa: PTH112 (Path's raises for too long a name)
        return str(Path(folder).resolve())
    if not isinstance(name, str) or text.startswith((".", "~")) or Path(text).is_absolute():
        raise InputError(f"Cannot load the {role}: there is no folder {text}.")
    return text


def load_pretrained(source: str, role: str, architecture: str) -> Pretrained:
    """Load a model as one of Transformers' `Auto` classes. It is downloaded only if not cached."""
    with needing_extra("neural", f"A pretrained {role}"):
        import torch
        import transformers

    name, revision = _name_and_revision(source)

    def load(*, local_files_only: bool) -> Pretrained:
        safe = {"revision": revision, "trust_remote_code": False}
        model, report = getattr(transformers, architecture).from_pretrained(
            name,
            use_safetensors=True,
            output_loading_info=True,
            dtype=torch.float32,
            local_files_only=local_files_only,
            **safe,
        )
        tokeniser = transformers.AutoTokenizer.from_pretrained(
            name, local_files_only=local_files_only, **safe
        )
        # Without its files, Transformers makes a tokeniser that knows no word.
        if len(tokeniser) <= len(tokeniser.all_special_ids):
            raise OSError("it has no tokenizer.")
        return Pretrained(model, tokeniser, sorted(report["missing_keys"]))

    with _LOADING, _quiet(transformers.utils.logging), load_errors(source, role):
        try:
            return load(local_files_only=True)
        except OSError:
            return load(local_files_only=False)


def model_file(source: str, path: str) -> Path | None:
    """One of a model's files, or None if it has no such file."""
    if Path(source).is_absolute():
        return Path(source, path) if Path(source, path).is_file() else None
    import huggingface_hub as hub

    name, revision = _name_and_revision(source)
    # A path, None if the cache does not know, or a marker for a file known to be absent.
    cached = hub.try_to_load_from_cache(name, path, revision=revision)
    if cached is not None:
        return Path(cached) if isinstance(cached, str) else None
    try:
        return Path(hub.hf_hub_download(name, path, revision=revision))
    except hub.errors.EntryNotFoundError:
        return None


@contextlib.contextmanager
def load_errors(source: str, role: str) -> Iterator[None]:
    """Turns the many errors of the hub, the files' readers and PyTorch into one."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot load the {role} {source!r}: {cause} Give a model's name on the Hugging Face "
            "hub, or a folder with its config, tokenizer and safetensors weights."
        ) from error


def _name_and_revision(source: str) -> tuple[str, str | None]:
    if Path(source).is_absolute():
        return source, None
    name, _, revision = source.partition("@")
    return name, revision or None


@contextlib.contextmanager
def _quiet(logs: Any) -> Iterator[None]:
    had_bars, verbosity = logs.is_progress_bar_enabled(), logs.get_verbosity()
    logs.set_verbosity_error()
    if not sys.stderr.isatty():
        logs.disable_progress_bar()
    try:
        yield
    finally:
        logs.set_verbosity(verbosity)
        if had_bars:
            logs.enable_progress_bar()
