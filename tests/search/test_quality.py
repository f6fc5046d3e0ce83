"""Floors on real data, a little under what benchmarks/search/ measures."""

import re

import numpy as np
import pytest

from benchmarks.search.quality import known_items
from wikisense.search.evaluation import Judged, evaluate_retrieval
from wikisense.search.index import index_files
from wikisense.search.wiki_fitting import read_questions, wiki_queries


def test_fused_passes_both_baselines_and_finds_known_documents(simple, data, tmp_path):
    pytest.importorskip("ir_measures")
    folder = data / "eval/retrieval/med"
    index, _ = index_files(simple, [folder], tmp_path / "ix")
    lexical, rm3, fused = evaluate_retrieval(
        index, Judged.of_folder(folder), ["bm25", "rm3", "fused"]
    )
    assert 0.52 < lexical.map < rm3.map < fused.map
    assert fused.map > 0.64
    before, after = np.mean([*known_items(index, 100).values()], axis=0)
    assert after >= before


def test_an_indexs_passages_hold_the_paragraph_that_answers(simple, data, tmp_path):
    """All of XQuAD's paragraphs are one long document. No weight was chosen on it."""
    folder = data / "eval/retrieval/xquad-en"
    paragraphs, judged = index_files(simple, [folder], tmp_path / "a")[0], Judged.of_folder(folder)
    keys = sorted({key for own in judged.grades.values() for key in own})
    texts = {key: paragraphs.get(key).text.strip() for key in keys}
    book = "".join(f"# Part\n{text}\n" for text in texts.values())
    index = simple.index([{"id": "book", "text": book}], tmp_path / "b")
    found = [
        any(
            hit.text in texts[key]
            for hit in index.passages(question, 1)
            for key in judged.grades[n]
        )
        for n, question in list(judged.topics.items())[::6]
    ]
    assert np.mean(found) > 0.88


def test_the_wikis_passages_hold_answers(simple, data):
    questions = read_questions(data / "eval/qa/curated-trec/test.jsonl")[::2]
    found = [
        any(answer.search(hit.text) for hit in simple.passages(q, 5)) for q, answer in questions
    ]
    assert np.mean(found) > 0.6


def test_the_wikis_search_finds_the_main_article(simple, linked):
    made = [q for q in wiki_queries(simple.store, linked.store, 60, seed=1) if q[0] == "aspect"]
    titles = simple.store.pages.titles.strings
    found = [titles.text(n) in [hit.id for hit in simple.search(text, 3)] for _, text, n in made]
    assert np.mean(found) > 0.85


def test_a_redirect_finds_a_text_that_has_only_the_title(linked, tmp_path):
    pages = linked.store.pages
    titles = pages.titles.strings.between(0, pages.article_count).texts()
    pairs = [
        (name, page)
        for name, page in zip(pages.redirects.strings.texts(), pages.redirect_pages, strict=True)
        if 0 <= page < len(titles) and not re.search(re.escape(name[:4]), titles[page], re.I)
    ][:150]
    docs = [{"id": n, "text": title} for n, title in enumerate(titles)]
    ranked = linked.index(docs, tmp_path / "ix").rank([name for name, _ in pairs])
    assert np.mean([page in ids for (_, page), (ids, _) in zip(pairs, ranked, strict=True)]) > 0.8
