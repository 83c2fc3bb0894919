"""Caches for the merge's pure functions. They change no result, and make a long run cheaper."""

import sys
from functools import lru_cache

from memark.sync.merge import fields, register, state
from memark.text import ids

_SIZE = 4096


def install():
    """Three devices and their remote decode, check and convert the same items over and over."""
    memory_of, values_of = fields.memory_of, _by_identity(fields.values_of)
    uncontested = _by_identity(lambda item: {})

    def cached_memory_of(key, item, keys):
        if len(item.get("text", register.EMPTY).heads) > 1:  # the winner depends on `keys`
            return memory_of(key, item, keys)
        if key not in (known := uncontested(item)):
            known[key] = memory_of(key, item, keys)
        return known[key]

    _replace(memory_of, cached_memory_of)
    _replace(fields.values_of, lambda memory: dict(values_of(memory)))
    _replace(state.encode, _by_identity(state.encode))
    for function in (state.decode, fields.checked, ids.digest):
        _replace(function, lru_cache(_SIZE)(function))


def _by_identity(function):
    """For an argument that cannot be hashed. Keeping it keeps its `id` from being used again."""
    known = {}

    def cached(argument):
        if (found := known.get(id(argument))) is None:
            if len(known) > _SIZE:
                known.clear()
            found = known[id(argument)] = argument, function(argument)
        return found[1]

    return cached


def _replace(function, cached):
    for name, module in sys.modules.items():
        if name.startswith("memark.sync.") and getattr(module, function.__name__, None) is function:
            setattr(module, function.__name__, cached)
