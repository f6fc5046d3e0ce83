"""What each integration adds to the plain call: python -m benchmarks interfaces.integrations KB

The knowledge base needs a linker. Each time is the best of a few rounds: CPU time, but for MCP,
whose server is another process, time on the clock.
"""

import asyncio
import dataclasses
import os
import sys
import time
import timeit
from collections.abc import Callable

import mcp
import pandas as pd
import spacy
from spacy.tokens import Doc

import wikisense
from wikisense._core.display import Results
from wikisense.integrations.sklearn import ConceptVectorizer
from wikisense.results import plain

TEXTS, CHARACTERS, CALLS = 100, 2000, 20


def microseconds(call: Callable[[], object], items: int, number: int = 1) -> float:
    call()
    return min(timeit.repeat(call, timer=time.process_time, number=number, repeat=3)) / (
        number * items / 1e6
    )


def show(name: str, alone: float, through: float) -> None:
    print(f"{name:44}{alone:10.1f}{through:10.1f}{through / alone:7.2f}")


def compare(name: str, items: int, *calls: Callable[[], object], number: int = 1) -> None:
    show(name, *(microseconds(call, items, number) for call in calls))


def time_results(wiki: wikisense.Wiki, texts: list[str]) -> None:
    mentions, concepts, series = wiki.link(texts[0]), wiki.concepts("jaguar"), pd.Series(texts)
    deep = lambda: [dataclasses.asdict(mention) for mention in mentions]  # noqa: E731
    compare("a text's mentions: asdict, plain", 1, deep, lambda: plain(mentions), number=20)
    calls = lambda: wiki.concepts("jaguar"), lambda: Results(concepts)
    compare("concepts; making its list showable", 1, *calls, number=1000)
    calls = lambda: wiki.vectors(texts), lambda: wiki.vectors(series)
    compare("vectors of a Series", len(texts), *calls)
    for settings in ({}, {"top_k": 100, "min_df": 2}):
        vectorizer = ConceptVectorizer(wiki, **settings).fit(texts)
        calls = lambda: wiki.vectors(texts), lambda v=vectorizer: v.transform(texts)
        compare(f"ConceptVectorizer {settings or ''}", len(texts), *calls)


def time_spacy(wiki: wikisense.Wiki, kb: str, texts: list[str]) -> None:
    nlp = spacy.blank("en")
    component = nlp.add_pipe("wikisense", config={"kb": kb})
    docs = [nlp.make_doc(text) for text in texts]

    def annotate(docs: list[Doc]) -> list[Doc]:
        return list(component.pipe(doc.copy() for doc in docs))

    compare("spaCy, finding", len(texts), lambda: wiki.link_many(texts), lambda: annotate(docs))
    spans = [[(m.start, m.end) for m in found] for found in wiki.link_many(texts, names_only=True)]
    for doc, given in zip(docs, spans, strict=True):
        doc.ents = [span for pair in given if (span := doc.char_span(*pair, "NAME"))]
    calls = lambda: wiki.disambiguate_many(texts, spans), lambda: annotate(docs)
    compare("spaCy, linking its entities", len(texts), *calls)


async def time_mcp(wiki: wikisense.Wiki, kb: str, title: str, text: str) -> None:
    arguments = ["-m", "wikisense", "mcp", "--kb", kb]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ})
    tools = [
        ("lookup", {"name": title}, lambda: wiki.lookup(title)),
        ("read_article", {"title": title}, lambda: wiki.page(title)),
        ("search_passages", {"query": title}, lambda: wiki.passages(title, 5)),
        ("link_entities", {"text": text}, lambda: wiki.link(text)),
    ]
    started = time.perf_counter()
    async with mcp.Client(server) as client:
        print(f"MCP is ready after {time.perf_counter() - started:.1f} s")
        for name, given, call in tools:
            times = []
            for _ in range(CALLS):
                started = time.perf_counter()
                await client.call_tool(name, given)
                times.append(time.perf_counter() - started)
            alone = min(timeit.repeat(call, number=1, repeat=CALLS))
            show(f"MCP {name}", alone * 1e6, min(times) * 1e6)


def main(kb: str) -> None:
    wiki = wikisense.open(kb)
    titles = wiki.concept_titles()
    titles = titles[:: max(len(titles) // TEXTS, 1)][:TEXTS]
    texts = [wiki.page(title).text[:CHARACTERS] for title in titles]
    print(f"{'µs a text or call':44}{'plain':>10}{'through':>10}{'ratio':>7}")
    time_results(wiki, texts)
    time_spacy(wiki, kb, texts)
    asyncio.run(time_mcp(wiki, kb, titles[0], texts[0]))


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
