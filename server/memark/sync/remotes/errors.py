"""What goes wrong with any remote, in words that hold no password."""

import re

from memark.messages import MemarkError, tr
from memark.sync.remotes.address import Address


def unreachable(address: Address, cause: object) -> MemarkError:
    return MemarkError(
        "remote-unreachable",
        tr(
            "{url} cannot be reached: {cause}. Check the address and the network.",
            url=address.url,
            cause=_brief(cause),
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
        tr("{url} refused the request: {cause}.", url=address.url, cause=_brief(cause)),
    )


def busy() -> MemarkError:
    return MemarkError(
        "remote-busy", tr("Other devices kept changing the remote. Try again in a moment.")
    )


def _brief(cause: object) -> str:
    """Git's `insteadOf` and a proxy's address can bring credentials of their own."""
    text = re.sub(r"://[^/\s]*@", "://", str(cause))
    return " ".join(text.split())[:300].rstrip(".") or type(cause).__name__
