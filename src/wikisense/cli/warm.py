"""The command `warm`."""

import time

from wikisense._core.caches import cache_folder, portability_mark
from wikisense._core.machine import usable_cores
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command
from wikisense.cli.status import showing_progress
from wikisense.errors import InputError


def _warm(arguments: Arguments) -> None:
    from wikisense._core.jit.ahead import compile_all

    started, folder = time.monotonic(), cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        portability_mark().touch()
    except OSError as error:
        raise InputError(
            f"Cannot write to the cache {folder}: {error.strerror}. Set WIKISENSE_CACHE to a "
            "folder that can be written."
        ) from error
    with showing_progress() as progress:
        count = compile_all(arguments.workers or usable_cores(), progress)
    output.write(f"{count} kernels are ready in {folder} ({time.monotonic() - started:.0f} s)")


WARM = Command("warm", "compile all kernels ahead of time", command.add_workers, _warm)
