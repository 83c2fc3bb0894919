"""Finding the stale paths in projects' memories, and storing them for the hook."""

from memark.diagnostics.repository import Repository
from memark.diagnostics.rules.stale_path import dismissal
from memark.index.entry import LIVE, Entry
from memark.injection import stale_paths
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.store import projects
from memark.text.paths import mentions


def refresh(library: Library) -> None:
    """Check every project that is checked out on this machine. This runs git, so it can be slow."""
    findings = {}
    for key in library.layout.project_keys():
        if root := projects.describe(library.layout, key).root:
            repository = Repository(root)
            for entry in library.index.select(
                f"{LIVE} AND project = ? AND instr(text, '/')", [key]
            ):
                if stale := _stale(entry, repository):
                    findings[entry] = stale
    stale_paths.store(library.layout, findings)


def _stale(entry: Entry, repository: Repository) -> list[stale_paths.StalePath]:
    paths = dict.fromkeys(each.path for each in mentions(entry.text))
    found = filter(None, map(repository.stale, paths))
    return [each for each in found if dismissal(each.path) not in meta_of(entry).dismissed]
