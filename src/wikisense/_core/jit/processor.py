"""The processor that kernels are compiled for: this one, or its family if the cache says so."""

import os
import sys

from llvmlite import binding

from wikisense._core.caches import portability_mark

# What Intel's and AMD's processors have had since 2015. Newer instructions gain our kernels little.
_X86_FAMILY, _X86_FEATURES = "x86-64-v3", ("avx2", "bmi2", "f16c", "fma", "lzcnt", "movbe")
_NAME, _FEATURES = "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"


def _chosen_processor() -> str:
    """Its name. Numba reads the choice from the environment, as it is imported."""
    if _NAME not in os.environ and "numba" not in sys.modules and portability_mark().exists():
        features = binding.get_host_cpu_features()
        os.environ[_NAME] = _X86_FAMILY if all(map(features.get, _X86_FEATURES)) else "generic"
        os.environ[_FEATURES] = ""
    return os.environ.get(_NAME) or str(binding.get_host_cpu_name())


PROCESSOR = _chosen_processor()
