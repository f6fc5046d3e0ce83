"""Runs a model in the sentence-transformers layout, with its own pooling, prompts and length."""

import functools
import json
import re
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from wikisense._core.arrays import F32
from wikisense.errors import InputError
from wikisense.ml.encoders.pretrained import load_errors, load_pretrained, model_file

_TOKENS_A_BATCH = 1024
_LONGEST_WINDOW = 2048  # attention's memory grows with the square of this
# The E5 models need these prompts, and say so only on their model cards.
_E5 = re.compile(r"(^|/)(multilingual-)?e5-(small|base|large)(-v2|-unsupervised)?(@.*)?$")
_E5_PROMPTS = {"text": "query: ", "query": "query: ", "document": "passage: "}
_POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


@functools.lru_cache(maxsize=4)
def sentence_model(source: str) -> "SentenceModel":
    return SentenceModel(source)


class SentenceModel:
    """A plain Transformers model, which has no `modules.json`, gets mean pooling."""

    def __init__(self, source: str) -> None:
        self._source, self._lock = source, threading.Lock()
        self._model, self._tokeniser, missing = load_pretrained(source, "encoder", "AutoModel")
        if lacking := [name for name in missing if not name.startswith("pooler.")]:
            raise InputError(f"{source!r} cannot serve as an encoder: it lacks {lacking[0]}.")
        self._pooling, self._pools_prompt = ["mean"], True
        self._layers: list[Callable[[Any], Any]] = []
        with load_errors(source, "encoder"):
            for module in self._json("modules.json") or []:
                self._add_module(module["type"].rpartition(".")[2], module["path"])
            settings = self._json("sentence_bert_config.json") or {}
            self.prompts = self._prompts()
        positions = getattr(self._model.config, "max_position_embeddings", _LONGEST_WINDOW)
        longest = settings.get("max_seq_length") or self._tokeniser.model_max_length
        self._window: int = min(longest, positions, _LONGEST_WINDOW)
        self._lower_case = bool(settings.get("do_lower_case"))

    def encode(self, texts: list[str], prompt: str) -> F32:
        """A row for each text. A text past the model's length is the mean of its windows."""
        import torch

        with self._lock, torch.inference_mode():
            windows, owners, prompt_tokens = self._windows(texts, prompt)
            sums = None
            for batch in _batches([len(window) for window in windows]):
                chosen = [windows[at] for at in batch]
                rows = self._run(chosen, 0 if self._pools_prompt else prompt_tokens)
                if sums is None:
                    sums = np.zeros((len(texts), rows.shape[1]), np.float32)
                np.add.at(sums, owners[batch], rows)
        assert sums is not None
        return sums

    def _windows(self, texts: list[str], prompt: str) -> tuple[list[list[int]], Any, int]:
        """Token ids in windows of even length, the text of each, and the tokens up to a text."""
        if self._lower_case:
            texts, prompt = [text.lower() for text in texts], prompt.lower()
        batch = self._tokeniser(
            [prompt + text for text in texts], return_special_tokens_mask=True, verbose=False
        )
        in_prompt = len(self._tokeniser(prompt.rstrip(), add_special_tokens=False)["input_ids"])
        windows, owners, head = [], [], 0
        for number, ids in enumerate(batch["input_ids"]):
            own = np.flatnonzero(np.array(batch["special_tokens_mask"][number]) == 0)
            head, tail = (own[0] + in_prompt, own[-1] + 1) if len(own) else (0, len(ids))
            room = max(self._window - head - (len(ids) - tail), 1)
            count = max(-(-(tail - head) // room), 1)
            for part in np.array_split(np.array(ids[head:tail], np.int64), count):
                windows.append(ids[:head] + part.tolist() + ids[tail:])
                owners.append(number)
        return windows, np.array(owners), int(head) if prompt else 0

    def _run(self, windows: list[list[int]], left_out: int) -> F32:
        import torch

        pad = functools.partial(torch.nn.utils.rnn.pad_sequence, batch_first=True)
        tensors = [torch.tensor(window, dtype=torch.long) for window in windows]
        ids = pad(tensors, padding_value=self._tokeniser.pad_token_id or 0)
        mask = pad([torch.ones_like(tensor) for tensor in tensors])
        model = self._model.get_encoder() if self._model.config.is_encoder_decoder else self._model
        states = model(input_ids=ids, attention_mask=mask).last_hidden_state
        rows = torch.cat([_pool(mode, states, mask, left_out) for mode in self._pooling], dim=1)
        for layer in self._layers:
            rows = layer(rows)
        unit: F32 = torch.nn.functional.normalize(rows).numpy()
        return unit

    def _json(self, path: str) -> Any:
        found = model_file(self._source, path)
        return found and json.loads(found.read_bytes())

    def _add_module(self, kind: str, folder: str) -> None:
        import torch

        if kind == "Pooling":
            config = self._json(f"{folder}/config.json")
            flagged = [mode for flag, mode in _POOLING_FLAGS.items() if config.get(flag)]
            modes = config.get("pooling_mode") or flagged
            self._pooling = [modes] if isinstance(modes, str) else list(modes)
            self._pools_prompt = config.get("include_prompt", True)
            if not self._pooling or set(self._pooling) - set(_POOLING_FLAGS.values()):
                raise ValueError(f"its pooling, {modes!r}, is unknown.")
        elif kind == "Dense":
            self._layers += self._dense(folder)
        elif kind == "Normalize":
            self._layers.append(torch.nn.functional.normalize)
        elif kind != "Transformer":
            raise InputError(
                f"The encoder {self._source!r} has a {kind} module, which wikisense does not run. "
                "Load it with its own library, and pass its `encode` function."
            )

    def _dense(self, folder: str) -> list[Callable[[Any], Any]]:
        import safetensors.torch
        import torch

        path = model_file(self._source, f"{folder}/model.safetensors")
        if path is None:
            raise OSError(f"{folder} has no safetensors weights.")
        weights = {key: value.float() for key, value in safetensors.torch.load_file(path).items()}
        linear = functools.partial(
            torch.nn.functional.linear,
            weight=weights["linear.weight"],
            bias=weights.get("linear.bias"),
        )
        name = self._json(f"{folder}/config.json")["activation_function"].rpartition(".")[2]
        if name not in ("Identity", "Tanh", "ReLU", "GELU", "SiLU", "Sigmoid"):
            raise ValueError(f"its activation, {name!r}, is unknown.")
        return [linear, getattr(torch.nn, name)()]

    def _prompts(self) -> dict[str, str]:
        config = self._json("config_sentence_transformers.json") or {}
        named = {name: text for name, text in (config.get("prompts") or {}).items() if text}
        if not named and _E5.search(self._source):
            return _E5_PROMPTS
        default = named.get(config.get("default_prompt_name"), "")
        document = (named[name] for name in ("document", "passage", "corpus") if name in named)
        return {
            "text": default,
            "query": named.get("query", default),
            "document": next(document, default),
        }


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Windows of like length go together, since padding costs as much as words."""
    batch: list[int] = []
    for at in np.argsort(lengths, stable=True).tolist():
        if batch and (len(batch) + 1) * lengths[at] > _TOKENS_A_BATCH:
            yield batch
            batch = []
        batch.append(at)
    yield batch


def _pool(mode: str, states: Any, mask: Any, left_out: int) -> Any:
    import torch

    if mode == "cls":
        return states[:, 0]
    if mode == "lasttoken":
        return states[torch.arange(len(states)), mask.sum(dim=1) - 1]
    weights = mask[:, :, None].float()
    weights[:, :left_out] = 0
    if mode == "max":
        return states.masked_fill(weights == 0, -1e9).amax(dim=1)
    if mode == "weightedmean":
        weights *= torch.arange(1, states.shape[1] + 1)[:, None]
    total = weights.sum(dim=1).clamp(min=1e-9)
    return (states * weights).sum(dim=1) / (total.sqrt() if "sqrt" in mode else total)
