"""The base of `Wiki`: the open store, and the calls that only read it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from wikisense._core.arrays import ABSENT
from wikisense._core.validation import (
    one_text,
)
from wikisense.errors import InputError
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
        self.store = store
        self._aliases = tuple(aliases)
        self.encoder = encoder

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.store, self._aliases, self.encoder)

    def __deepcopy__(self, memo: object) -> Self:
        """It never changes, so scikit-learn's clones can share what it has loaded."""
        return self

    def __repr__(self) -> str:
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
        """What it holds, and how its build went."""
        return info_of(self.store)

    def verify(self) -> None:
        """Read every array, and raise an error if any is damaged."""
        self.store.verify()

    def page(self, title: str) -> Page | None:
        """The page with this title, following redirects; None if there is none."""
        with self.store.reading():
            number = self.store.find_title(one_text(title, "title"))
            return None if number == ABSENT else read_page(self.store, number)


def store_of(other: object) -> Store:
    """The store of a second `Wiki` that a caller passed."""
    if not isinstance(other, StoreCalls):
        raise InputError(f"Expected a Wiki from wikisense.open, not {type(other).__name__}.")
    return other.store
