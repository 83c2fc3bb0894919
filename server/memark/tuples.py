"""`typing.NamedTuple` for the modules that the hook imports.

The standard one compiles source code for each class. For the hook's sixty classes, that takes almost
as long as starting Python. These behave alike, and type checkers see the standard one.
"""

from collections import _tuplegetter  # type: ignore[attr-defined]
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self

__all__ = ["NamedTuple", "is_named_tuple"]


class _Builder(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> "_Builder":
        made: Any = super().__new__(cls, name, bases, {**body, "__slots__": ()})
        if tuple not in bases:
            made._fields = fields = tuple(made.__annotations__)
            made._field_defaults = {field: body[field] for field in fields if field in body}
            made.__match_args__ = fields  # type: ignore[misc]
            for position, field in enumerate(fields):
                setattr(made, field, _tuplegetter(position, None))
        return made  # type: ignore[no-any-return]


class _Tuple(tuple[Any, ...], metaclass=_Builder):
    if TYPE_CHECKING:
        _fields: ClassVar[tuple[str, ...]]
        _field_defaults: ClassVar[dict[str, Any]]

    def __new__(cls, /, *values: object, **named: object) -> Self:
        if named or len(values) != len(cls._fields):
            rest, given = cls._fields[len(values) :], cls._field_defaults | named
            if len(values) > len(cls._fields) or named.keys() - rest or rest - given.keys():
                raise TypeError(f"{cls.__name__} takes {', '.join(cls._fields)}")
            values += tuple(map(given.__getitem__, rest))
        return tuple.__new__(cls, values)

    @classmethod
    def _make(cls, values: Iterable[object]) -> Self:
        made = tuple.__new__(cls, values)
        if len(made) != len(cls._fields):
            raise TypeError(f"{cls.__name__} takes {', '.join(cls._fields)}")
        return made

    def _replace(self, /, **changes: object) -> Self:
        made = self._make(map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no {', '.join(changes)}")
        return made

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        fields = ", ".join(f"{field}={value!r}" for field, value in self._asdict().items())
        return f"{type(self).__name__}({fields})"


if TYPE_CHECKING:
    from typing import NamedTuple
else:
    NamedTuple = _Tuple


def is_named_tuple(kind: object) -> bool:
    """Whether a type is a named tuple of either kind."""
    return isinstance(kind, type) and issubclass(kind, tuple) and hasattr(kind, "_fields")
