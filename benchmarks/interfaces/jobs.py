"""Each feature with a short and a long input, as Python, the command line and HTTP take it."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import wikisense

SHORT_WORDS, LONG_WORDS, QUERY_WORDS = 20, 5000, 60
_COMMANDS = {
    "entity_type": ["types"],
    "relatedness": ["relate"],
    "explain": ["relate", "--explain"],
    "passages": ["search", "--passages"],
    "disambiguate": ["link"],
}


class Call(NamedTuple):
    """A method of `Wiki`, whose arguments are also the body of its route."""

    method: str
    arguments: dict[str, Any]

    def command(self, scratch: Path) -> list[object] | None:
        """None where the command line has no such job."""
        given = dict(self.arguments)
        line: list[object] = [*_COMMANDS.get(self.method, [self.method]), "--json"]
        if "method" in given:
            line += ["--method", given.pop("method")]
        if "spans" in given:
            line += ["--spans", ",".join(f"{start}:{end}" for start, end in given.pop("spans"))]
        if self.method in ("vectors", "add_links"):
            return None
        if "labels" in given:
            line += ["--labels", ",".join(given.pop("labels"))]
        if "texts" in given:
            (given["text"],) = given.pop("texts")
        if "text" in given:
            (scratch / "text.txt").write_text(given.pop("text"), "utf-8")
            line += ["--file", scratch / "text.txt"]
        return [*line, "--", *given.values()] if given else line


class Job(NamedTuple):
    feature: str
    size: str
    calls: list[Call]


class Inputs:
    """Drawn from the knowledge base itself, so that they suit one in any language."""

    def __init__(self, wiki: wikisense.Wiki, seed: int) -> None:
        self._wiki, self._random = wiki, random.Random(seed)
        pages = wiki.store.pages
        lengths = pages.articles.text_lengths
        self._titles = pages.titles.strings
        self._usual = np.flatnonzero(lengths >= max(np.median(lengths), 300))
        linked_to = np.diff(wiki.store.links.incoming.offsets[: pages.article_count + 1])
        self._heavy = np.argsort(linked_to if linked_to.any() else lengths)[-200:]

    def title(self, is_long: bool = False) -> str:
        """A long job's is among the most linked-to, or in a wiki without links the longest."""
        return self._titles.text(int(self._random.choice(self._heavy if is_long else self._usual)))

    def text(self, words: int) -> str:
        found: list[str] = []
        while len(found) < words:
            found += re.findall(r"\S+\s*", self._wiki.page(self.title()).text + "\n")
        return "".join(found[:words]).strip()

    def misspelt(self) -> str:
        title = self.title()
        place = self._random.randrange(len(title))
        return f"{title[:place]}x{title[place + 1 :]}"


def jobs(inputs: Inputs, calls: int) -> Iterator[Job]:
    """No input recurs within a job, so nothing is gained by remembering one."""
    for is_long, size in enumerate(("short", "long")):
        drawn = [_calls(inputs, bool(is_long)) for _ in range(calls)]
        yield from (Job(feature, size, [own[feature] for own in drawn]) for feature in drawn[0])


def _calls(inputs: Inputs, is_long: bool) -> dict[str, Call]:
    title = inputs.title(is_long)
    text, other = (inputs.text(LONG_WORDS if is_long else SHORT_WORDS) for _ in range(2))
    query = inputs.text(QUERY_WORDS if is_long else 4)
    spans = [found.span() for found in re.finditer(r"\b[A-Z]\w+(?: [A-Z]\w+)*|^\S+", text)]
    question = {"question": f"When did {title} begin?"}
    arguments: dict[str, dict[str, Any]] = {
        "page": {"title": title},
        "lookup": {"name_or_qid": inputs.misspelt() if is_long else title},
        "concepts": {"text": text},
        "vectors": {"texts": [text]},
        "related": {"text": text},
        "relatedness": {"a": text, "b": other},
        **{
            f"relatedness {method}": {"a": title, "b": inputs.title(is_long), "method": method}
            for method in ("walk", "links", "wup", "overlap")
        },
        "explain": {"a": text, "b": other},
        "embed": {"texts": [text]},
        "classify": {"texts": [text], "labels": ["sport", "politics", "science", "music"]},
        "facts": {"title": title},
        "backlinks": {"title": title},
        "link": {"text": text},
        "entities": {"text": text},
        "add_links": {"source": text},
        "disambiguate": {"text": text, "spans": spans},
        "senses": {"word": title},
        "enrich": {"title": title},
        "entity_type": {"title": title},
        "tag": {"text": text},
        "corefer": {"text": text},
        "search": {"query": query},
        "passages": {"query": query},
        "ask": question | ({"text": text} if is_long else {}),
        "snippets": {"title": title},
    }
    return {feature: Call(feature.split()[0], given) for feature, given in arguments.items()}
