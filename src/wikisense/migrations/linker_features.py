"""The `linker` part of format 1, whose models do not name their features.

A `--linking-only` build has no text to retrain from, so it keeps that part as it is. Every feature
that is named here must therefore stay computable, with the same meaning.
"""

# The name in format 1 of an array, a group of arrays or a fact, and its name today.
NEW_NAMES = {
    "cues": "collocations",
    "cue_sampling": "collocation_sampling",
    "wholeness": "boundary",
}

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

# For each model, the feature of each column.
FEATURES = {"ranker": _CANDIDATE.split(), "confidence": _BEST, "detector": _BEST, "boundary": _BEST}
