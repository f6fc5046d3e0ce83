"""Snowball stems, for the languages that have a stemmer."""

from wikisense.strings import Strings

# Wiki codes for which Snowball knows the language under another code.
_SNOWBALL_CODES = {"nb": "no", "nn": "no", "simple": "en", "sh": "sr", "hr": "sr", "bs": "sr"}


def stemmer_for(lang: str) -> str | None:
    """The code of this language's stemmer, if there is one."""
    import Stemmer

    code = lang.split("-")[0]
    code = _SNOWBALL_CODES.get(code, code)
    try:
        Stemmer.Stemmer(code)
    except KeyError:
        return None
    return code


def stemmer_version() -> str:
    import Stemmer

    return f"PyStemmer {Stemmer.version()}"


def stems(words: Strings, stemmer: str | None) -> Strings:
    if stemmer is None:
        return words
    import Stemmer

    # A stemmer is not safe to share between threads, and costs a microsecond to make.
    return Strings.from_bytes(Stemmer.Stemmer(stemmer, 0).stemWords(words.raws()))
