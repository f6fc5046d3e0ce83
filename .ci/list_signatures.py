"""Rewrites the list of signatures that `wikisense warm` compiles: python .ci/list_signatures.py

Run it when a kernel is added or its parameters change, after the tests that call that kernel. It
lists what the demo calls, and what else the cache has for today's kernels.
"""

import contextlib
import importlib
import inspect
import io
import json
import pkgutil

import wikisense
from wikisense._core.jit import ahead
from wikisense._core.jit.kernel import KERNELS, cached_kernel
from wikisense._core.jit.names import name_of
from wikisense.cli.main import main

HEADER = "# Written by .ci/list_signatures.py. Each line is a kernel and one of its signatures.\n"

for module in pkgutil.walk_packages(wikisense.__path__, "wikisense."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
with contextlib.redirect_stdout(io.StringIO()):
    main(["demo"])

called, others = {}, []
for function in sorted(KERNELS, key=name_of):
    name, cached = name_of(function), cached_kernel(function)
    called |= {(name, signature): when for signature, when in cached.signatures.items()}
    # A kernel that has changed and has not run since keeps its lines, if they can still be right.
    count = len(inspect.signature(function).parameters)
    kept = [s for own, s in ahead.listed() if own == name and len(json.loads(s)) == count]
    others += [(name, signature) for signature in cached.cached_signatures() or kept]
slowest = [line for line in others if line[0].startswith(ahead.SLOWEST)]
lines = dict.fromkeys([*slowest, *sorted(called, key=called.get), *others])
ahead.LIST.write_text(HEADER + "".join(f"{name} {signature}\n" for name, signature in lines))
