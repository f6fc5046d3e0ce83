"""Reduces words to Snowball stems, or to lemmas."""

from types import ModuleType

from wikisense._core.extras import needing_extra
from wikisense._core.strings import Strings
from wikisense.errors import InputError

# Wiki codes for which Snowball knows the language under another code.
_SNOWBALL_CODES = {"nb": "no", "nn": "no", "simple": "en", "sh": "sr", "hr": "sr", "bs": "sr"}
_LEMMAS = "lemmas:"


def stemmer_for(lang: str, *, lemmas: bool = False) -> str | None:
    """The name by which `stems` knows this language's stemmer, if there is one."""
    import Stemmer

    code = lang.split("-")[0]
    if lemmas:
        _simplemma()
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        if code not in SUPPORTED_LANGUAGES:
            known = ", ".join(sorted(SUPPORTED_LANGUAGES))
            raise InputError(f"There are no lemmas for {lang!r}, only for: {known}.")
        return _LEMMAS + code
    code = _SNOWBALL_CODES.get(code, code)
    try:
        Stemmer.Stemmer(code)
    except KeyError:
        return None
    return code


def stemmer_version(stemmer: str | None) -> str | None:
    if stemmer and stemmer.startswith(_LEMMAS):
        return f"simplemma {_simplemma().__version__}"
    import Stemmer

    return stemmer and f"PyStemmer {Stemmer.version()}"


def stems(words: Strings, stemmer: str | None) -> Strings:
    """The stem or lemma of each word. `stemmer` comes from `stemmer_for`."""
    if stemmer is None:
        return words
    if stemmer.startswith(_LEMMAS):
        lemmatize, lang = _simplemma().lemmatize, stemmer.removeprefix(_LEMMAS)
        return Strings.from_texts(lemmatize(word, lang).lower() for word in words.texts())
    import Stemmer

    # A stemmer is not safe to share between threads, and costs a microsecond to make.
    return Strings.from_bytes(Stemmer.Stemmer(stemmer, 0).stemWords(words.raws()))


def _simplemma() -> ModuleType:
    """A knowledge base that counts lemmas never falls back on stems, which would miss its terms."""
    with needing_extra("lemmas", "A knowledge base that counts lemmas"):
        import simplemma
    return simplemma
