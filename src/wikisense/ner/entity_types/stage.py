"""Types every page: rules give examples, and classifiers learn from them."""

import dataclasses
import json
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, Array, Bools, rows_of, split_evenly
from wikisense._core.csr import Csr
from wikisense.building.workspace import Workspace
from wikisense.errors import UnsupportedError
from wikisense.ml.hashing import together
from wikisense.ner.entity_types import gazetteer, votes
from wikisense.ner.entity_types.casing import in_dictionary
from wikisense.ner.entity_types.classifiers import article_scores, best_types
from wikisense.ner.entity_types.cross_lingual import (
    Borrowed,
    borrowed_category_codes,
    borrowed_types,
)
from wikisense.ner.entity_types.features import Titles, describe_titles
from wikisense.ner.entity_types.self_training import SURE, scores_by_links
from wikisense.ner.layout import first_places, title_shards
from wikisense.ner.rules import Rules, load_rules
from wikisense.ner.words import words_of
from wikisense.store.directory import KbDirectory
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION, LIST
from wikisense.store.parts import PartWriter
from wikisense.store.types import CERTAIN, COMMON, PageTypes, is_held_out, without_held_out
from wikisense.wikitext.scanned import LinkKind

_FEWEST_EXAMPLES = 20
_COUNTERPART_VOTES, _DICTIONARY_VOTES = 12.0, 2.0
_PEOPLE_VOTES, _SPELLING_VOTES = 3.0, 3.0
_ANCESTOR_VOTE, _ABSENCE_WORTH = 0.25, 0.5
_LINKS_WORTH, _LOWER_CASE_SHARE = 0.5, 0.3
# The confidence that a named article's type needs, with and without a category of that type.
_LEAST_WITH, _LEAST_WITHOUT = 0.5 * CERTAIN, 0.7 * CERTAIN
_HELP = (
    "categories or infoboxes would help, as would rules for this wiki (--type-rules) or an English "
    "knowledge base to borrow types from (--english)"
)


class _RuleVotes(NamedTuple):
    direct: F32  # a row for each page
    from_ancestors: F32  # for each article, by the categories above its own
    lacks_category: Bools  # for each article and code: it has categories, and none with that code


def run(work: Workspace) -> None:
    store, choices = work.store, work.settings.config
    has_structure = store.categories.count or len(store.links.spans.pages)
    if not (has_structure or choices.english or choices.type_rules) or store.site.is_dictionary:
        raise UnsupportedError(f"nothing in this wiki tells what its pages are; {_HELP}")
    rules = load_rules(store.site.lang, choices.type_rules)
    borrowed = borrowed_types(store, choices.english, rules)
    described = work.map("titles", describe_titles, title_shards(store), store, rules)
    titles = Titles(*map(np.concatenate, zip(*described, strict=True)))
    titles.is_impersonal[_also_in_lower_case(store, titles)] = True
    cast = _rule_votes(work, rules, titles, borrowed)

    count = store.pages.article_count
    scores, voted = article_scores(work, rules, titles, cast.direct[:count])
    examples = int(((votes.settled(voted) > COMMON) & store.counted).sum())
    if examples < _FEWEST_EXAMPLES:
        raise UnsupportedError(
            f"the rules found the type of only {examples} articles, and {_FEWEST_EXAMPLES} are "
            f"needed; {_HELP}"
        )
    by_infoboxes = voted - cast.direct[:count]
    scores += _absence_scores(
        cast.lacks_category, titles.votes[:count] + by_infoboxes, store.counted
    )
    cast.direct[:count] = voted
    scores += cast.from_ancestors
    if store.pages.count > count:
        articles = best_types(scores)
        by_links = scores_by_links(work, rules, titles._replace(votes=cast.direct), articles)
        # An article in doubt was no example, so its links give a second opinion.
        scores += _LINKS_WORTH * by_links[:count] * (articles.confidences <= SURE)[:, None]
        scores = np.concatenate([scores, by_links[count:]])
    types = best_types(scores)
    _type_leftovers(types, titles.is_name[:count], cast.lacks_category, rules)
    ruled = _by_rules_alone(cast)
    for each in (types, ruled):
        _type_disambiguations(store, each, len(rules.labels))

    with work.part() as part:
        part.facts["labels"] = list(rules.labels)[1:]
        part.append(
            "rules", np.frombuffer(json.dumps(dataclasses.asdict(rules)).encode(), np.uint8)
        )
        part.write("pages", types)
        part.write("by_rules", ruled)
        _write_gazetteers(work, part, without_held_out(store, types), rules, borrowed)
    counts = np.bincount(types.codes, minlength=len(rules.labels)).tolist()
    work.summary.update(
        examples=examples, **dict(zip(list(rules.labels)[1:], counts[1:], strict=True))
    )


def _also_in_lower_case(store: Store, titles: Titles) -> Bools:
    """Whether many links write a title's last word in lower case, as they never do a surname."""
    keys, links = together(*titles.edge_words.T), np.diff(store.links.incoming.offsets)
    twins = first_places(keys[titles.is_phrase], keys)
    theirs = np.append(links[titles.is_phrase], 0)[twins]
    are: Bools = titles.is_name & (theirs > _LOWER_CASE_SHARE * links)
    return are


def _rule_votes(work: Workspace, rules: Rules, titles: Titles, borrowed: Borrowed) -> _RuleVotes:
    store, width = work.store, len(rules.labels)
    categories, count = store.categories, store.pages.article_count
    codes = votes.category_codes(categories.names.strings, rules, store.alphabet)
    codes = np.where(codes == ABSENT, borrowed_category_codes(store, rules), codes)
    codes[categories.hidden] = ABSENT
    inherited = votes.inherited_codes(codes, categories.parents, width)
    inherited[categories.hidden] = ABSENT

    direct = titles.votes + _COUNTERPART_VOTES * votes.as_votes(borrowed.codes, width)
    is_doubtful = titles.is_impersonal & (borrowed.by_spelling == rules.code("PER"))
    by_spelling = np.where(is_doubtful, ABSENT, borrowed.by_spelling)
    direct[count:] += _SPELLING_VOTES * votes.as_votes(by_spelling[count:], width)
    _vote_for_peoples(direct, titles, count, rules)
    by_categories = votes.tallied(categories.of_articles, codes, width)
    # However many categories say that "Guitarist" is a person, its capitalisation has a say.
    direct[:count] += by_categories / np.maximum(by_categories.sum(axis=1, keepdims=True) / 4, 1)
    direct[:count, COMMON] += _COUNTERPART_VOTES * (store.pages.articles.flags & LIST > 0)
    if path := work.settings.config.wiktionary:
        wiktionary = KbDirectory.at(path).open()
        for pages in title_shards(store):
            is_word = in_dictionary(pages, store, wiktionary)
            direct[pages.start : pages.stop, COMMON] += _DICTIONARY_VOTES * is_word
    by_ancestors = votes.settled(votes.tallied(categories.of_articles, inherited, width))
    by_ancestors[by_categories.any(axis=1)] = ABSENT
    from_ancestors = _ANCESTOR_VOTE * votes.as_votes(by_ancestors, width)
    shown = votes.tallied(categories.of_articles, -categories.hidden.astype(np.int32), 1)
    lacks_category = (shown >= 2) & (by_categories + from_ancestors == 0)
    return _RuleVotes(direct, from_ancestors, lacks_category)


def _absence_scores(lacks_category: Bools, other_votes: F32, counted: Bools) -> F32:
    """What it says against each type that an article has no category of it.

    Nearly every person has one, as do most places, but few concepts. The shares are measured on the
    articles that their titles and infoboxes settle.
    """
    has_type = votes.as_votes(votes.settled(other_votes), other_votes.shape[1])[counted]
    shares = ((has_type * lacks_category[counted]).sum(axis=0) + 1) / (has_type.sum(axis=0) + 1)
    scores: F32 = _ABSENCE_WORTH * np.log(shares) * lacks_category
    return scores


def _vote_for_peoples(direct: F32, titles: Titles, articles: int, rules: Rules) -> None:
    """Outside a slice, "Inuit" and "Inuits" are no places if there is "Inuit language"."""
    if (other := rules.code("MISC")) != ABSENT:
        peoples = titles.edge_words[titles.is_phrase & (titles.votes[:, other] > 0), 0]
        is_people = np.isin(titles.edge_words[:, 0], peoples) | np.isin(titles.singulars, peoples)
        direct[articles:, other] += _PEOPLE_VOTES * (is_people & titles.is_one_word)[articles:]


def _type_leftovers(types: PageTypes, is_name: Bools, lacks_category: Bools, rules: Rules) -> None:
    """A named article whose type stays in doubt is MISC, as most of those are."""
    if (other := rules.code("MISC")) != ABSENT:
        codes, confidences = (column[: len(is_name)] for column in types)
        least = np.where(lacks_category[np.arange(len(codes)), codes], _LEAST_WITHOUT, _LEAST_WITH)
        codes[is_name & (confidences < least)] = other


def _by_rules_alone(cast: _RuleVotes) -> PageTypes:
    voted = cast.direct.copy()
    voted[: len(cast.from_ancestors)] += cast.from_ancestors
    shares = voted.max(axis=1) / np.maximum(voted.sum(axis=1), 1e-6)
    return PageTypes(voted.argmax(axis=1).astype(np.uint8), (shares * CERTAIN).astype(np.uint8))


def _type_disambiguations(store: Store, types: PageTypes, width: int) -> None:
    """Such a page has the type of most of its entries, if one has a majority."""
    pages = np.flatnonzero(store.pages.articles.flags & DISAMBIGUATION)
    entries = store.links.outgoing.take(pages)
    is_entry = (entries.values & (1 << LinkKind.CONTENT) > 0) * _share_a_word(store, pages, entries)
    is_entry *= ~is_held_out(store, entries.ids)
    tally = votes.tallied(entries, types.codes.astype(np.int32), width, is_entry)
    shares = tally.max(axis=1) / np.maximum(tally.sum(axis=1), 1e-6)
    types.codes[pages] = np.where(shares > 0.5, tally.argmax(axis=1), COMMON)
    types.confidences[pages] = CERTAIN * shares * (shares > 0.5)


def _share_a_word(store: Store, pages: Array, entries: Csr) -> Array:
    """An entry counts in full if its title has the page's first word, and else hardly."""
    titles = store.pages.titles.strings
    own, listed = (words_of(titles.take(p), store.alphabet) for p in (pages, entries.ids))
    owners = rows_of(listed.bounds)
    is_same = listed.hashes == own.nth(own.hashes, 0)[entries.entry_rows()[owners]]
    return np.where(np.bincount(owners, is_same, len(entries.ids)) > 0, 1, 0.2)


def _write_gazetteers(
    work: Workspace, part: PartWriter, types: PageTypes, rules: Rules, borrowed: Borrowed
) -> None:
    store, width = work.store, len(rules.labels)
    phrases = split_evenly(store.phrases.names.offsets, 1 << 18) or [range(0)]
    for names in work.map("names", gazetteer.typed_names, phrases, store, types, rules):
        part.write("names", names)
    part.facts["foreign_titles"] = borrowed.titles.size
    if borrowed.titles.size:
        slots, foreign = gazetteer.foreign_gazetteer(
            borrowed.titles, borrowed.title_codes, width, store.alphabet
        )
        part.append("foreign_slots", slots)
        part.write("foreign", foreign)
