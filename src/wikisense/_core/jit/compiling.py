"""The part of `kernel` that needs Numba. It uses only Numba's public interface.

Numba keeps a function's machine code beside its source file, and takes it for fresh as long as
that file is unchanged. That would miss a change to a callee or constant in another file, and an
installed package is often read-only. So each kernel is given a source file of its own, in a
folder of our cache that is named by the kernel's key. That file is never run.
"""

import atexit
import contextlib
import functools
import hashlib
import inspect
import logging
import os
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

from wikisense._core.jit.processor import PROCESSOR  # It must come before Numba.

# isort: split
import numba
from llvmlite import ir
from numba.extending import lower_builtin, register_jitable, type_callable

from wikisense._core.caches import cache_folder
from wikisense._core.jit.notices import NOTICES
from wikisense._core.jit.signatures import numba_types, signature_of

_SOURCE = "kernel.txt"
_MACHINE_CODE = "__pycache__"
# Numba compares the source's date, which copying the cache would otherwise change.
_SOURCE_DATE = (1e9, 1e9)

Options = Mapping[str, bool]

_log = logging.getLogger(__name__)
_registered: set[Callable[..., Any]] = set()


class CachedKernel:
    """A function that is compiled, or loaded from the cache, for each signature it is called with.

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
        self.function, self._options = function, options
        self._folder = _writable_folder(kernels_folder() / key, function)
        self._lock = threading.Lock()
        # Those in use, in the order of their first calls, and Numba's function that has them all.
        self.signatures: dict[str, float] = {}
        self.dispatcher: Any = None

    def call(self, arguments: Sequence[Any]) -> Any:
        """Call it with arguments that `dispatcher` may not take yet."""
        signature = signature_of(self.function, arguments)
        with self._lock:
            if signature not in self.signatures:
                self.compile(signature)
        return self.dispatcher.get_overload(numba_types(signature))(*arguments)

    def compile(self, signature: str, *, wait: bool = True) -> None:
        """Without `wait`, do nothing if it is cached or another process is compiling it."""
        note = self._folder / f"{hashlib.sha256(signature.encode()).hexdigest()[:16]}.json"
        if note.exists():
            if wait:
                self._load(signature)
            return
        import filelock

        NOTICES.compiling()
        # Two processes would each write the kernel's index, without the other's entry.
        lock = filelock.FileLock(self._folder / "lock", blocking=wait)
        with contextlib.suppress(filelock.Timeout), lock:
            self._load(signature)
            with contextlib.suppress(OSError):
                note.write_text(signature, "utf-8")

    def cached_signatures(self) -> list[str]:
        return sorted(path.read_text("utf-8") for path in self._folder.glob("*.json"))

    def _load(self, signature: str) -> None:
        """A cache that cannot be read or written must not fail the call."""
        signatures = self.signatures | {signature: time.monotonic()}
        try:
            self.dispatcher = self._dispatcher(signatures, cache=True)
        except numba.NumbaError:
            raise
        except Exception as error:  # A damaged file can raise anything.
            if isinstance(error, OSError):
                _warn_once(error.strerror)
            shutil.rmtree(self._folder / _MACHINE_CODE, ignore_errors=True)
            self.dispatcher = self._dispatcher(signatures, cache=not isinstance(error, OSError))
        self.signatures = signatures

    def _dispatcher(self, signatures: Mapping[str, float], *, cache: bool) -> Any:
        return numba.njit(
            list(map(numba_types, signatures)),
            nogil=True,
            error_model="numpy",
            no_cfunc_wrapper=True,
            cache=cache,
            **self._options,
        )(_as_if_from(self._folder / _SOURCE, self.function))


def kernels_folder() -> Path:
    checks = "-checked" if numba.config.BOUNDSCHECK else ""
    made_for = f"{numba.__version__}-{sys.implementation.cache_tag}-{PROCESSOR}{checks}"
    return cache_folder() / f"kernels-{made_for}"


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
    if (folder / _SOURCE).stat().st_mtime != _SOURCE_DATE[1]:
        os.utime(folder / _SOURCE, _SOURCE_DATE)


@functools.cache
def _temporary_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="wikisense-kernels-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _as_if_from(path: Path, function: Callable[..., Any]) -> FunctionType:
    code = function.__code__.replace(co_filename=str(path), co_firstlineno=1)
    return FunctionType(code, function.__globals__, None, function.__defaults__)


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
