"""Reserving the standard streams for a server's protocol."""

import os


def reserve(descriptor: int) -> int:
    """Move a standard stream to a private descriptor, and put the null device in its place.

    A child process or a library can then neither take the protocol's input nor write into its
    output. On Windows, loading a native library such as numpy's inspects the standard input, and
    would hang for as long as another thread waits to read from it.
    """
    private = os.dup(descriptor)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, descriptor)
    os.close(nothing)
    return private
