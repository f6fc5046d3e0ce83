"""The part of `kernel` that needs Numba, and the only module that reaches into it."""

import functools
import logging
import math
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import caching
from numba.core.runtime import rtsys
from numba.extending import lower_builtin, register_jitable, type_callable

from wikisense.caches import cache_folder
from wikisense.kernel import prefetch

_SECONDS_BETWEEN_NOTES = 8

Options = Mapping[str, bool]

_log = logging.getLogger(__name__)
_registered: set[Callable[..., Any]] = set()


def dispatcher(
    function: Callable[..., Any],
    options: Options,
    callees: Mapping[Callable[..., Any], Options],
    key: str,
) -> Any:
    """`function`, compiled or loaded at its first call. `key` stands for all that shapes it."""
    for callee in callees.keys() - _registered:
        register_jitable(error_model="numpy", no_cfunc_wrapper=True, **callees[callee])(callee)
        _registered.add(callee)
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    root = cache_folder()
    checks = "-checked" if numba.config.BOUNDSCHECK else ""
    compiled._cache = _Cache(function, root / f"numba-{numba.__version__}{checks}" / key)
    return compiled


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, in a folder named by our key. Where it fails, the kernel is compiled."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        locator = _Locator(folder)
        base = caching.FunctionCache._impl_class
        self._impl_class = type("Impl", (base,), {"_locator_classes": [locator]})
        super().__init__(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import everything that compiling needs, which doubles the start-up.
        rtsys.initialize(context)
        try:
            loaded = self._load_overload(signature, context)
        except Exception:  # A damaged pickle can raise anything.
            loaded = None
            self._try(self.flush)
        if loaded is None:
            _compiling.note()
        return loaded

    def save_overload(self, signature: Any, compiled: Any) -> None:
        self._try(lambda: self._save_overload(signature, compiled))

    def _try(self, write: Callable[[], None]) -> None:
        try:
            write()
        except OSError as error:
            _warn_once(error.strerror)


class _Compiling:
    """Tells of compiling as it starts, and then every few seconds."""

    def __init__(self) -> None:
        self._count, self._told = 0, -math.inf

    def note(self) -> None:
        if time.monotonic() - self._told > _SECONDS_BETWEEN_NOTES:
            done = f" ({self._count} done)" if self._count else ""
            _log.info("Compiling kernels, once for this machine%s", done)
            self._told = time.monotonic()
        self._count += 1


_compiling = _Compiling()


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """The key already tells versions apart, so every install of one release shares its kernels."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def from_function(self, function: Callable[..., Any], file: str) -> "_Locator":
        return self

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return "0"


@functools.cache
def _warn_once(cause: str | None) -> None:
    _log.warning(
        "Compiled code cannot be kept (%s), so each run compiles it anew. Set WIKISENSE_CACHE to a "
        "folder that can be written.",
        cause,
    )


def _lower_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    byte_pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
    address = builder.bitcast(builder.gep(array.data, [arguments[1]]), byte_pointer)
    kind = ir.FunctionType(ir.VoidType(), [byte_pointer, int32, int32, int32])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
    builder.call(hint, [address, int32(0), int32(3), int32(1)])  # read, keep, data
    return context.get_dummy_value()


type_callable(prefetch)(lambda context: lambda array, index: numba.types.none)
lower_builtin(prefetch, numba.types.Array, numba.types.int64)(_lower_prefetch)
