"""The base of `Wiki`: the open store, and the calls that only read it."""

import gc
import os
import weakref
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from wikisense._core.arrays import ABSENT
from wikisense._core.pickling import forget, reduce_once
from wikisense._core.progress import Progress
from wikisense._core.validation import one_path, one_progress, one_text
from wikisense.errors import InputError, StoreError
from wikisense.store.generation import Store
from wikisense.store.info import Info, info_of
from wikisense.store.page import Page, read_page

if TYPE_CHECKING:
    from wikisense.ml.encoders.encoder import Encoder, EncoderLike
    from wikisense.store.encoding import WikiEncoder


class StoreCalls:
    def __init__(
        self, store: Store, aliases: Iterable[Any] = (), encoder: "WikiEncoder | None" = None
    ) -> None:
        vars(self)["store"] = store
        self._aliases = tuple(aliases)
        self.encoder = encoder

    @cached_property
    def store(self) -> Store:
        """Its arrays. This runs only once `close` has taken the attribute away."""
        raise StoreError("This Wiki is closed. Open it again with wikisense.open.")

    def close(self) -> None:
        """Let go of its files and of all that it has loaded. Leaving a `with` block does this too.

        An index, or a `Wiki` from `with_aliases` or `with_encoder`, stays usable until it is
        closed itself. Closing twice does nothing; any other call then raises StoreError.

        Example:
            >>> with wikisense.open(wiki.info().path) as opened:
            ...     opened.page("Motor car").title
            'Car'
        """
        if "store" not in vars(self):
            return
        store = weakref.ref(self.store)
        forget(self)
        # Copies that a worker process was sent share the old dictionary, so it is left whole.
        self.__dict__ = {"_aliases": (), "encoder": None}
        if store():
            gc.collect()  # Features' caches refer to themselves.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_once(self, type(self), self.store, self._aliases, self.encoder)

    def __deepcopy__(self, memo: object) -> Self:
        """It never changes, so scikit-learn's clones can share what it has loaded."""
        return self

    def __repr__(self) -> str:
        if "store" not in vars(self):
            return "<Wiki, closed>"
        info = self.info()
        return f"<Wiki {info.name} with {info.articles:,} articles at {info.path}>"

    def with_encoder(self, encoder: "EncoderLike | Encoder") -> Self:
        """The same knowledge base, also using a sentence encoder.

        Args:
            encoder: A model's name on the Hugging Face hub, which is downloaded if it is not
                cached, or its folder; both need the extra `neural`. Or any function from a list
                of texts to a 2-D array, or a `wikisense.Encoder`.

        Returns:
            A new `Wiki` with the same aliases. This one is unchanged.

        Raises:
            InputError: The encoder is none of these, or the model cannot be loaded.

        Example:
            >>> def letters(texts):
            ...     return [[text.count(letter) for letter in "aeiou"] for text in texts]
            >>> wiki.with_encoder(letters).encoder.encode(["banana"])
            array([[1., 0., 0., 0., 0.]], dtype=float32)
        """
        from wikisense.ml.encoders.encoder import Encoder
        from wikisense.store.encoding import WikiEncoder

        made = encoder if isinstance(encoder, Encoder) else Encoder(encoder)
        return type(self)(self.store, self._aliases, WikiEncoder(made, self.store))

    def info(self) -> Info:
        """What it holds, and how its build went.

        Returns:
            Its path, wiki, counts of pages and links, sizes, skipped stages and licence notice.

        Raises:
            StoreError: It is closed.

        Example:
            >>> wiki.info().lang
            'en'
        """
        return info_of(self.store)

    def verify(self) -> None:
        """Read every array, and check it against its checksum.

        Raises:
            StoreError: A file is damaged. The message names it.

        Example:
            >>> wiki.verify()
        """
        self.store.verify()

    def pack(self, out: str | os.PathLike[str], *, progress: Progress | None = None) -> str:
        """Write the knowledge base as one compressed file, for `wikisense.pull` to install.

        The file also holds the licence notice, and the aliases kept with the knowledge base.

        Args:
            out: The file's path, such as "simple.tar.zst". Only an earlier pack is replaced.
            progress: Called as `progress(step, done, total)`.

        Returns:
            The file's SHA-256, to publish beside it.

        Raises:
            InputError: `out` is another kind of file, or cannot be written.
            StoreError: The knowledge base is damaged.

        Example:
            >>> len(wiki.pack("sample.tar.zst"))
            64
        """
        from wikisense.store.packs import write_pack

        try:
            return write_pack(self.store, one_path(out, "output"), one_progress(progress))
        except OSError as error:
            raise InputError(f"Cannot write {out}: {error.strerror}.") from error

    def page(self, title: str) -> Page | None:
        """The page with this title, following redirects.

        Args:
            title: The title, with spaces or underscores. For other spellings, use `lookup`.

        Returns:
            The page with its text, links and categories; or None if there is none.

        Raises:
            InputError: The title is not a string.
            UnsupportedError: The knowledge base was built for linking alone, without text.

        Example:
            >>> wiki.page("Motor car").title
            'Car'
        """
        with self.store.reading():
            number = self.store.find_title(one_text(title, "title"))
            return None if number == ABSENT else read_page(self.store, number)


def store_of(other: object) -> Store:
    """The store of a second `Wiki` that a caller passed."""
    if not isinstance(other, StoreCalls):
        raise InputError(f"Expected a Wiki from wikisense.open, not {type(other).__name__}.")
    return other.store
