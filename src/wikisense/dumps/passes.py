"""Reads the XML files from start to end, more than once."""

from collections.abc import Generator

from wikisense._core.progress import Progress
from wikisense.dumps.receipts import size_and_time
from wikisense.dumps.xml_file import Chunk, XmlFile

_CHUNK_BYTES = 4 << 20


class DumpPasses:
    """If all the XML fits into `kept_bytes`, only the first pass has to decompress it."""

    def __init__(self, files: list[XmlFile], progress: Progress, kept_bytes: int = 0) -> None:
        self._files, self._progress, self._kept_bytes = files, progress, kept_bytes
        self._kept: list[tuple[int, Chunk]] | None = None

    def chunks(self, step: str, threads: int) -> Generator[tuple[int, Chunk], None, None]:
        """Each chunk, after the number of its file. `step` names the pass in the progress."""
        sizes = [size_and_time(file.path)[0] for file in self._files]
        for place, chunk in self._kept or self._read(threads, sum(sizes)):
            yield place, chunk
            self._progress(step, sum(sizes[:place]) + chunk.position, sum(sizes))

    def _read(self, threads: int, size: int) -> Generator[tuple[int, Chunk], None, None]:
        kept = []
        room = self._kept_bytes if size <= self._kept_bytes else 0
        for place, file in enumerate(self._files):
            for chunk in file.chunks(_CHUNK_BYTES, threads):
                kept.append((place, chunk))
                room -= len(chunk.xml)
                if room < 0:
                    kept.clear()
                yield place, chunk
        self._kept, self._kept_bytes = kept, 0
