import sys

import numpy as np
import pytest

from wikisense import Neural
from wikisense.errors import InputError, MissingExtraError
from wikisense.qa import neural_models

TEXT = "The bridge was the work of two people. Karin Holm drew it, and Per Dahl paid for it."
WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] the bridge karin holm who ##s".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Tiny untrained models, saved as users save theirs."""
    transformers = pytest.importorskip("transformers")
    pytest.importorskip("torch").manual_seed(0)
    root = tmp_path_factory.mktemp("models")
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(WORDS), intermediate_size=8, **sizes)
    for name, architecture in {
        "reranker": transformers.BertForSequenceClassification,
        "reader": transformers.BertForQuestionAnswering,
    }.items():
        architecture(config).save_pretrained(root / name)
        vocabulary = {word: number for number, word in enumerate(WORDS)}
        transformers.BertTokenizer(vocab=vocabulary).save_pretrained(root / name)
    return Neural(root / "reranker", root / "reader")


def test_the_reader_gives_whole_words_of_the_text(folders):
    text = "é bridges karins holms"
    spans = neural_models.read(folders.reader, "who " * 400, text)
    assert len(spans) == 6 and spans[0].margin >= spans[1].margin
    assert all(f" {text[span.start : span.end]} " in f" {text} " for span in spans)


def test_reranking_does_not_depend_on_the_batch(folders):
    texts = ["the bridge " * n + "holm" for n in (9, 1, 400, 3, 2, 8, 5, 4)]
    alone = [neural_models.rerank(folders.reranker, "who", [text])[0] for text in texts]
    assert neural_models.rerank(folders.reranker, "who", texts) == pytest.approx(alone, abs=1e-6)


def test_the_models_can_overrule_the_linear_choice(sample, monkeypatch):
    def read(name, question, text):
        start = text.find(wanted)
        return [neural_models.ReaderSpan(start, start + len(wanted), 20, 1)] if start >= 0 else []

    monkeypatch.setattr(neural_models, "read", read)
    monkeypatch.setattr(neural_models, "rerank", lambda _, __, texts: np.full(len(texts), 8.0))
    for wanted in ("Karin Holm", "Per Dahl"):
        first = sample.ask("Who made the bridge?", text=TEXT, neural=True)[0]
        assert first.text == wanted and wanted in first.evidence


def test_the_encoder_brings_in_a_sentence_that_words_alone_would_miss(sample, monkeypatch):
    def rerank(name, question, texts):
        seen.append(any("Per Dahl" in text for text in texts))
        return np.zeros(len(texts))

    def encode(texts):
        return [[1, 0] if "Dahl" in text or "?" in text else [0, 1] for text in texts]

    seen = []
    monkeypatch.setattr(neural_models, "read", lambda *_: [])
    monkeypatch.setattr(neural_models, "rerank", rerank)
    text = "".join(f"The bridge was paid {n} visits. " for n in range(55)) + "Per Dahl gave money."
    for wiki in (sample, sample.with_encoder(encode)):
        wiki.ask("When was the bridge paid for?", text=text, neural=True)
    assert seen == [False, True]


def test_unfit_models_are_refused(sample, folders, tmp_path):
    def ask(models):
        return sample.ask("Who made the bridge?", text=TEXT, neural=models)

    with pytest.raises(InputError, match="not trained as a reader"):
        ask(Neural(folders.reranker, folders.reranker))
    (tmp_path / "config.json").write_bytes((folders.reader / "config.json").read_bytes())
    (tmp_path / "pytorch_model.bin").write_bytes(b"a pickle")
    with pytest.raises(InputError, match=r"Cannot load the reader.*safetensors"):
        ask(Neural(folders.reranker, tmp_path))
    for absent in (tmp_path / "absent", str(tmp_path / "absent"), "./absent"):
        with pytest.raises(InputError, match="no folder"):
            ask(Neural(absent))


def test_the_missing_extra_is_named(sample, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingExtraError, match="neural"):
        sample.ask("Who made the bridge?", text=TEXT, neural=Neural(tmp_path, tmp_path))


@pytest.mark.usefixtures("data")
def test_the_default_models_from_the_hub(sample):
    pytest.importorskip("transformers")
    pytest.importorskip("torch")
    assert sample.ask("Who paid for the bridge?", text=TEXT, neural=True)[0].text == "Per Dahl"
    assert sample.ask("Who discovered quasars?", neural=True)[0].text == "Maarten Schmidt"
