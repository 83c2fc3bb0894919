"""The errors that any remote can cause. No message holds a password."""

import re

from memark.messages import MemarkError, tr
from memark.sync.remotes.address import Address


def unreachable(address: Address, cause: object) -> MemarkError:
    return MemarkError(
        "remote-unreachable",
        tr(
            "{url} cannot be reached: {cause}. Check the address and the network.",
            url=address.url,
            cause=brief(cause),
        ),
    )


def denied(address: Address) -> MemarkError:
    return MemarkError(
        "remote-denied",
        tr(
            "{url} did not accept the user name and password. Set sync up again with the right ones.",
            url=address.url,
        ),
    )


def web_page(address: Address) -> MemarkError:
    return MemarkError(
        "not-a-remote",
        tr(
            "{url} answered with something other than data, such as a login page. Check the address, and sign in to the network if it asks for that.",
            url=address.url,
        ),
    )


def refused(address: Address, cause: object) -> MemarkError:
    return MemarkError(
        "remote-refused",
        tr("{url} refused the request: {cause}.", url=address.url, cause=brief(cause)),
    )


def moved(address: Address, target: str) -> MemarkError:
    return MemarkError(
        "remote-moved",
        tr(
            "{url} redirects to {target}. If that is your folder, set sync up again with that address.",
            url=address.url,
            target=brief(target),
        ),
    )


def busy() -> MemarkError:
    return MemarkError(
        "remote-busy", tr("Other devices kept changing the remote. Try again in a moment.")
    )


def brief(cause: object) -> str:
    """One short line without credentials, which Git's `insteadOf` or a proxy's URL can bring in."""
    text = re.sub(r"://[^/\s]*@", "://", str(cause))
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split())[:500].rstrip(".") or type(cause).__name__
