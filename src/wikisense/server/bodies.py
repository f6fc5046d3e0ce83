"""The bodies of the JSON API. Their keys are the arguments of the `Wiki` methods."""

from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from wikisense import limits
from wikisense.errors import LimitError
from wikisense.linking import methods as linking
from wikisense.relatedness import methods as relatedness
from wikisense.search import methods as search
from wikisense.server.messages import RefusalError

_PROBLEMS_NAMED, _PROBLEMS_READ = 5, 1000
_Body = TypeVar("_Body", bound="Body")


def _one_of(methods: tuple[str, ...]) -> Any:
    return Field(description=f"One of: {', '.join(methods)}.", examples=[methods[0]])


def _started_with(flag: str) -> Any:
    return Field(description=f"Whether to use what the server's {flag} gave.")


_batch = Field(max_length=limits.REQUEST_TEXTS, fail_fast=True)
_long_batch = Field(max_length=limits.REQUEST_PAIRS, fail_fast=True)
Strings = Annotated[list[str], _batch]
Texts = Annotated[list[str | None], _batch, Field(description="A null counts as an empty text.")]
Count = Annotated[int, Field(ge=0, le=limits.REQUEST_K, description="How many results at most.")]
Share = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Spans = Annotated[list[tuple[int, int]], _long_batch]
LinkMethod = Annotated[str | None, _one_of(linking.METHODS)]
Other = Annotated[bool, _started_with("--other")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Title(Body):
    title: str


class Text(Body):
    text: str


class ManyTexts(Body):
    texts: Texts


class Word(Body):
    word: str


class Lookup(Body):
    name_or_qid: str
    k: Count = 5


class Nearest(Text):
    k: Count = 10


class Method(Body):
    """A measure of relatedness with its settings."""

    name: str = relatedness.DEFAULT_METHOD
    preset: str | None = None
    depth: Annotated[int, Field(ge=0, le=100)] | None = None
    teleport: str | None = None
    edges: Annotated[tuple[str, ...], Field(max_length=10, fail_fast=True)] | None = None
    generality: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    min_words: Annotated[int, Field(ge=0, lt=1 << 31)] | None = None
    exact: bool | None = None


class Measured(Body):
    method: Annotated[str | Method | None, _one_of(relatedness.METHODS)] = None

    @property
    def measure(self) -> str | relatedness.Method | None:
        method = self.method
        return relatedness.Method(**dict(method)) if isinstance(method, Method) else method


class Knows(Measured):
    texts: Texts


class Compared(Measured):
    other: Other = False


class Pair(Compared):
    a: str
    b: str


class Pairs(Compared):
    pairs: Annotated[list[tuple[str | None, str | None]], _long_batch]


class Translate(Body):
    term: str


class Linking(Body):
    method: LinkMethod = None
    threshold: Share | None = None


class Link(Linking):
    text: str
    names_only: bool = False


class LinkMany(Linking):
    texts: Texts
    names_only: bool = False


class Disambiguate(Linking):
    text: str
    spans: Spans

    @model_validator(mode="after")
    def _spans_fit(self) -> Self:
        check_spans([self.text], [self.spans])
        return self


class DisambiguateMany(Linking):
    texts: Texts
    spans: Annotated[list[Spans], _batch, Field(description="A list for each text.")]

    @model_validator(mode="after")
    def _spans_fit(self) -> Self:
        check_spans([text or "" for text in self.texts], self.spans)
        return self


class Enrich(Title):
    precision: Share = 0.98
    method: Annotated[str | None, _one_of(linking.ENRICH_METHODS)] = None


class Passages(Body):
    query: str
    k: Count = 10


class Search(Passages):
    method: Annotated[str | None, _one_of(search.METHODS)] = None
    index: Annotated[str | None, Field(description="A name given by the server's --index.")] = None
    explain: Annotated[bool, Field(description="For an index: name each hit's concepts.")] = False
    bridge: Annotated[
        bool, Field(description="For an index: the query is in --other's language.")
    ] = False
    rerank: Annotated[bool, Field(description="For an index: score only lexical hits.")] = False


class Ask(Body):
    question: str
    k: Count = 5
    text: str | None = None
    neural: Annotated[bool | None, _started_with("--neural")] = None


class Snippets(Title):
    k: Count = 10
    other: Other = False


class Corefer(Text):
    wikipedia: bool = True
    wordnet: Annotated[bool | None, _started_with("--wordnet")] = None
    model: Annotated[bool | None, _started_with("--coreference-model")] = None


def check_spans(texts: list[str], spans: list[Spans]) -> None:
    """Each span's words are read and sent back, so overlapping ones could cost without bound."""
    if (count := sum(map(len, spans))) > limits.REQUEST_PAIRS:
        raise LimitError(f"There are {count:,} spans; the limit is {limits.REQUEST_PAIRS:,}.")
    covered = sum(
        end - start
        for text, own in zip(texts, spans, strict=False)
        for start, end in own
        if 0 <= start < end <= len(text)
    )
    if covered > limits.REQUEST_BYTES:
        raise LimitError(
            f"The spans have {covered:,} characters in all; the limit is {limits.REQUEST_BYTES:,}."
        )


def parsed(model: type[_Body], content: bytes) -> _Body:
    try:
        return model.model_validate_json(content)
    except ValidationError as error:
        raise refusal(error, model) from None


def refusal(error: ValidationError, model: type[BaseModel]) -> RefusalError:
    if error.error_count() > _PROBLEMS_READ:
        return RefusalError(422, f"There are {error.error_count():,} unknown or wrong parameters.")
    problems = error.errors(include_url=False, include_input=False)[:_PROBLEMS_NAMED]
    message = " ".join(_described(problem, model) for problem in problems)
    if problems[0]["type"] == "json_invalid":
        return RefusalError(400, message)
    # A list inside the body that is too long is a malformed pair, and not a batch.
    is_large = any(p["type"] == "too_long" and len(p["loc"]) == 1 for p in problems)
    return RefusalError(413 if is_large else 422, message)


def _described(problem: ErrorDetails, model: type[BaseModel]) -> str:
    place = ".".join(map(str, problem["loc"]))[:80]
    if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
        known = ", ".join(field.alias or name for name, field in model.model_fields.items())
        return f"There is no parameter {place!r}; there are: {known or 'none'}."
    return f"{place or 'The body'}: {problem['msg']}."
