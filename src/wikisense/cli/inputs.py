"""Tells a text from a path on the command line, so that a mistyped path is not taken for a text."""

import contextlib
import os
import re
import sys
from collections.abc import Collection
from pathlib import Path

from wikisense._core.extras import require_parquet
from wikisense.cli.status import say
from wikisense.errors import InputError
from wikisense.files.document_files import names_documents
from wikisense.files.lines import format_suffix, read_lines

_SEPARATOR = re.compile(f"[/{re.escape(os.sep)}]")
_PATH_START = re.compile(rf"(?:\.{{0,2}}|~|[A-Za-z]:){_SEPARATOR.pattern}\S")
_SENTENCE_END = re.compile(r"""[.!?。！？]["'”’)]*\s*\Z""")
_WORDS_IN_A_NAME = 4


def is_path(argument: str) -> bool:
    """Whether it is surely meant as a file or folder, even one that is missing. "AC/DC" is not."""
    # os.path answers False for a text that is too long for a name, where pathlib raises an error.
    if os.path.exists(argument):  # noqa: PTH110
        is_folder = Path(argument).is_dir()
        return is_folder or names_documents(argument) or bool(_SEPARATOR.search(argument))
    if "://" in argument or _is_sentence(argument):
        return False
    first, *rest = _SEPARATOR.split(argument)
    if rest and os.path.isdir(first):  # noqa: PTH112
        return True
    is_shaped_so = names_documents(argument) or _PATH_START.match(argument) or rest[-1:] == [""]
    return bool(is_shaped_so) and len(argument.split()) == 1


def text_or_sources(words: list[str], out: Path | None) -> str | list[str]:
    """What the positional arguments of `link` or `tag` are: one text, or sources of documents."""
    if all(word == "-" or is_path(word) for word in words):
        return words
    text = " ".join(words)
    # Among several words, a folder's bare name is likelier a word, unless rows go to a file.
    paths = (w for w in words if names_documents(w) or (is_path(w) and (out or not w.isalnum())))
    if len(words) > 1 and (name := next(paths, None)):
        raise InputError(f"{name} names a file, but other arguments do not. Use --file or --text.")
    if out and not _is_sentence(text):
        # A plain name or phrase may still go to a new file, where a slip loses nothing.
        is_plain = re.fullmatch(r"[^\W_]+(?:[ ,'’&-]+[^\W_]+)*", text) and not text.islower()
        if not is_plain or os.path.exists(out):  # noqa: PTH110
            raise InputError(
                f"There is no folder or file of documents called {text!r:.80}, so {out} was not "
                "written. If it is a text, give it with --text; if a file, with --file."
            )
    elif _SEPARATOR.search(text) and len(text.split()) == 1 and "://" not in text:
        say(f"warning: there is no file or folder {text!r:.80}, so it is taken as the text itself.")
    return text


def check_standard_output(sources: list[str]) -> None:
    """With `>> news.csv`, the rows would be added to the input and then read from it."""
    try:
        written = os.fstat(sys.stdout.fileno())
    except (OSError, ValueError):
        return
    for source in sources:
        path = Path("/dev/stdin" if source == "-" else source).expanduser()
        if os.path.isfile(path) and os.path.samestat(path.stat(), written):  # noqa: PTH113
            raise InputError(f"Standard output goes to the input {path}. Send it elsewhere.")


def check_piped_output(out: Path, columns: Collection[str]) -> None:
    """Rows from a pipe replace only earlier results, which are known by their `columns`.

    A pipe does not tell where it comes from, and `cat news.csv | link --out news.csv` would
    replace the documents.
    """
    if out.is_file() and (found := _column_names(out)) and not found >= set(columns):
        raise InputError(
            f"{out} holds no earlier results of this command, and may be what is piped in, so it "
            "was left as it is. Delete it first, or choose another name for the output."
        )


def _column_names(path: Path) -> set[str]:
    """Of a text file, the words of its first line, which holds a header or a record's keys."""
    if format_suffix(path) == ".parquet":
        require_parquet()
        import pyarrow.parquet as pq

        try:
            return set(pq.read_schema(path).names)
        except (OSError, ValueError):  # It is no Parquet file, so it cannot be read as documents.
            return set()
    with contextlib.closing(read_lines(path)) as lines:
        line = next(filter(str.strip, lines), "")
    is_json = line.lstrip().startswith("{")
    return set(re.findall(r'"(\w+)"\s*:' if is_json else r"\w+", line))


def _is_sentence(text: str) -> bool:
    words = text.split()
    if _SENTENCE_END.search(text) and (len(words) > 1 or not text.isascii()):
        return True
    is_name = names_documents(text) or bool(words and _SEPARATOR.search(words[0]))
    return len(words) > _WORDS_IN_A_NAME and not is_name
