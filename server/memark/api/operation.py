"""An operation is a typed function. Its request, docs and TypeScript types derive from it."""

import inspect
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, get_args, get_origin, get_type_hints

import attrs


class Operation:
    """`function` takes a `Library`, then the request's fields, and returns an attrs or NamedTuple value.

    A `slow` operation may wait on the network or other programs, so servers run it in parallel.
    An operation that does not `refresh` the index works even when the library cannot be found.
    """

    def __init__(
        self,
        name: str,
        function: Callable[..., object],
        *,
        slow: bool = False,
        refresh: bool = True,
    ) -> None:
        self.name = name
        self.function = function
        self.slow = slow
        self.refresh = refresh

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def request(self) -> Any:
        hints = get_type_hints(self.function)
        _library, *parameters = inspect.signature(self.function).parameters.values()
        fields = {
            parameter.name: attrs.field(
                type=hints[parameter.name],
                default=attrs.NOTHING
                if parameter.default is parameter.empty
                else parameter.default,
            )
            for parameter in parameters
        }
        return attrs.make_class("Request", fields, frozen=True, kw_only=True)

    def choices(self, field: str) -> tuple[str, ...]:
        """The values that a request's field can have, if its type lists them."""
        hint = get_type_hints(self.function)[field]
        literal = next(kind for kind in (hint, *get_args(hint)) if get_origin(kind) is Literal)
        return get_args(literal)

    def default(self, field: str) -> Any:
        return inspect.signature(self.function).parameters[field].default

    @property
    def result(self) -> Any:
        return get_type_hints(self.function)["return"]
