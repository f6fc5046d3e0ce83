"""Compiles hot loops with Numba on first use, and caches them for later processes.

`@kernel` marks a function that Python calls. `@inner` marks one that kernels call; called from
Python it runs as it is, which lets one look-up skip the cost of importing Numba.
"""

import functools
import hashlib
import inspect
import logging
import os
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., Any])

_log = logging.getLogger(__name__)
_lock = threading.RLock()
_inner_options: dict[Callable[..., Any], dict[str, bool]] = {}
_registered: set[Callable[..., Any]] = set()


def inner(function: _Function) -> _Function:
    """Let kernels call `function`. It may slice arrays, but neither allocate nor return one."""
    # Without the runtime, passing an array costs no atomic reference counting.
    _inner_options.setdefault(function, {})["_nrt"] = False
    return function


def checked(function: _Function) -> _Function:
    """Raise IndexError on an index out of range: for code that indexes by stored values.

    Goes below `@kernel` or `@inner`, and does not extend to the functions that it calls.
    """
    _inner_options.setdefault(function, {})["boundscheck"] = True
    return function


def kernel(function: _Function) -> _Function:
    """Compile `function` at its first call. It takes positional arguments and releases the GIL.

    Arrays, also those in named tuples, arrive read-only unless annotated `Out[...]`. Numba
    compiles the two kinds separately, so this keeps each kernel to one compilation.
    """
    parameters = inspect.signature(function).parameters.values()
    written = [hasattr(parameter.annotation, "__metadata__") for parameter in parameters]
    dispatcher: Any = None

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal dispatcher
        passed = [a if out else read_only(a) for a, out in zip(arguments, written, strict=True)]
        if dispatcher is None:
            with _lock:
                dispatcher = dispatcher or _dispatcher(function)
        return dispatcher(*passed)

    return cast(_Function, call)


def prefetch(array: np.ndarray, index: int) -> None:
    """In a kernel, start to fetch `array[index]` into cache. Any index is harmless."""


def read_only(value: Any) -> Any:
    """An array, or a named tuple of arrays, as views that cannot be written."""
    if isinstance(value, np.ndarray):
        if value.flags.writeable:
            value = value.view()
            value.setflags(write=False)
    elif isinstance(value, tuple):
        return tuple.__new__(type(value), map(read_only, tuple.__iter__(value)))
    return value


def cache_folder() -> Path:
    """Where compiled kernels are kept: `WIKISENSE_CACHE`, else the user's cache folder."""
    import platformdirs

    return Path(os.environ.get("WIKISENSE_CACHE") or platformdirs.user_cache_dir("wikisense"))


def _dispatcher(function: Callable[..., Any]) -> Any:
    import numba
    from numba.extending import register_jitable

    _register_prefetch()
    reached: list[Callable[..., Any]] = []
    key = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for fact in _facts(function, reached):
        key.update(fact)
    for callee in set(reached[1:]) - _registered:
        options = _inner_options[callee]
        register_jitable(error_model="numpy", no_cfunc_wrapper=True, **options)(callee)
        _registered.add(callee)

    folder = cache_folder() / "kernels" / f"{function.__name__}-{key.hexdigest()[:16]}"
    if not any(folder.glob("*/*.nbc")):
        _log.info("Compiling %s for this machine; later runs reuse it", function.__name__)
    options = _inner_options.get(function, {})
    # Numba reads this setting while it makes the dispatcher; the user's own code keeps theirs.
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(nogil=True, error_model="numpy", cache=_writable(folder), **options)(
            function
        )
    finally:
        numba.config.CACHE_DIR = users_folder


@functools.cache
def _register_prefetch() -> None:
    from llvmlite import ir
    from numba import types
    from numba.extending import lower_builtin, type_callable

    type_callable(prefetch)(lambda context: lambda array, index: types.none)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        byte_pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.bitcast(builder.gep(array.data, [arguments[1]]), byte_pointer)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, int32, int32, int32])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
        builder.call(hint, [address, int32(0), int32(3), int32(1)])  # read, keep, data
        return context.get_dummy_value()

    lower_builtin(prefetch, types.Array, types.int64)(lower)


def _writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _facts(function: Callable[..., Any], reached: list[Callable[..., Any]]) -> Iterator[bytes]:
    """All that shapes a kernel's machine code. Numba's own key misses callees and constants."""
    reached.append(function)
    code = function.__code__
    yield repr(_inner_options.get(function)).encode()
    names = list(_names_and_code(code))
    yield repr(names).encode()
    scope = function.__globals__
    used = [scope[name] for name in names if isinstance(name, str) and name in scope]
    for module in [value for value in used if isinstance(value, ModuleType)]:
        if module.__name__.startswith(f"{__package__}."):
            used += [vars(module)[name] for name in names if name in vars(module)]
    for value in used:
        if isinstance(value, FunctionType):
            if value in _inner_options and value not in reached:
                yield from _facts(value, reached)
        elif isinstance(value, np.ndarray):
            yield value.tobytes()
        elif isinstance(value, type):
            yield repr(getattr(value, "_fields", getattr(value, "__members__", ""))).encode()
        elif not isinstance(value, ModuleType):
            yield repr(value).encode()


def _names_and_code(code: CodeType) -> Iterator[str | bytes]:
    yield code.co_code
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_and_code(constant)
        else:
            yield repr(constant).encode()
