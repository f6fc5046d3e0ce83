"""Makes inputs from a format's tokens."""

from collections.abc import Sequence
from random import Random

# A repeat of this size takes milliseconds in linear time, and many seconds in quadratic time.
REPEAT_BYTES = 200_000


def pieces(text: str) -> list[bytes]:
    """White space parts them; ␣, ¶ and ␍ stand for a space, a line feed and a return."""
    return [word.translate(str.maketrans("␣¶␍→", " \n\r\t")).encode() for word in text.split()]


def mutated(chance: Random, data: bytes, tokens: Sequence[bytes]) -> bytes:
    for _ in range(chance.choice((1, 1, 2, 4, 16))):
        at, other = (chance.randint(0, len(data)) for _ in range(2))
        length = chance.choice((0, 0, 1, 3, 40, len(data)))
        choices = (b"", chance.randbytes(1), data[other : other + 60], *chance.choices(tokens, k=4))
        data = data[:at] + chance.choice(choices) + data[at + length :]
    return data


def repeated(chance: Random, tokens: Sequence[bytes], size: int = REPEAT_BYTES) -> bytes:
    """Something, one run, something, and perhaps another run."""
    before, run, between, other = (
        b"".join(chance.choices(tokens, k=chance.randint(fewest, 3))) for fewest in (0, 1, 0, 0)
    )
    times = size // len(run + other)
    return before + run * times + between + other * times
