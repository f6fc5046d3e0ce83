"""The tagger against spaCy's on WikiGold, and on news, web text and other languages.

    python -m benchmarks ner.tagger KB [--spacy MODEL] [--languages FOLDER]

If KB does not exist, Linked is built there with WikiGold's articles held out. MODEL is the name or
folder of en_core_web_sm, of which only the tagger of names runs. `--languages` builds the Spanish,
Ukrainian and Italian samples in FOLDER.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import wikisense
from benchmarks.ner.entity_types import LINKED
from benchmarks.timing import best_of, data_folder
from wikisense.files.conll import Span, TaggedSentence, read_conll
from wikisense.ner.tagger.evaluation import as_texts, evaluate_ner

Tag = Callable[[list[str]], list[list[Span]]]

SPACY_LABELS = {
    "PERSON": "PER",
    "ORG": "ORG",
    **dict.fromkeys(["GPE", "LOC", "FAC"], "LOC"),
    **dict.fromkeys(["NORP", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE", "PRODUCT"], "MISC"),
}
SAMPLES = {
    "es": ("eswiki-aligned-text/*.bz2", "wikineural/es.test.conll.gz"),
    "uk": ("other-languages/ukwiki-20230501-first-pages.xml.bz2", "ner-uk/test.conll.gz"),
    "it": ("itwiki-2013-categories/*.bz2", None),
}


def test_set(name: str) -> list[TaggedSentence]:
    return read_conll(data_folder() / "eval/ner" / name)


def ours(wiki: wikisense.Wiki) -> Tag:
    return lambda texts: [[(e.start, e.end, e.label) for e in es] for es in wiki.tag_many(texts)]


def spacy_rival(model: str) -> Tag:
    """It gets the test set's own tokens. As in CoNLL, "the" and "'s" are taken off its names."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(model, enable=["ner"])

    def trimmed(name: "spacy.tokens.Span") -> Span:
        name = name[1:] if len(name) > 1 and name[0].text == "the" else name
        kept = name[:-1] if len(name) > 1 and name[-1].text == "'s" else name
        return kept.start_char, kept.end_char, SPACY_LABELS.get(kept[0].ent_type_, "")

    def tag(texts: list[str]) -> list[list[Span]]:
        docs = (Doc(nlp.vocab, words=text.split()) for text in texts)
        return [list(map(trimmed, doc.ents)) for doc in nlp.pipe(docs)]

    return tag


def show_scores(name: str, sentences: list[TaggedSentence], tag: Tag, by_document: bool) -> None:
    total, *each = evaluate_ner(sentences, tag, by_document)
    labels = "  ".join(f"{score.label} {score.f1:.3f}" for score in each)
    print(f"{name:24} P {total.precision:.3f}  R {total.recall:.3f}  F1 {total.f1:.3f}  {labels}")


def show_speeds(sentences: list[TaggedSentence], taggers: dict[str, Tag]) -> None:
    def timed(tag: Tag, batches: list[list[str]]) -> Callable[[], float]:
        def run() -> float:
            started = time.process_time()
            for batch in batches:
                tag(batch)
            return time.process_time() - started

        return run

    texts = [sentence.text for sentence in sentences]
    short = [[text] for text in texts if 18 <= len(text.split()) <= 22][:200]
    for manner, batches in (("one batch", [texts[:500]]), ("20 words a call", short)):
        tokens = sum(len(text.split()) for batch in batches for text in batch)
        best = best_of(3, {name: timed(tag, batches) for name, tag in taggers.items()})
        for name, seconds in best.items():
            print(f"{name:10}{manner:16}{tokens / seconds:12,.0f} tokens a CPU second")


def show_languages(folder: Path, english: Path) -> None:
    for lang, (source, name) in SAMPLES.items():
        sentences = test_set(name) if name else []
        wiki = wikisense.build(
            data_folder() / "wiki" / source,
            folder / lang,
            partial=True,
            english=english,
            stages=["tagger"],
            holdout=[sentence.text for sentence in sentences if len(sentence.tokens) > 11],
        )
        stages = wiki.store.manifest["stages"]
        print(lang, stages["tagger"], "held out:", stages["holdout"]["articles"])
        if name:
            show_scores(name.partition("/")[0], sentences, ours(wiki), False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("--spacy", metavar="MODEL")
    parser.add_argument("--languages", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    sentences = test_set("wikigold/test.conll.gz")
    if not arguments.kb.exists():
        sources = [data_folder() / "wiki" / name / "*.bz2" for name in LINKED]
        held = [text for text, _ in as_texts(sentences, True)]
        wikisense.build(sources, arguments.kb, partial=True, holdout=held, stages=["tagger"])
    taggers = {"wikisense": ours(wikisense.open(arguments.kb))}
    if arguments.spacy:
        taggers["spaCy"] = spacy_rival(arguments.spacy)
    show_scores("wikisense, documents", sentences, taggers["wikisense"], True)
    for name, tag in taggers.items():
        show_scores(f"{name}, sentences", sentences, tag, False)
    for name in ("worldwide", "uner-ewt"):
        show_scores(name, test_set(f"{name}/dev.conll.gz"), taggers["wikisense"], True)
    show_speeds(sentences, taggers)
    if arguments.languages:
        show_languages(arguments.languages, arguments.kb)


if __name__ == "__main__":
    main()
