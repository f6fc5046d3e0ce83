"""The `linker` part of format 1, whose models do not name their features.

A `--linking-only` build has no text to retrain from, so that part is converted. The features that
are named here must keep their meaning; one that is no longer computed counts as 0.
"""

import numpy as np

from wikisense._core.csr import Csr
from wikisense.linking import stored
from wikisense.linking.baselines.taxonomy_svm import PAIR_STEP, SvmWeights
from wikisense.linking.features.collocations import packed, short_hash
from wikisense.linking.features.table import BEST_CANDIDATE_FEATURES
from wikisense.linking.models import LinearModels
from wikisense.linking.stored import narrowed
from wikisense.linking.training.keys import key_entries
from wikisense.ml.gbdt import Trees
from wikisense.store.parts import Part, PartWriter

_ROWS_AT_ONCE = 1 << 16

_IN_CONTEXT = """
window_cosine passage_cosine inlink_overlap_mean inlink_overlap_max article_overlap
relatedness_mean relatedness_max inlink_cosine share_of_entity_inlinks share_of_own_inlinks
links_from_entities links_to_entities entity_weight
sampled_links sampled_phrase_links word_before word_after phrase_word_before phrase_word_after
phrase_second_before phrase_second_after nearby_ratio nearby_hits nearby_gain_sum nearby_gain_max
agreement category_votes tie_votes support
"""
_CANDIDATE = f"""
log_prior svm_score svm_score_gap support title_in_case window_cosine relatedness_mean
relatedness_max nearby_ratio phrase_word_before phrase_word_after passage_cosine is_plain_sense
title_terms_shared title_terms_other title_nearness title_rarest_nearby title_last_frequency
title_nearness_gap
marks_before marks_after frequency_before frequency_after case_before case_after
inlink_overlap_mean inlink_overlap_max article_overlap
inlink_cosine share_of_entity_inlinks share_of_own_inlinks links_from_entities links_to_entities
entity_weight sampled_links sampled_phrase_links word_before word_after phrase_second_before
phrase_second_after nearby_hits nearby_gain_sum nearby_gain_max agreement category_votes tie_votes
{" ".join(f"{name}_gap" for name in _IN_CONTEXT.split())}
links_as_spelt links_same_case links_other_case links_of_variants
links_as_spelt_share links_same_case_share links_other_case_share links_of_variants_share
title_part inlinks inlinks_share name_share_of_inlinks relative_prior title_in_any_case
short_title_or_listed title_of_variant article_length has_qualifier name_weight case passage_words
"""
_MENTION = """
link_probability name_weight is_name articles_using articles_linking capital_share candidate_count
prior_kept words bytes name_source is_phrase marks_before marks_after capital_before capital_after
last_case first_idf last_idf idf_before idf_after starts_with_digit
capital_1_before capital_2_before capital_3_before capital_1_after capital_2_after capital_3_after
sentence_opens_nearby
"""
_BEST = ["best_share", "second_share", "best_score", *_MENTION.split(), *_CANDIDATE.split()]

# For each model: its name in format 1, and the feature of each column.
_MODELS = {
    "ranker": ("ranker", _CANDIDATE.split()),
    "confidence": ("confidence", _BEST),
    "detector": ("detector", _BEST),
    "boundary": ("wholeness", _BEST),
}


def convert_linker(old: Part, new: PartWriter) -> None:
    _convert_tables(old, new)
    new.facts["features"] = {}
    for model, (old_name, names) in _MODELS.items():
        trees, new.facts["features"][model] = _without_gone(old.columns(old_name, Trees), names)
        new.write(model, trees)
    new.write("weights", old.columns("weights", LinearModels))
    svm = old.array("weights.topic_words")
    new.write("svm", SvmWeights(svm[:2], narrowed(svm[2:] / PAIR_STEP, np.int8)))
    for name in ("precisions_full", "precisions_3w"):
        new.append(name, old.array(name))


def _rows(old: Part, name: str) -> Csr:
    return Csr._make(old.array(f"{name}.{field}") for field in Csr._fields)


def _convert_tables(old: Part, new: PartWriter) -> None:
    variants, vectors = _rows(old, "variants"), _rows(old, "vectors")
    part_uses = narrowed(old.array("keys.used_in").sum(1) * (variants.lengths == 0), np.uint8)
    new.write("keys", stored.Keys(old.array("keys.slots"), old.array("keys.of_phrases"), part_uses))
    new.write("key_entries", key_entries(variants, _rows(old, "name_parts")))
    new.write("terms", terms := old.columns("terms", stored.LinkerTerms))
    new.write("title_terms", stored.IdLists(*_rows(old, "title_terms")[:2]))
    for name in ("ties", "topics"):
        new.write(name, _rows(old, name))
    for some in _in_pieces(vectors):
        weights = narrowed(stored.VECTOR_SCALE * some.values, np.uint8)
        new.append_runs("vectors", some._replace(values=weights))
    for some in _in_pieces(_rows(old, "cues")):
        hashes = np.asarray(short_hash(some.ids.astype(np.int64)))  # type: ignore[arg-type]
        counts = Csr.summed(some.entry_rows(), hashes, some.values, some.size)
        new.append_runs("collocations", packed(counts, prune=False))
    new.facts["collocation_sampling"] = old.facts["cue_sampling"]
    none, cells = np.zeros(0, np.int32), stored.WORD_CELLS
    names = np.zeros(len(terms.idfs), np.uint16), np.zeros(1, np.int32)
    nouns = np.zeros((3, cells), np.int8), np.zeros(cells, np.uint8)
    new.write("usage", stored.UsageTables(none.reshape(0, 2), none, *names, *nouns))


def _in_pieces(rows: Csr) -> list[Csr]:
    starts = range(0, max(rows.size, 1), _ROWS_AT_ONCE)
    return [rows.between(start, min(start + _ROWS_AT_ONCE, rows.size)) for start in starts]


def _without_gone(trees: Trees, names: list[str]) -> tuple[Trees, list[str]]:
    """A node that asks about a feature that is gone always answers as it would for 0."""
    is_gone = np.array([name not in BEST_CANDIDATE_FEATURES for name in names])[trees.features]
    settled = np.where(trees.thresholds < 0, -np.inf, np.inf)
    thresholds = np.where(is_gone, settled, trees.thresholds).astype(np.float32)
    kept = [name if name in BEST_CANDIDATE_FEATURES else names[0] for name in names]
    return trees._replace(thresholds=thresholds), kept
