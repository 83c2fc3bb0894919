"""Noticing that a host was connected before Memark had all of today's hooks.

The hook imports this module at a session's start, so the host's config is read only once for each
set of hooks.
"""

import os
from contextlib import suppress

from memark.hosts.base import Host
from memark.messages import MemarkError
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout


def should_announce(layout: Layout, host: Host) -> bool:
    """Whether `memark connect` would add hooks, and the user has not been told yet."""
    optional = [event.name for event in host.subscriptions if event.optional]
    path = os.path.join(layout.state, f"hooks-{host.id}.json")
    with suppress(OSError, ValueError):
        if read_json(path).get("checked") == optional:
            return False

    from memark.connect.installation import Installation

    try:
        is_outdated = bool(Installation(host).newer_events())
        write_json(path, {"checked": optional})
    except (MemarkError, OSError):
        return False  # doctor reports a broken config and a library that cannot be written
    return is_outdated
