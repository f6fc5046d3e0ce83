"""Dense vectors."""

import numpy as np

from wikisense._core.arrays import F32


def unit_rows(rows: F32) -> F32:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    scaled: F32 = np.divide(rows, np.where(lengths > 0, lengths, np.float32(1)))
    return scaled
