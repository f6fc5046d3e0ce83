"""The wikitext of a generated dump, as a grammar.

`$rule` is one of that rule's alternatives, each as likely as it is often listed. `$FIELD` is filled
in by generated_text.py.
"""

# A page's kind, with its share of twenty pages.
KINDS = {"person": 6, "place": 5, "group": 2, "work": 4, "concept": 3}

COMMON_WORDS = """the of and in to a was is for as on by with that he at from his it an were are
which this also be has or had first one their its new after but who not they have her she two been
other when there all during into school time may years more most only over city some world would
where later up such used many can state about national out known university united then made"""


def _page(title: str, text: str, namespace: int = 0, redirect: str = "") -> list[str]:
    return [
        f"  <page>\n    <title>{title}</title>\n    <ns>{namespace}</ns>\n    <id>$ID</id>\n"
        f"{redirect}    <revision>\n      <id>$ID</id>\n"
        "      <timestamp>2026-01-01T00:00:00Z</timestamp>\n      <model>wikitext</model>\n"
        f'      <format>text/x-wiki</format>\n      <text xml:space="preserve">{text}</text>\n'
        "    </revision>\n  </page>\n"
    ]


def _article(infobox: str, definition: str, categories: str = "") -> list[str]:
    opening = f"$SELF'''$NAME''' {definition} $sentences"
    closing = f"\n\n== References ==\n{{{{Reflist}}}}\n\n$categories{categories}$upkeep$language"
    box = f"{{{{Infobox {infobox}\n| $WORD = $words\n| image = $Word $NUMBER.jpg\n}}}}\n"
    boxed, bare = (_page("$TITLE", f"{top}{opening}$sections{closing}") for top in (box, ""))
    return boxed * 2 + bare


def _one_of(phrases: str) -> list[str]:
    return phrases.split(", ")


RULES = {
    # Names, before those that repeat are told apart.
    "person_name": ["$FORENAME $PROPER"] * 7 + ["$FORENAME $FORENAME $PROPER"],
    "place_name": _one_of("$PROPER, $PROPER, $PROPER $PROPER, $PROPER $Word $place_ending"),
    "group_name": _one_of("$PROPER $Word $group_ending, $Word $PROPER $group_ending"),
    "work_name": _one_of("The $Word $Word, $Word $Word, $Word of the $Word, $YEAR $PROPER Cup"),
    "concept_name": _one_of("$Word, $Word $TERM, $Word $TERM, $PROPER $TERM, $Word $TERM $TERM"),
    "place_ending": _one_of("River, County, Island, District, Park, Airport, station"),
    "group_ending": _one_of("Company, University, School, Party, Records, F.C., Society"),
    "qualifier": [" ($INDEX $kind)"],
    "other_name": _one_of("$NAME $TERM, $Word $SURNAME, $PROPER $SURNAME, $NAME ($YEAR)"),
    "category_name": ["$CAPITAL$INDEX $kinds", "$CAPITAL$kinds in $CAPITAL$INDEX"],
    # $kind and $kinds stand for the rule of the page's own kind.
    "person_kind": _one_of("politician, footballer, singer, writer, painter, scientist"),
    "place_kind": _one_of("village, town, river, district, mountain, island"),
    "group_kind": _one_of("company, band, school, club, party"),
    "work_kind": _one_of("album, film, song, novel, game"),
    "concept_kind": _one_of("genus, plant, disease, mathematics, food"),
    "person_kinds": _one_of("people, politicians, footballers, singers, writers, $TERM"),
    "place_kinds": _one_of("villages, towns, rivers, buildings, mountains, $TERM"),
    "group_kinds": _one_of("companies, schools, clubs, organizations, $TERM"),
    "work_kinds": _one_of("albums, films, songs, novels, video games, $TERM"),
    "concept_kinds": _one_of("species, plants, diseases, concepts, $TERM"),
    "person": _article(
        "person\n| birth_date = {{birth date|$YEAR|3|14}}\n| birth_place = $place_link",
        "(born 14 March $YEAR) is a $TERM $kind from $place_link.",
        "[[Category:Living people]]\n[[Category:$YEAR births]]\n",
    ),
    "place": _article(
        "settlement\n| subdivision_name = $place_link\n| population_total = $NUMBER",
        "is a $kind in $place_link, {{convert|$NUMBER|km|mi}} from $place_link.",
    ),
    "group": _article(
        "organization\n| headquarters = $place_link\n| key_people = $person_link",
        "is a $TERM $kind based in $place_link, founded by $person_link.",
    ),
    "work": _article(
        "$kind\n| released = $YEAR\n| starring = $person_link",
        "is a $YEAR $kind by $person_link.",
    ),
    "concept": _article("$kind\n| phylum = $link", "is a $TERM $kind of $link."),
    "list": _page("List of $INDEX $kinds", "This is a list of $words.\n\n$long_list\n$categories"),
    "disambiguation": _page(
        "$NAME (disambiguation)", "'''$NAME''' may refer to:\n$entries\n{{disambiguation}}"
    ),
    "entries": ["* [[$TITLE]], a $TERM $words\n$NAMESAKE$entries"],
    "redirect": _page(
        "$REDIRECT", "#REDIRECT [[$TITLE]]", redirect='    <redirect title="$TITLE" />\n'
    ),
    "category": _page("Category:$OWN_CATEGORY", "[[Category:$PARENT]]\n$more_parents", 14),
    "more_parents": ["", "[[Category:$OTHER_PARENT]]\n", "[[Category:$OTHER_PARENT]]\n" * 2],
    "upkeep_category": _page("Category:Articles with $INDEX issues", "__HIDDENCAT__", 14),
    "categories": ["[[Category:$CATEGORY]]\n" * count for count in (1, 2, 3, 4, 5, 9)],
    "upkeep": ["", "[[Category:Articles with $UPKEEP issues]]\n"],
    "language": ["", "", "$SELF[[de:$TITLE]]\n[[fr:$TITLE]]\n"],
    # $ROOM ends its alternative once the page is long enough.
    "sections": ["$ROOM\n\n== $Word ==\n$block$sections", "$ROOM\n\n$block$sections"],
    "block": ["$sentences"] * 18 + ["$items", "$table"],
    "sentences": ["$sentence $ROOM$sentences"] * 4 + ["$sentence"],
    "sentence": ["$clauses."] * 4 + ["$clauses.$reference"],
    "clauses": [
        "The $phrase $phrase",
        "The $phrase $phrase, $phrase",
        "In $YEAR, $phrase $phrase $phrase",
        "$SELF$SURNAME $phrase $phrase",
        "$CAPITAL$WORD $phrase $phrase $phrase $phrase",
    ],
    "phrase": ["$words"] * 9 + ["$words $link"] * 6 + ["$words $mention"] * 3 + ["$NUMBER $words"],
    "words": [" ".join(["$WORD"] * count) for count in range(3, 10)],
    "Word": ["$CAPITAL$TERM"],
    "mention": ["$PICK$NAME", "$PICK$SURNAME", "$PROPER"],
    "link": ["$PICK$linked"] * 19 + ["[[$PROPER $PROPER]]"],
    "place_link": ["$PICK_PLACE$linked"],
    "person_link": ["$PICK_PERSON$linked"],
    "linked": ["$LINK"] * 14
    + ["[[$ALIAS]]"] * 2
    + ["[[$TITLE|$SURNAME]]"] * 2
    + ["[[$TITLE|$NICKNAME]]", "[[$TITLE|$NICKNAME $SURNAME]]"],
    "items": ["* $link, $words\n$items"] * 5 + ["* $link"],
    "long_list": ["* $link ($YEAR)\n$ROOM$long_list"],
    "table": ['{| class="wikitable"\n! Year !! $Word !! $Word\n$rows|}'],
    "rows": ["|-\n| $YEAR || $link || $NUMBER\n$rows"] * 5 + [""],
    "reference": [
        "&lt;ref&gt;{{cite web |url=https://example.org/$TERM/$NUMBER |title=$Word $words "
        "|publisher=$PROPER |access-date=1 May $YEAR}}&lt;/ref&gt;",
        "&lt;ref name=$TERM&gt;{{cite book |last=$PROPER |first=$FORENAME |title=$Word $words "
        "|year=$YEAR |page=$NUMBER}}&lt;/ref&gt;",
    ],
}
