"""Precision, recall and F1, for every feature's evaluation."""


def f1(precision: float, recall: float) -> float:
    """The harmonic mean of the two; 0 if both are 0."""
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def precision_recall_f1(wanted: int, found: int, right: int) -> tuple[float, float, float]:
    """From the numbers of labelled items, of predicted items, and of those in both."""
    precision, recall = right / max(found, 1), right / max(wanted, 1)
    return precision, recall, f1(precision, recall)
