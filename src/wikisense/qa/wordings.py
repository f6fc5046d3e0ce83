"""How a wiki words each relation, as `training/wordings.py` learned it from infobox facts.

A founder's name follows "by", stands near "established", and is that of a "businessman".
"""

from collections.abc import Mapping

from wikisense.qa.english import english
from wikisense.qa.question import Question

# How many words before a value, and after it, count as near.
WORDS_BEFORE, WORDS_AFTER = 8, 3
# A cue is the stem of a nearby word. After one of these marks, it is that of the word just before
# the value, of a word of the value itself; or it is the fine type of the value's page.
JUST_BEFORE, IN_VALUE, VALUE_TYPE = "<", "=", ":"
# A nearby word with these log odds all but names the relation, as "married" does a spouse.
STRONG_CUE = 3.0


class Wordings:
    """The cues of every relation.

    Args:
        cues: For the stem of a word of a field's name, the log odds that each cue gives.
    """

    def __init__(self, cues: Mapping[str, Mapping[str, float]]) -> None:
        self._cues = cues
        strong = [
            (odds, cue, field)
            for field, own in cues.items()
            for cue, odds in own.items()
            if odds >= STRONG_CUE
        ]
        self._field_of = {cue: field for _, cue, field in sorted(strong)}

    def cues_for(self, question: Question) -> dict[str, float]:
        """The cues of the fields that a question's words name, or else strongly suggest."""
        stems = [keyword.stem for keyword in question.keywords if not keyword.is_name]
        fields = {field for stem in stems for field in english().akin(stem) if field in self._cues}
        fields = fields or {self._field_of[stem] for stem in stems if stem in self._field_of}
        found: dict[str, float] = {}
        for field in fields:
            for cue, odds in self._cues[field].items():
                found[cue] = max(found.get(cue, 0.0), odds)
        return found
