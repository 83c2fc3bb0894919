"""Setting a memory's citations."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from memark.library.library import Library
from memark.library.lifecycle import overrides
from memark.messages import MemarkError, tr
from memark.store import projects
from memark.text.citations import MAX_CITATIONS, reference
from memark.text.memory import Memory
from memark.text.meta import Meta
from memark.text.types import Citation


def with_citations(
    library: Library, memory: Memory, references: Sequence[str] | None, *, renew: bool = True
) -> Memory:
    """Replace a memory's citations, unless `references` is None.

    Without `renew`, a citation that the memory already has keeps its digest, and so its warning.
    """
    if references is None:
        return memory
    project = memory.home.project if memory.home else None
    cites = cited(library, references, project, () if renew else memory.meta.cites)
    return overrides.marked(evolve(memory, meta=with_cites(memory.meta, cites)), cites=True)


def with_cites(meta: Meta, cites: Iterable[Citation]) -> Meta:
    extra = {key: value for key, value in meta.extra.items() if key != "cites"}
    return evolve(meta, cites=tuple(dict.fromkeys(cites)), extra=extra)


def cited(
    library: Library, references: Sequence[str], project: str | None, kept: Sequence[Citation] = ()
) -> tuple[Citation, ...]:
    """Cite code as it is in the project's checkout. A global memory uses the current one."""
    wanted = list(dict.fromkeys(filter(None, map(str.strip, references))))
    if len(wanted) > MAX_CITATIONS:
        raise MemarkError(
            "bad-citation", tr("A memory can have at most {limit} citations.", limit=MAX_CITATIONS)
        )
    known = {reference(citation): citation for citation in kept}
    if new := [given for given in wanted if given not in known]:
        from memark.citations.citing import cite  # most changes need no parser
        from memark.citations.working_tree import WorkingTree

        checkout = projects.checkout(library.layout, library.cwd, project)
        if not (checkout and checkout.root):
            raise MemarkError(
                "no-project", tr("Code can be cited only in a folder of the memory's project.")
            )
        library.layout.create()
        tree = WorkingTree(library.layout, checkout.root, checkout.key)
        known |= {given: cite(tree, given, library.cwd) for given in new}
    return tuple(dict.fromkeys(known[given] for given in wanted))
