"""Noticing that a host was connected before Memark had all of today's hooks.

The hook imports this module, so a host's config is read only when it or Memark's hooks have changed.
"""

import os
from contextlib import suppress

from memark.hosts.base import Host, HostLimits, read_start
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


def session_limits(
    layout: Layout, host: Host, cwd: str | None, hook: Host | None = None
) -> HostLimits:
    """`Host.limits`, with whether its sessions have tool hooks. `hook` is another host whose hooks it runs."""
    installed = (_has_tool_hooks(layout, owner) for owner in (host, hook) if owner)
    has_hooks = next((answer for answer in installed if answer is not None), None)
    if has_hooks is None:
        has_hooks = not (cwd and _project_lacks_tool_hooks(hook or host, cwd))
    return host.limits(cwd)._replace(tool_hooks=has_hooks and host.relies_on_tool_hooks)


def _has_tool_hooks(layout: Layout, host: Host) -> bool | None:
    """None if the host's config for all projects has no hook of Memark's."""
    try:
        info = os.stat(host.hooks_file())
    except OSError:
        return None
    version = [host.hooks_file(), info.st_mtime_ns, info.st_size]
    path = os.path.join(layout.state, f"tool-hooks-{host.id}.json")
    with suppress(OSError, ValueError):
        if (stored := read_json(path)).get("version") == version:
            return stored.get("installed")

    from memark.connect.installation import Installation

    try:
        events = {hook.event for hook in Installation(host).hooks.installed()}
    except (MemarkError, OSError):
        return False
    has_hooks = events >= _tool_events(host) if events else None
    if os.path.isdir(layout.state):
        with suppress(OSError):
            write_json(path, {"version": version, "installed": has_hooks})
    return has_hooks


def _project_lacks_tool_hooks(host: Host, cwd: str) -> bool:
    """Whether the user has put Memark's hook into a project's config by hand, but not for tools."""
    names = (os.path.basename(host.hooks_file()), "settings.local.json")
    config = b"".join(read_start(os.path.join(cwd, host.folder, name)) for name in names)
    return b"memark hook" in config and any(
        name.encode() not in config for name in _tool_events(host)
    )


def _tool_events(host: Host) -> set[str]:
    return {event.name for event in host.subscriptions if event.kind.endswith("-tool")}
