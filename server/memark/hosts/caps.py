"""The earlier place of `registry.host_limits`."""

from memark.hosts.registry import host_limits

__all__ = ["host_limits"]
