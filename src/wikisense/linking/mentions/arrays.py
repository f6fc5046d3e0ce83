"""The mentions of a batch of texts, as columns."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, U8, Array
from wikisense.linking.mentions.candidates import CandidateArrays
from wikisense.linking.mentions.spotting import LinkCounts, Spots

# A mention was found in the text, given by the caller, or is a link with a known page.
FOUND, GIVEN, KNOWN = range(3)


class MentionArrays(NamedTuple):
    spots: Spots
    candidates: CandidateArrays
    counts: LinkCounts
    roles: U8
    places: I64  # among the spans given, or ABSENT

    def take(self, chosen: Array) -> "MentionArrays":
        counts = LinkCounts._make([column[chosen] for column in self.counts])
        spots, candidates = self.spots.take(chosen), self.candidates.take(chosen)
        return MentionArrays(spots, candidates, counts, self.roles[chosen], self.places[chosen])

    def merged(self, others: "MentionArrays") -> "MentionArrays":
        """Those of both that have a candidate, in the order of the text."""
        both = MentionArrays(
            Spots.joined([self.spots, others.spots]),
            self.candidates.followed_by(others.candidates),
            LinkCounts._make(map(np.concatenate, zip(self.counts, others.counts, strict=True))),
            np.append(self.roles, others.roles),
            np.append(self.places, others.places),
        )
        order = np.argsort(both.spots.firsts, stable=True)
        return both.take(order[both.candidates.lengths[order] > 0])

    @property
    def likeliest(self) -> I32:
        return self.candidates.pages[self.candidates.offsets[:-1]]

    @property
    def leading_priors(self) -> F32:
        return self.candidates.priors[self.candidates.offsets[:-1]]
