"""CPU time for a pair of 20-word sentences: the blend against all-MiniLM-L6-v2 on ONNX.

Usage: python -m benchmarks relatedness.blend_speed KB...
Needs onnxruntime, tokenizers 1.x and huggingface_hub, and downloads Xenova/all-MiniLM-L6-v2.
"""

import functools
import gzip
import json
import re
import sys
import time

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import wikisense
from benchmarks.timing import best_of, data_folder

MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH = 32


def sentence_pairs() -> list[tuple[str, str]]:
    """No sentence recurs, so nothing is gained by remembering one."""
    with gzip.open(data_folder() / "eval/retrieval/xquad-en/corpus.jsonl.gz") as file:
        text = " ".join(json.loads(line)["text"] for line in file)
    sentences = [s for s in re.split(r"(?<=[.!?]) +", text) if 15 <= len(s.split()) <= 25]
    sentences = list(dict.fromkeys(sentences))[:300]
    return list(zip(sentences[::2], sentences[1::2], strict=False))


class MiniLM:
    def __init__(self, file: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(hf_hub_download(MODEL, file), options)
        tokenizer = Tokenizer.from_pretrained(MODEL)
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()

    def relatedness_many(self, pairs: list[tuple[str, str]]) -> np.ndarray:
        vectors = self.vectors([text for pair in pairs for text in pair])
        return (vectors[::2] * vectors[1::2]).sum(axis=1)

    def vectors(self, texts: list[str]) -> np.ndarray:
        tokens = [np.int64(self._tokenizer.encode(text).ids) for text in texts]
        # Batches of like lengths need little padding.
        order = np.argsort([len(ids) for ids in tokens])
        vectors = np.empty((len(tokens), 384), np.float32)
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            vectors[batch] = self._embed([tokens[number] for number in batch])
        return vectors

    def _embed(self, tokens: list[np.ndarray]) -> np.ndarray:
        ids = np.array([np.pad(own, (0, len(tokens[-1]) - len(own))) for own in tokens])
        mask = (ids > 0).astype(np.int64)
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        sums = (self._session.run(None, feed)[0] * mask[:, :, None]).sum(axis=1)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def cpu_seconds(scorer: MiniLM | wikisense.Wiki, batches: list[list[tuple[str, str]]]) -> float:
    started = time.process_time()
    for pairs in batches:
        scorer.relatedness_many(pairs)
    return time.process_time() - started


def main() -> None:
    pairs = sentence_pairs()
    scorers = {
        "MiniLM, quantised": MiniLM("onnx/model_quantized.onnx"),
        **{f"blend on {kb}": wikisense.open(kb) for kb in sys.argv[1:]},
    }
    for label, batches in {"one call each": [[p] for p in pairs], "in a batch": [pairs]}.items():
        rivals = {n: functools.partial(cpu_seconds, one, batches) for n, one in scorers.items()}
        seconds = best_of(3, rivals)
        print(f"{len(pairs)} pairs, {label}")
        for name, own in seconds.items():
            times = seconds["MiniLM, quantised"] / own
            print(f"{name:60}{own / len(pairs) * 1e6:8,.0f} µs{times:7.1f}x")


if __name__ == "__main__":
    main()
