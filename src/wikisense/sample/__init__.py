"""A small wiki for the offline demo and the tests, as an ordinary MediaWiki export.

A language model wrote it for this project. It is not Wikipedia text, and may hold errors.
"""

from pathlib import Path

SAMPLE_DUMP: Path = Path(__file__).with_name("sample-wiki.xml")
