import json
import pickle
import sys

import numpy as np
import pytest

from wikisense import Encoder
from wikisense.errors import InputError, MissingExtraError

WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] the bridge river find : ##s".split()  # noqa: SIM905


def vowels(texts):
    return [[text.count(letter) for letter in "aeiou"] for text in texts]


def test_each_distinct_text_is_encoded_once_and_a_blank_one_never():
    seen = []
    encoder = Encoder(lambda texts: seen.extend(texts) or vowels(texts))
    rows = encoder.encode(["aaaeeee", " ", "u", "aaaeeee"])
    assert seen == ["aaaeeee", "u"] and rows.dtype == np.float32
    assert np.allclose(rows, [[0.6, 0.8, 0, 0, 0], [0] * 5, [0, 0, 0, 0, 1], [0.6, 0.8, 0, 0, 0]])
    assert encoder.encode([]).shape == (0, 5)


def test_a_function_that_cuts_its_texts_still_sees_the_end():
    encoder = Encoder(lambda texts: vowels([text[:1000] for text in texts]))
    (row,) = encoder.encode(["Xa xa xa. " * 500 + "Xu xu xu. " * 500])
    assert row == pytest.approx([0.707, 0, 0, 0, 0.707], abs=0.01)


@pytest.mark.parametrize(
    "result", [None, [1.0, 2.0], [[1.0]], [[1.0], [1.0, 2.0]], [["a"], ["b"]], [[1], [np.nan]]]
)
def test_a_wrong_result_is_refused(result):
    with pytest.raises(InputError, match="The encoder"):
        Encoder(lambda texts: result).encode(["a", "b"])


def test_an_identity_goes_by_behaviour():
    identity = json.loads(json.dumps(Encoder(vowels).identity()))
    assert Encoder(lambda texts: 3 * np.array(vowels(texts))).matches(identity)
    assert not Encoder(lambda texts: np.array(vowels(texts))[:, ::-1] ** 3).matches(identity)
    assert not Encoder(lambda texts: np.array(vowels(texts))[:, :4]).matches(identity)
    assert Encoder.restored(identity) is None


def test_it_combines_with_aliases_and_pickles(sample, write):
    aliases = write(b"alias,title,id\nzorblat,Zorblat Inc,z1\n", "aliases.csv")
    for wiki in (
        sample.with_encoder(vowels).with_aliases(aliases),
        sample.with_aliases(aliases).with_encoder(vowels),
    ):
        copy = pickle.loads(pickle.dumps(wiki))
        assert [mention.title for mention in copy.link("We like zorblat.")] == ["Zorblat Inc"]
        assert copy.encoder.encode(["e"]).tolist() == [[0, 1, 0, 0, 0]]
    assert sample.encoder is None


@pytest.mark.parametrize("comparison", ["word", "sentence"])
def test_standardising_removes_what_all_vectors_share(sample, comparison):
    def shifted(texts):
        own = [np.random.default_rng(list(text.encode())).normal(size=400) for text in texts]
        return np.array(own) + 2

    baseline = sample.with_encoder(shifted).encoder.baseline(comparison)
    assert baseline.mean == pytest.approx(4 / 5, abs=0.02)
    assert baseline.rescaled(np.array([baseline.mean, 1])) == pytest.approx([0, 1])


@pytest.fixture
def folder(tmp_path):
    """A tiny untrained model, in the layout of sentence-transformers."""
    transformers = pytest.importorskip("transformers")
    pytest.importorskip("torch").manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(WORDS), intermediate_size=8, **sizes)
    transformers.BertModel(config).save_pretrained(tmp_path)
    transformers.BertTokenizer(vocab={w: n for n, w in enumerate(WORDS)}).save_pretrained(tmp_path)
    return tmp_path


def configure(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))


def states(folder, text):
    import transformers

    tokens = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    model = transformers.AutoModel.from_pretrained(folder)
    return model(**tokens).last_hidden_state[0].detach().numpy()


def unit(vector):
    return pytest.approx(vector / np.linalg.norm(vector), abs=1e-5)


def test_a_plain_model_gets_mean_pooling_whatever_its_batch(folder):
    rows = Encoder(folder).encode(["the bridges", "the river " * 9])
    assert rows[0] == unit(states(folder, "the bridges").mean(axis=0))


def test_a_models_own_pooling_prompts_and_length_are_used(folder):
    files = {
        "modules.json": [{"type": "sentence_transformers.models.Pooling", "path": "pool"}],
        "pool/config.json": {"pooling_mode_max_tokens": True},
        "config_sentence_transformers.json": {"prompts": {"query": "find: "}},
        "sentence_bert_config.json": {"max_seq_length": 6},
    }
    configure(folder, files)
    encoder = pickle.loads(pickle.dumps(Encoder(folder)))
    assert encoder.encode(["river"], "document")[0] == unit(states(folder, "river").max(axis=0))
    halves = [states(folder, f"find: the {word}").max(axis=0) for word in ("river", "bridge")]
    whole = sum(half / np.linalg.norm(half) for half in halves)
    assert encoder.encode(["the river the bridge"], "query")[0] == unit(whole)
    assert Encoder.restored(encoder.identity()).matches(encoder.identity())


def test_a_dense_layer_follows_the_first_tokens_state(folder):
    import safetensors.numpy

    modules = [{"type": f"models.{kind}", "path": kind} for kind in ("Pooling", "Dense")]
    files = {
        "modules.json": modules,
        "Pooling/config.json": {"pooling_mode_cls_token": True},
        "Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
    }
    configure(folder, files)
    weight = np.random.default_rng(0).normal(size=(3, 8)).astype(np.float32)
    safetensors.numpy.save_file({"linear.weight": weight}, folder / "Dense/model.safetensors")
    expected = np.tanh(weight @ states(folder, "the river")[0])
    assert Encoder(folder).encode(["the river"])[0] == unit(expected)


def test_what_cannot_be_run_safely_is_refused(folder, sample):
    configure(folder, {"modules.json": [{"type": "custom.Module", "path": ""}]})
    with pytest.raises(InputError, match="does not run"):
        Encoder(folder)
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="safetensors"):
        Encoder(folder)
    for wrong in (folder / "absent", "./absent", 7, None):
        with pytest.raises(InputError):
            sample.with_encoder(wrong)


def test_the_missing_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingExtraError, match="neural"):
        Encoder(tmp_path)
