"""Types that come from English through language links."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, U8
from wikisense._core.strings import Strings
from wikisense.ner.entity_types.votes import category_codes
from wikisense.ner.rules import NO_LABEL, Rules, load_rules
from wikisense.store.directory import KbDirectory
from wikisense.store.generation import Store
from wikisense.store.types import CERTAIN, COMMON, labels_of, page_types


class Borrowed(NamedTuple):
    codes: I32  # for each page, or ABSENT
    titles: Strings  # that English articles link to, and this wiki lacks
    title_codes: U8
    by_spelling: I32  # for each page, the code of the English name that is spelt alike, or ABSENT


def borrowed_types(store: Store, path: str | None, rules: Rules) -> Borrowed:
    """Follows the links of both wikis, since either may lack them."""
    codes = np.full(store.pages.count, ABSENT, np.int32)
    by_spelling = codes.copy()
    titles, title_codes = [], [np.empty(0, np.uint8)]
    if path:
        english = KbDirectory.at(path).open()
        types = page_types(english)
        ours = np.array([rules.code(label) for label in (NO_LABEL, *labels_of(english))])
        theirs = np.where(types.confidences > 127, ours[types.codes], ABSENT)
        for pages, named in english.languages.of_articles.to(store.site.link_codes):
            found, is_typed = store.pages.find_all(named), theirs[pages] != ABSENT
            codes[found[is_typed & (found != ABSENT)]] = theirs[pages][is_typed & (found != ABSENT)]
            titles.append(named.take(is_typed & (found == ABSENT)))
            title_codes.append(theirs[pages][is_typed & (found == ABSENT)].astype(np.uint8))
        for pages, named in store.languages.of_articles.to(english.site.link_codes):
            lent = np.append(theirs, ABSENT)[english.pages.find_all(named)]
            codes[pages[lent != ABSENT]] = lent[lent != ABSENT]
        is_sure = (theirs > COMMON) & (types.confidences > 0.8 * CERTAIN)
        names = np.append(np.where(is_sure, theirs, ABSENT), ABSENT)
        by_spelling[:] = names[english.pages.find_all(store.pages.titles.strings)]
    return Borrowed(codes, Strings.joined(titles), np.concatenate(title_codes), by_spelling)


def borrowed_category_codes(store: Store, rules: Rules) -> I32:
    """What the English rules say of each category's English name. Needs no English build."""
    codes, english = np.full(store.categories.count, ABSENT, np.int32), load_rules("en")
    ours = np.array([*map(rules.code, english.labels), ABSENT])
    for categories, titles in store.languages.of_categories.to(["en"]):
        names = Strings.from_texts(title.partition(":")[2] for title in titles.texts())
        codes[categories] = ours[category_codes(names, english, store.alphabet)]
    return codes
