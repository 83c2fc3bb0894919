"""Converting requests and results to and from JSON, with camel-case keys and no type coercion."""

from collections.abc import Sequence
from functools import cache
from typing import Any, get_origin

import attrs
import cattrs
from cattrs.cols import (
    namedtuple_dict_structure_factory,
    namedtuple_dict_unstructure_factory,
)
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override
from cattrs.v import format_exception

from memark.messages import MemarkError, tr
from memark.store.settings import camel
from memark.tuples import is_named_tuple

_JSON_NAMES: dict[type, str] = {
    dict: "object",
    list: "array",
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
}
_LISTS: tuple[object, ...] = (Sequence, list)


def to_json(value: object) -> Any:
    return _converter().unstructure(value)


def from_json(value: object, kind: Any) -> Any:
    """Raises `bad-request`, naming each field that is missing, unknown or of the wrong type."""
    try:
        return _converter().structure(_expect(value, dict), kind)
    except (cattrs.BaseValidationError, TypeError) as error:
        causes = "; ".join(cattrs.transform_error(error, path="", format_exception=_cause))
        raise MemarkError(
            "bad-request",
            tr(
                "The request is not valid: {causes}",
                causes=causes.replace(" @ .", ": ").removesuffix(" @ "),
            ),
        ) from error


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(unstruct_collection_overrides={Sequence: list, tuple: list})
    for kind in (str, int, bool, float):
        converter.register_structure_hook(kind, _expect)
    converter.register_structure_hook_factory(
        lambda kind: get_origin(kind) in _LISTS,
        lambda kind: (
            lambda value, _: [
                converter.structure(item, kind.__args__[0]) for item in _expect(value, list)
            ]
        ),
    )
    converter.register_structure_hook_factory(
        attrs.has,
        lambda kind: make_dict_structure_fn(
            kind, converter, _cattrs_forbid_extra_keys=True, **_renames(kind)
        ),
    )
    converter.register_unstructure_hook_factory(
        attrs.has, lambda kind: make_dict_unstructure_fn(kind, converter, **_renames(kind))
    )
    converter.register_structure_hook_factory(
        is_named_tuple,
        lambda kind: namedtuple_dict_structure_factory(kind, converter, **_renames(kind)),
    )
    converter.register_unstructure_hook_factory(
        is_named_tuple,
        lambda kind: namedtuple_dict_unstructure_factory(kind, converter, **_renames(kind)),
    )
    return converter


def _renames(kind: Any) -> dict[str, Any]:
    names = attrs.fields_dict(kind) if attrs.has(kind) else kind._fields
    return {name: override(rename=camel(name)) for name in names}


def _expect(value: Any, kind: type) -> Any:
    if type(value) is not kind and (kind, type(value)) not in ((float, int), (list, tuple)):
        raise TypeError(tr("expected {kind}", kind=_JSON_NAMES[kind]))
    if kind is int and abs(value) >= 1 << 53:
        raise TypeError(tr("the number is too large"))
    if kind is str and not value.isascii() and any("\ud800" <= char <= "\udfff" for char in value):
        raise TypeError(tr("the text is not valid Unicode"))
    return value


def _cause(error: BaseException, kind: type | None) -> str:
    return (
        format_exception(error, kind)
        if isinstance(error, KeyError | cattrs.ForbiddenExtraKeysError)
        else str(error)
    )
