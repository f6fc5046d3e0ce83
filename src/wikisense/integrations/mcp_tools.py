"""The MCP tools that are written by hand, since an agent needs advice and shorter results.

Docstrings and field descriptions are what the agent reads.
"""

import difflib
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from wikisense.errors import InputError
from wikisense.integrations.mcp_results import (
    AgentAnswer,
    AgentAnswers,
    AgentMention,
    AgentMentions,
    AgentPage,
    AgentPages,
    AgentPassage,
    AgentPassages,
    Excerpt,
    clipped,
    page_end,
)
from wikisense.limits import AGENT_QUERY_CHARACTERS, AGENT_TEXT_CHARACTERS
from wikisense.store.page import Page
from wikisense.wiki import Wiki

_MOST_MENTIONS, _MOST_SECTIONS, _MOST_FACTS = 50, 150, 40
_BETWEEN_HEADINGS = " > "

Query = Annotated[str, Field(min_length=1, max_length=AGENT_QUERY_CHARACTERS)]
Count = Annotated[int, Field(ge=1, le=20, description="The most results to return.")]
Offset = Annotated[int, Field(ge=0, description="To go on, the `next_offset` of the last call.")]


class Tools:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki

    def lookup(
        self,
        name: Annotated[Query, Field(description="A name, Wikidata id (Q42) or article URL.")],
        k: Count = 5,
    ) -> AgentPages:
        """Find the articles that a name may mean, likeliest first, each with its first sentence.

        Copes with misspellings, abbreviations and other names. Use it to get an exact title for
        `read_article`. It matches names only: for a topic or a question, use `search_passages`.
        """
        return AgentPages([AgentPage.of(page) for page in self._wiki.lookup(name, k)])

    def read_article(
        self,
        title: Annotated[Query, Field(description="The article's title. Redirects are followed.")],
        section: Annotated[
            str | None,
            Field(
                max_length=AGENT_QUERY_CHARACTERS,
                description="A heading, or a path such as 'History > Origins'. Omit it for the "
                "introduction, '*' for the whole article.",
            ),
        ] = None,
        offset: Offset = 0,
        max_characters: Annotated[int, Field(ge=200, le=20_000)] = 6000,
    ) -> Excerpt:
        """Read one section of an article, as plain text.

        Without `section`, gives the introduction, the infobox and the list of sections: start
        there, then ask for the section that you need. A long section comes in pages; call again
        with `next_offset` until that is null.
        """
        page = self._article(title)
        outline = _outline(page)
        name, start, end = _section(page, outline, section or "")
        text = page.text[start:end].strip()
        if offset and offset >= len(text):
            raise InputError(f"The offset is past the section's {len(text)} characters.")
        stop, is_first = page_end(text, offset, max_characters), not (name or offset)
        facts = list(page.infobox.items())[: _MOST_FACTS * is_first]
        return Excerpt(
            page.title,
            page.url,
            name,
            text[offset:stop],
            len(text),
            next_offset=stop if stop < len(text) else None,
            sections=_listed(outline) if is_first else [],
            infobox={clipped(key): clipped(value) for key, value in facts},
        )

    def search_passages(
        self,
        query: Annotated[Query, Field(description="Keywords or a question. No operators.")],
        k: Count = 5,
    ) -> AgentPassages:
        """Search the full text for the passages that best match a query, best first.

        Use it to gather evidence, or when you do not know which article has a fact. It matches
        words, so use those that the article would. A passage's `url` cites the exact revision,
        and its `title` and `section` can be given to `read_article`.
        """
        return AgentPassages([AgentPassage.of(hit) for hit in self._wiki.passages(query, k)])

    def link_entities(
        self,
        text: Annotated[str, Field(max_length=AGENT_TEXT_CHARACTERS)],
        names_only: Annotated[bool, Field(description="Leave out common concepts.")] = False,
        threshold: Annotated[
            float | None, Field(ge=0, le=1, description="The least confidence; by default 0.4.")
        ] = None,
        types: Annotated[
            list[Query] | None, Field(description="Keep only these types: PER, ORG, LOC, MISC.")
        ] = None,
        within: Annotated[
            Query | None, Field(description="Keep only articles under this category.")
        ] = None,
        offset: Offset = 0,
    ) -> AgentMentions:
        """Find the people, places, organisations and concepts in a text, each with its article.

        Context tells which meaning is meant, so give whole sentences. Mentions come in the order
        of the text, 50 at a time. `confidence` is the probability that the article is right.
        """
        found = self._wiki.link(
            text, threshold=threshold, names_only=names_only, types=types, within=within
        )
        stop = offset + _MOST_MENTIONS
        links = [AgentMention.of(mention) for mention in found[offset:stop]]
        return AgentMentions(links, len(found), stop if stop < len(found) else None)

    def ask(
        self,
        question: Annotated[Query, Field(description="One factual question, as a sentence.")],
        k: Count = 3,
    ) -> AgentAnswers:
        """Get short answers to a factual question (who, when, where, how many), best first.

        Each is a phrase taken from the wiki, with its evidence. They are often wrong: check the
        evidence before you rely on one. If there are none, or the question needs reasoning, use
        `search_passages`.
        """
        return AgentAnswers([AgentAnswer.of(answer) for answer in self._wiki.ask(question, k)])

    def _article(self, title: str) -> Page:
        page = self._wiki.page(title)
        if page and page.id is not None:
            return page
        near = [other.title for other in self._wiki.lookup(title) if other.id is not None]
        advice = f"Did you mean one of {near}?" if near else "Try search_passages."
        if page:
            raise InputError(f"This copy of the wiki lacks the text of {page.title!r}. {advice}")
        raise InputError(f"There is no article called {clipped(title)!r}. {advice}")


def _outline(page: Page) -> dict[str, tuple[int, int]]:
    """Each section's span by its path of headings. A repeated path gets a number."""
    outline: dict[str, tuple[int, int]] = {}
    above: dict[int, str] = {}
    counts: dict[str, int] = {}
    for section in page.sections:
        above = {level: title for level, title in above.items() if level < section.level}
        above[section.level] = section.title
        path = clipped(_BETWEEN_HEADINGS.join(above.values()))
        counts[path] = counts.get(path, 0) + 1
        name = path if counts[path] == 1 else f"{path} ({counts[path]})"
        outline[name] = section.start, section.end
    return outline


def _section(page: Page, outline: dict[str, tuple[int, int]], asked: str) -> tuple[str, int, int]:
    wanted = _headings(asked)
    if wanted == ["*"]:
        return "*", 0, len(page.text)
    names = [name for name in outline if name == asked and asked] or [
        name for name in outline if wanted and _headings(name)[-len(wanted) :] == wanted
    ]
    names = [name for name in names if _headings(name) == wanted][:1] or names
    if len(names) == 1:
        return names[0], *outline[names[0]]
    if names:
        raise InputError(f"Several sections are called that. Ask for one of {_listed(names)}.")
    if wanted in ([], ["introduction"], ["lead"]):
        return "", 0, page.sections[0].start if page.sections else len(page.text)
    if not outline:
        raise InputError(f"{page.title!r} has no sections. Leave out `section` to read it all.")
    near = difflib.get_close_matches(asked, outline, 1)
    raise InputError(
        f"{page.title!r} has no section {clipped(asked)!r}. "
        + (f"Did you mean {near[0]!r}? " if near else "")
        + f"Its sections are {_listed(outline)}."
    )


def _headings(path: str) -> list[str]:
    words = (
        heading.replace("_", " ").strip("=# ").casefold().split() for heading in path.split(">")
    )
    return [" ".join(heading) for heading in words if heading]


def _listed(names: Iterable[str]) -> list[str]:
    listed = list(names)
    more = len(listed) - _MOST_SECTIONS
    return listed[:_MOST_SECTIONS] + [f"… and {more} more: read section '*'"] * (more > 0)
