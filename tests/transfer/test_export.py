import json
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memark.api.table import call
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.store.projects import describe
from memark.text.memory import escape_reserved
from tests.support.world import mem, record

FORMATS = ("json", "markdown")
THEN = {"created": "2026-01-01T00:00:00Z"}
SHELVED = {**THEN, "shelved": "2026-02-01T00:00:00Z"}


@pytest.fixture
def full(world):
    """Every field, scope, shelf and kind of file."""
    everything = {
        "tags": ["a --> b", "标签"],
        "pinned": True,
        "enabled": False,
        "strength": "fact",
        "source": "auto",
        "updated": "2026-01-02T00:00:00Z",
        "session": "s",
        "origin": "/x/AGENTS.md",
        "originKey": "k",
        "originDigest": "d",
        "sourceMemoryIds": [mem(7)],
        "dismissed": ["secret"],
        "notSameTopic": [mem(2)],
        "sections": 1,
        "title": {"unknown": [1]},
    }
    world.write(
        "MEMORY.md",
        record(1, "## All\n\n```\nopen fence\n\n# Top\u2028\x1b[1m  ", **everything, **THEN),
        record(2, "- no heading", **THEN),
        record(3, "- no heading", **THEN),
        record(11, "Setext\n===\nbody", **THEN),
    )
    header = '---\nid: "fld_own"\nname: "a/b: \\"CON\\""\norder: 7\n---'
    world.write("folders/x.md", header, record(4, "### Filed ###", **THEN))
    world.write("workspaces/p-1/folders/empty.md", '---\nid: "fld_e"\nname: "Empty"\norder: 2\n---')
    world.write("workspaces/p-1/project.md", '---\nname: "商店"\nlocalOnly: true\n---')
    world.write("workspaces/p-2/project.md", '---\nname: "Old"\nlinkedTo: "p-1"\n---')
    world.write("workspaces/p-1/folders/x.md", header, record(5, "# Project's", **THEN))
    world.write("workspaces/p-1/2026-01-01.md", record(6, "- 10:00 logged", **THEN))
    world.write("workspaces/p-1/reflections/2026-01-01.md", record(12, "# R\n\nx", **THEN))
    log = {"project": "p-1", "journal": "log", "day": "2025-01-01"}
    world.write("archive.md", record(7, "- old", home=log, mergedInto=mem(1), **SHELVED))
    world.write(
        "inbox.md",
        record(8, "## Proposal", home={}, revises=mem(2), revisesDigest="x", **SHELVED),
        record(9, "## Homeless", **SHELVED),
    )
    gone = {"folder": "fld_gone", "folderName": "Gone"}
    world.write(
        "trash.md", record(10, "## Binned", home=gone, purgeAfter="2999-01-01T00:00:00Z", **SHELVED)
    )
    return world


def state(library):
    library.refresh()
    index, layout = library.index, library.layout
    return (
        {
            entry.id: (entry.text, meta_of(entry), entry.home, entry.shelf)
            for entry in index.select()
        },
        [(folder.id, folder.name, folder.order, len(folder.paths)) for folder in index.folders()],
        [describe(layout, key)._replace(root=None) for key in layout.project_keys()],
    )


@pytest.mark.parametrize("form", FORMATS)
def test_an_export_arrives_with_every_field_scope_folder_shelf_and_id(full, form, tmp_path):
    path = str(tmp_path / "backup")
    assert full.op("export", format=form, trash=True, path=path)["count"] == 12
    other = Library(str(tmp_path / "other"))
    assert call(other, "import", {"path": path, "apply": True})["added"] == 12
    assert state(other) == state(full.library)
    assert "linkedTo" in (tmp_path / "other/workspaces/p-2/project.md").read_text()
    for library in (other, full.library):
        assert call(library, "import", {"path": path, "apply": True})["skipped"] == 12
    assert state(other) == state(full.library)


@pytest.mark.slow
@settings(max_examples=25)
@given(st.lists(st.text('#-=` \t\n<!>a中\u2028\x0c\x1f\\"', min_size=1), min_size=1, max_size=4))
def test_any_text_survives_the_round_trip(texts):
    with tempfile.TemporaryDirectory() as folder:
        with open(f"{folder}/MEMORY.md", "w", encoding="utf-8", newline="") as file:
            file.writelines(
                record(n, escape_reserved(text + "."), **THEN) for n, text in enumerate(texts)
            )
        library = Library(folder)
        for form in FORMATS:
            other = Library(f"{folder}/{form}")
            text = call(library, "export", {"format": form})["text"]
            call(other, "import", {"text": text, "apply": True})
            assert state(other) == state(library)
            other.index.close()
        library.index.close()


@pytest.mark.parametrize("form", FORMATS)
def test_an_old_export_revives_and_reverts_nothing(world, form):
    ids = [world.op("add", title=title, folder=title)["id"] for title in "ABC"]
    text = world.op("export", format=form)["text"]
    world.op("edit", id=ids[0], body="newer")
    world.op("trash", ids=ids[1:], apply=True)
    world.op("purge", ids=ids[2:], apply=True)
    before = state(world.library)
    result = world.op("import", text=text, apply=True)
    assert result["reasons"] == {"older": 1, "trashed": 1, "purged": 1}
    assert state(world.library) == before


@pytest.mark.parametrize("form", FORMATS)
def test_an_export_that_was_edited_proposes_the_edit_once(world, form):
    world.write("MEMORY.md", record(1, "### Port\n\n8080", **THEN))
    text = world.op("export", format=form)["text"].replace("8080", "9090")
    assert [world.op("import", text=text, apply=True)["revised"] for _ in "12"] == [1, 0]
    assert world.op("show", id=mem(1))["body"] == "8080"
    assert world.titles("inbox") == ["Port"]


def test_the_trash_is_left_out_unless_it_is_asked_for(full):
    assert "Binned" not in full.op("export")["text"]


def test_blocks_without_an_anchor_and_damaged_records_are_exported_too(world):
    world.write("MEMORY.md", "## Legacy\n\nx\n", record(1, "<!-- meta: {oops -->\n## Broken"))
    text = world.op("export")["text"]
    legacy, broken = json.loads(text)["items"]
    assert (legacy["title"], legacy["enabled"], broken["enabled"]) == ("Legacy", True, False)
    assert "## Broken" in broken["body"]
    assert world.op("import", text=text)["added"] == 0


@pytest.mark.slow
def test_an_export_says_which_files_it_lacks(world):
    world.write("MEMORY.md", record(1, "## Kept"))
    world.write("folders/latin.md", "## Café".encode("latin-1"))
    gone = world.write("folders/gone.md", record(2, "## Gone"))
    world.titles()
    gone.unlink()
    done = world.run("export")
    assert json.loads(done.stdout)["count"] == 1
    assert [name in done.stderr for name in ("latin", "gone", "MEMORY")] == [True, True, False]


@pytest.mark.slow
def test_the_command_prints_the_exact_document_and_overwrites_no_file_unasked(full):
    printed = full.run("export", "--format", "markdown").stdout
    assert "\x1b[1m" in printed
    assert len(full.json("export")["items"]) == 11
    full.run("export", "-o", "out.md")
    assert (full.project / "out.md").read_text().startswith("---\n")
    assert "exists" in full.run("export", "-o", "out.md", expect=1).stderr
    own = str(full.root / "MEMORY.md")
    assert full.refusal("export", path=own, overwrite=True).code == "own-library"


@pytest.mark.slow
def test_the_help_recommends_an_output_file_since_powershell_redirects_as_utf16(world):
    text = world.run("export", "--help").stdout
    assert "Use -o" in text and "PowerShell" in text
    world.op("add", title="部署", body="周五不发布。")
    world.run("export", "-o", "saved.json")
    saved = (world.project / "saved.json").read_bytes().decode()
    assert "周五不发布。" in saved
    assert world.op("import", path="saved.json")["skipped"] == 1
    world.write(world.project / "redirected.json", saved.encode("utf-16"))
    assert world.refusal("import", path="redirected.json").code == "not-utf8"
