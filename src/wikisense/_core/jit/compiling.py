"""The part of `kernel` that needs Numba. It uses only Numba's public interface.

Numba keeps a function's machine code beside its source file, and takes it for fresh as long as
that file is unchanged. That would miss a change to a callee or constant in another file, and an
installed package is often read-only. So each kernel is given a source file of its own, in a
folder of our cache that is named by the kernel's key. That file is never run.
"""

import atexit
import contextlib
import functools
import inspect
import logging
import math
import shutil
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba.extending import lower_builtin, register_jitable, type_callable

from wikisense._core.caches import cache_folder

_SECONDS_BETWEEN_NOTES = 8
_SOURCE = "kernel.txt"
_MACHINE_CODE = "__pycache__"

Options = Mapping[str, bool]

_log = logging.getLogger(__name__)
_registered: set[Callable[..., Any]] = set()


class CachedKernel:
    """A function that is compiled, or loaded from the cache, at its first call.

    Args:
        function: the Python function.
        options: Numba's options for it.
        callees: the `@inner` functions that it reaches, with their options.
        key: a digest of all that shapes its machine code.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        options: Options,
        callees: Mapping[Callable[..., Any], Options],
        key: str,
    ) -> None:
        for callee in callees.keys() - _registered:
            register_jitable(error_model="numpy", no_cfunc_wrapper=True, **callees[callee])(callee)
            _registered.add(callee)
        checks = "-checked" if numba.config.BOUNDSCHECK else ""
        folder = cache_folder() / f"kernels-{numba.__version__}{checks}" / key
        self._folder = _writable_folder(folder, function)
        relocated = _as_if_from(self._folder / _SOURCE, function)
        self.dispatcher = numba.njit(nogil=True, error_model="numpy", cache=True, **options)(
            relocated
        )
        if not any((self._folder / _MACHINE_CODE).glob("*")):
            _compiling.note()

    def first_call(self, arguments: Sequence[Any]) -> Any:
        """Call it while the cache may still be read or written, which must not fail the call."""
        try:
            return self.dispatcher(*arguments)
        except OSError as error:
            _warn_once(error.strerror)
        except Exception:  # A damaged cache file can raise anything.
            if self.dispatcher.signatures:
                raise
        shutil.rmtree(self._folder / _MACHINE_CODE, ignore_errors=True)
        return self.dispatcher(*arguments)


def _writable_folder(folder: Path, function: Callable[..., Any]) -> Path:
    """`folder`, ready for Numba. Numba reads no cache that it cannot write, so one is copied."""
    try:
        _prepare(folder, function)
    except OSError as error:
        if not (folder / _MACHINE_CODE).is_dir():
            _warn_once(error.strerror)
        copy = _temporary_folder() / folder.name
        with contextlib.suppress(OSError):
            shutil.copytree(folder, copy)
            for path in (copy, *copy.rglob("*")):
                path.chmod(0o700)
        _prepare(copy, function)
        return copy
    return folder


def _prepare(folder: Path, function: Callable[..., Any]) -> None:
    (folder / _MACHINE_CODE).mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder / _MACHINE_CODE).close()
    with contextlib.suppress(FileExistsError), (folder / _SOURCE).open("xb") as file:
        # Numba quotes it in its messages.
        file.write(inspect.getsource(function).encode())


@functools.cache
def _temporary_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="wikisense-kernels-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _as_if_from(path: Path, function: Callable[..., Any]) -> FunctionType:
    code = function.__code__.replace(co_filename=str(path), co_firstlineno=1)
    return FunctionType(code, function.__globals__, None, function.__defaults__)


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


@functools.cache
def register_prefetch(prefetch: Callable[..., None]) -> None:
    """Have Numba compile a call of this function as the processor's prefetch instruction."""
    type_callable(prefetch)(lambda context: lambda array, index: numba.types.none)
    lower_builtin(prefetch, numba.types.Array, numba.types.int64)(_lower_prefetch)
