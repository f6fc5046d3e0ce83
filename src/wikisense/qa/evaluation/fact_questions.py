"""Makes questions from a wiki's infobox facts whose values also stand in the article's text."""

import random
import re
import tomllib
from collections.abc import Iterator
from importlib import resources
from itertools import zip_longest

from wikisense.graph.facts import Fact, facts_of
from wikisense.qa.evaluation.datasets import KeyedQuestion
from wikisense.qa.factoids.candidates import dates_in
from wikisense.store.generation import Store
from wikisense.text.normalisation import normal_form

# Articles are parted by their page id modulo 4. No part of the model sees those of TEST.
TEST, RANKER, WORDINGS = (0,), (1,), (2, 3)
_REMARK = re.compile(r" ?\([^()]*\)")


def stated_facts(store: Store, parts: tuple[int, ...]) -> Iterator[tuple[int, str, list[Fact]]]:
    """Each article with an infobox: its number, normalised text, and facts without remarks."""
    for article, page_id in enumerate(store.pages.articles.ids.tolist()):
        if page_id % 4 in parts and (facts := facts_of(store, article)):
            plain = [
                Fact(f.field.replace("_", " "), normal_form(_REMARK.sub("", f.value)), f.title)
                for f in facts
            ]
            yield article, normal_form(store.pages.text(article)), plain


def fact_questions(store: Store, parts: tuple[int, ...], count: int) -> list[KeyedQuestion]:
    """Up to `count` questions, spread as evenly over the relations as their facts allow.

    Any item of the field is a right answer, and for a date its year.
    """
    table = (resources.files(__package__) / "data/relations.toml").read_text("utf-8")
    relations, chance = tomllib.loads(table)["relations"], random.Random(0)
    found: list[list[KeyedQuestion]] = [[] for _ in relations]
    for article, text, facts in stated_facts(store, parts):
        title = store.pages.titles.strings.text(article)
        for relation, own in zip(relations, found, strict=True):
            fitting = [fact for fact in facts if fact.field in relation["fields"]]
            keys = [key for fact in fitting for key in _keys(fact, relation["value"])]
            patterns = [re.compile(rf"\b{re.escape(key)}(?!\w)", re.I) for key in keys]
            if (
                "(" not in title
                and any(p.search(text) for p in patterns[:3])
                and not any(p.search(title) for p in patterns)
            ):
                question = chance.choice(relation["questions"]).format(title)
                source = relation["fields"][0]
                own.append(
                    KeyedQuestion(
                        source, article, question, [], patterns, "factoid", [], None, None
                    )
                )
    for own in found:
        chance.shuffle(own)
    return [key for turn in zip_longest(*found) for key in turn if key][:count]


def _keys(fact: Fact, sort: str) -> list[str]:
    if sort == "date":
        dates = " ".join(fact.value[start:end] for start, end in dates_in(fact.value)[:1])
        return re.findall(r"\d{3,4}", dates)[:1]
    is_wanted = len(fact.value) > 2 and (sort == "text" or fact.title) and not dates_in(fact.value)
    return [fact.value.partition(", ")[0]] if is_wanted else []
