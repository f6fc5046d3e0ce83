"""Compiles hot loops with Numba on first use, and caches them for later processes.

`@kernel` marks a function that Python calls. `@inner` marks one that kernels call; called from
Python it runs as it is, which lets one look-up skip the cost of importing Numba.
"""

import contextlib
import functools
import hashlib
import threading
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

if TYPE_CHECKING:
    from wikisense._core.jit.compiling import CachedKernel

_Function = TypeVar("_Function", bound=Callable[..., Any])

# NumPy's functions and methods that make an array.
_ALLOCATING = {"arange", "argsort", "astype", "copy", "empty", "full", "ones", "sort", "zeros"}

_lock = threading.RLock()
_options: dict[Callable[..., Any], dict[str, bool]] = {}
_spared: set[Callable[..., Any]] = set()
# Those of the modules imported so far.
KERNELS: list[Callable[..., Any]] = []


def inner(function: _Function) -> _Function:
    """Let kernels call `function`. It may slice arrays, but neither allocate nor return one."""
    # Without the runtime, passing an array costs no atomic reference counting.
    _options.setdefault(function, {})["_nrt"] = False
    return function


def checked(function: _Function) -> _Function:
    """Raise IndexError on an index out of range: for code that indexes by stored values.

    Goes below `@kernel` or `@inner`, and does not extend to the functions that it calls.
    """
    _options.setdefault(function, {})["boundscheck"] = True
    return function


def kernel(function: _Function) -> _Function:
    """Compile `function` at its first call. It takes positional arguments and releases the GIL.

    Arrays, also those in named tuples, arrive read-only unless annotated `Out[...]`. One that
    allocates nothing compiles sooner, and is quicker to call.
    """
    compiled: Callable[..., Any] | None = None

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is not None:
            try:
                return compiled(*arguments)
            except TypeError:  # It has no signature for these arguments yet.
                pass
        result, compiled = _first_call(function, arguments)
        return result

    KERNELS.append(function)
    return cast(_Function, call)


@contextlib.contextmanager
def sparing(compiled: Any) -> Iterator[None]:
    """In this block, run a kernel as plain Python rather than compile it, if it is not cached.

    That is a thousand times slower, and Python's integers do not wrap around. So it is only for a
    small input on which a test shows the result to be the same.
    """
    _spared.add(compiled.__wrapped__)
    try:
        yield
    finally:
        _spared.discard(compiled.__wrapped__)


def _as_python(value: Any) -> Any:
    """An argument whose items are Python's integers, since NumPy's narrow ones would overflow."""
    if isinstance(value, np.ndarray) and value.ndim == 1 and not value.dtype.names:
        return value.data
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_as_python, value))
    return value


def prefetch(array: np.ndarray, index: int) -> None:
    """In a kernel, start to fetch `array[index]` into cache. Any index is harmless."""


def _first_call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Any]:
    """The result, and the compiled function. `_core.forks` knows this function by its name."""
    with _lock:
        cached = cached_kernel(function)
    if function in _spared and not cached.cached_signatures():
        return function(*map(_as_python, arguments)), None
    return cached.call(arguments), cached.dispatcher


@functools.cache
def cached_kernel(function: Callable[..., Any]) -> "CachedKernel":
    from wikisense._core.jit import compiling

    compiling.register_prefetch(prefetch)
    reached: list[Callable[..., Any]] = []
    key = hashlib.sha256(b"".join(_facts(function, reached))).hexdigest()[:20]
    callees = {callee: _options[callee] for callee in reached[1:]}
    options = {"_nrt": not _ALLOCATING.isdisjoint(function.__code__.co_names)}
    return compiling.CachedKernel(function, options | _options.get(function, {}), callees, key)


def _facts(function: Callable[..., Any], reached: list[Callable[..., Any]]) -> Iterator[bytes]:
    """All that shapes a kernel's machine code. Numba's own key misses callees and constants."""
    reached.append(function)
    code = function.__code__
    yield repr((function.__module__, function.__qualname__)).encode()
    yield repr((function.__defaults__, _options.get(function))).encode()
    yield repr(list(map(_layout, function.__annotations__.values()))).encode()
    names = list(_names_and_code(code))
    yield repr(names).encode()
    scope = function.__globals__
    used = [scope[name] for name in names if isinstance(name, str) and name in scope]
    for module in [value for value in used if isinstance(value, ModuleType)]:
        if module.__name__.startswith("wikisense."):
            used += [vars(module)[name] for name in names if name in vars(module)]
    for value in used:
        if isinstance(value, FunctionType):
            if value in _options and value not in reached:
                yield from _facts(value, reached)
        elif isinstance(value, np.ndarray):
            yield value.tobytes()
        elif isinstance(value, type):
            members = getattr(value, "_fields", getattr(value, "__members__", ""))
            yield repr((value, members)).encode()
        elif not isinstance(value, ModuleType):
            yield repr(value).encode()


def _layout(annotation: Any) -> Any:
    """A named tuple's name and fields, which machine code reads by their places; else nothing."""
    kind = annotation.__origin__ if hasattr(annotation, "__metadata__") else annotation
    if not (isinstance(kind, type) and hasattr(kind, "_fields")):
        return None
    return kind, [(name, _layout(field)) for name, field in kind.__annotations__.items()]


def _names_and_code(code: CodeType) -> Iterator[str | bytes]:
    yield code.co_code
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_and_code(constant)
        else:
            yield repr(constant).encode()
