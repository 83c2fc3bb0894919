"""Telling which URLs of Git remotes name the same repository."""

import re

_AZURE_SSH = r"(?:dev\.azure|vs-ssh\.visualstudio)\.com/v3/([^/]+)/([^/]+)/([^/]+)"
_AZURE_OLD_HOST = r"^([^./]+)\.visualstudio\.com/(?:defaultcollection/)?"
_BITBUCKET_SERVER_HTTP = r"([^/]+)/(?:bitbucket/|stash/|git/)?scm/([^/]+/[^/]+)"
_NOT_BITBUCKET_SERVER = ("gitlab.com/", "github.com/")
"""On these services, `scm` in a path is an ordinary group or user."""


def normalise_remote(url: str) -> str:
    """`host/path`, which is the same for all of a repository's ssh and https URLs."""
    return canonical(location(url))


def location(url: str) -> str:
    """A URL as `host/path`, without its scheme, credentials, port or `.git`."""
    match = re.fullmatch(r"[\w+.-]+://(?:[^/]*@)?([^/:]*)(?::\d*)?/(.*)", url) or re.fullmatch(
        r"(?:[^/]*@)?([^/:]{2,}):(.*)", url
    )
    place = (
        f"{match[1]}/{match[2].lstrip('/')}".lower()
        if match and match[1]
        else url.removeprefix("file://")
    )
    return place.rstrip("/").removesuffix(".git").rstrip("/")


def canonical(place: str) -> str:
    """The usual `location` of a repository, for services whose ssh and https URLs differ."""
    host, slash, path = place.partition("/")
    if (prefix := host.partition(".")[0]) in ("ssh", "altssh", "www") and host.count(".") > 1:
        place = host.removeprefix(f"{prefix}.") + slash + path
    # The checks before each pattern save the hook compiling it.
    if host.endswith((".azure.com", ".visualstudio.com")):
        return _azure(place.replace(" ", "%20").replace("/_ssh/", "/_git/"))
    may_be_bitbucket = "/scm/" in place and not place.startswith(_NOT_BITBUCKET_SERVER)
    if may_be_bitbucket and (match := re.fullmatch(_BITBUCKET_SERVER_HTTP, place)):
        return f"{match[1]}/{match[2]}"
    return place.replace("/_ssh/", "/_git/")  # Azure DevOps Server


def spellings(place: str) -> list[str]:
    """`place`, then its canonical form, then the other common locations of the same repository.

    Memark 0.1 made a project's key from whichever location its clone had.
    """
    usual = canonical(place)
    host, _, path = usual.partition("/")
    others = [f"{prefix}.{usual}" for prefix in ("ssh", "altssh", "www")]
    if host == "dev.azure.com":
        organisation, _, rest = path.partition("/")
        others += [f"{organisation}.visualstudio.com/{rest}"]
        ssh_path = "v3/" + path.replace("/_git/", "/")
        others += [f"ssh.dev.azure.com/{ssh_path}", f"vs-ssh.visualstudio.com/{ssh_path}"]
    elif not usual.startswith(_NOT_BITBUCKET_SERVER):
        others.append(f"{host}/scm/{path}")
    return list(dict.fromkeys([place, usual, *others]))


def _azure(place: str) -> str:
    """Azure DevOps, as `dev.azure.com/organisation/project/_git/repository`."""
    if match := re.fullmatch(_AZURE_SSH, place):
        return "dev.azure.com/{}/{}/_git/{}".format(*match.groups())
    place = re.sub(_AZURE_OLD_HOST, r"dev.azure.com/\1/", place)
    place = re.sub(r"/_git/(?:_full|_optimized)/", "/_git/", place)
    # A repository that is named like its project may leave the project out.
    return re.sub(r"^([^/]+/[^/]+)/_git/([^/]+)$", r"\1/\2/_git/\2", place)
