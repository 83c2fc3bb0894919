import copy
import pickle
import typing

import pytest

from memark import tuples


class Ours(tuples.NamedTuple):
    """A documented class."""

    first: int
    count: int = 2
    last: str | None = None

    @property
    def total(self):
        return self.first + self.count


class Standard(typing.NamedTuple):
    """A documented class."""

    first: int
    count: int = 2
    last: str | None = None

    @property
    def total(self):
        return self.first + self.count


USES = [
    "kind(1)",
    "kind(1, 5, 'a')",
    "kind(last='a', first=1)",
    "kind(1, last='a').total",
    "kind(1).count",
    "kind()",
    "kind(1, 2, 3, 4)",
    "kind(1, first=2)",
    "kind(1, other=2)",
    "kind._make(iter([1, 2, 3]))",
    "kind._make([1])",
    "kind(1)._replace(count=7)",
    "kind(1)._asdict()",
    "kind._fields, kind._field_defaults, kind.__match_args__, kind.__doc__",
    "typing.get_type_hints(kind)",
    "hash(kind(1)), kind(1) == (1, 2, None)",
    "pickle.loads(pickle.dumps(kind(1))), copy.deepcopy(kind(1))",
    "setattr(kind(1), 'first', 2)",
    "setattr(kind(1), 'other', 2)",
    "tuples.is_named_tuple(kind)",
]


@pytest.mark.parametrize("use", USES)
def test_our_named_tuple_behaves_like_the_standard_one(use):
    def outcome(kind):
        names = {"kind": kind, "copy": copy, "pickle": pickle, "typing": typing, "tuples": tuples}
        try:
            return repr(eval(use, names)).replace(kind.__name__, "kind")
        except (TypeError, AttributeError) as error:
            return type(error)

    assert outcome(Ours) == outcome(Standard)


def test_replacing_an_unknown_field_is_refused():
    with pytest.raises(TypeError, match="other"):
        Ours(1)._replace(other=2)
