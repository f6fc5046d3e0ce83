"""A small wiki of made-up people, towns and firms, whose types are known."""

import itertools

_STEMS = [
    "".join(parts)
    for parts in itertools.product(["Bar", "Kel", "Mor", "Tul", "Vis", "Dor"], "aeiou")
]
PEOPLE = [
    f"{given} {stem}nov" for given, stem in zip(itertools.cycle(["Ana", "Ivo", "Lea"]), _STEMS)
]
TOWNS = [f"{stem}ville" for stem in _STEMS]
FIRMS = [f"{stem}x Tools" for stem in _STEMS]
THINGS = [f"{stem}ment" for stem in _STEMS]


def pages():
    made = []
    for n, (person, town, firm, thing) in enumerate(zip(PEOPLE, TOWNS, FIRMS, THINGS, strict=True)):
        friend, near = PEOPLE[n - 1], TOWNS[n - 1]
        made += [
            (
                person,
                f"{person} is a painter who was born in [[{town}]]. She worked for [[{firm}]] and "
                f"met [[{friend}]] there. In 1990 {person.split()[1]} made a [[{thing.lower()}]]. "
                "[[Category:1950 births]]",
            ),
            (
                town,
                f"{town} is a town near [[{near}]]. It is where [[{person}]] was born, and she "
                "lives in the town. [[Category:Towns in Peru]]",
            ),
            (
                firm,
                f"{firm} is a firm based in [[{near}]]. It was founded by [[{friend}]] in the "
                f"town.\n* [[{friend}]], [[{near}]]\n* [[{person}]], [[{town}]]\n"
                "[[Category:Companies of Peru]]",
            ),
            (thing, f"A {thing.lower()} is a tool, and it is made of wood. [[Category:Wood]]"),
        ]
    return made
