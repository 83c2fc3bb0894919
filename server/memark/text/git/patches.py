"""The files that a patch changes. The hook's quick test imports this module."""


def changed_files(patch: str) -> tuple[list[str], list[str]]:
    """The files written and those removed, by a unified diff or by a patch in Codex's format."""
    written: list[str] = []
    removed: list[str] = []
    is_codex = "*** Begin Patch" in patch
    previous = ""
    for line in patch.split("\n"):
        if is_codex:
            action, _, path = line.rstrip().partition(": ")
            if action in ("*** Add File", "*** Update File", "*** Move to"):
                written.append(path.strip())
            elif action == "*** Delete File":
                removed.append(path.strip())
        elif line.startswith("+++ ") and previous.startswith("--- "):
            old, new = (header[4:].partition("\t")[0].strip() for header in (previous, line))
            if new == "/dev/null":
                removed.append(old.removeprefix("a/"))
            else:
                written.append(new.removeprefix("b/"))
        previous = line
    return written, removed
