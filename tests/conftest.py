import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Seeded, and without a deadline: the first example may compile a kernel.
settings.register_profile(
    "wikisense",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("wikisense")


@pytest.fixture(scope="session")
def data():
    """The folder of real dumps (`wiki/`) and evaluation sets (`eval/`)."""
    folder = os.environ.get("WIKISENSE_DATA")
    if not folder:
        pytest.skip("WIKISENSE_DATA is not set")
    return Path(folder)
