import os
import shutil
import subprocess
from urllib.parse import quote

import pytest
from dulwich.repo import Repo

from memark.sync.remotes.git import transport
from tests.support.world import anchor
from tests.sync import servers
from tests.sync.machine import converge
from tests.sync.servers import PASSWORD, USER


@pytest.fixture
def website(world, tmp_path, bare):
    """Commits as a Git host's editor does. A file's change is a function of its text, or None."""

    def commit(changes, branch="main"):
        clone = tmp_path / "clone"
        shutil.rmtree(clone, ignore_errors=True)
        world.git("clone", bare, clone)
        for pattern, change in changes.items():
            file = next(clone.glob(pattern), clone / pattern)
            text = change(file.read_text() if file.exists() else "")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink() if text is None else file.write_bytes(text.encode())
        world.git("add", "--all", cwd=clone)
        world.git("commit", "-m", "Edit", cwd=clone)
        world.git("push", "origin", f"HEAD:{branch}", cwd=clone)

    return commit


def refs(world, bare):
    return world.git("for-each-ref", cwd=bare)


def meet(machine, url, **options):
    a, b = (machine(name).use("git", url, **options) for name in "ab")
    a.add("From a"), b.add("From b")
    a.sync(), b.sync(), a.sync()
    assert a.titles() == b.titles() == ["From a", "From b"]
    assert not a.sync()["uploaded"]
    return a, b


def test_a_url_is_decoded_as_git_decodes_it(machine, bare):
    meet(machine, bare.rename(bare.with_name("远程 100%.git")).as_uri())


def test_the_repository_is_sound_and_readable_and_holds_no_settings(world, machine, bare):
    meet(machine, bare.as_uri())
    world.git("fsck", "--strict", cwd=bare)
    assert "## From a" in world.git("show", "HEAD:MEMORY.md", cwd=bare)
    names = world.git("ls-tree", "-r", "--name-only", "HEAD", cwd=bare).split()
    assert [name for name in names if not name.startswith(".memark/state/")] == [
        ".memark/manifest.json",
        "MEMORY.md",
    ]


@pytest.mark.slow
def test_https_with_a_stored_password(world, machine, tmp_path, bare):
    authority, pem = servers.certificate(tmp_path)
    with servers.git_http(tmp_path, pem=pem) as root:
        c = machine("c").use("git", f"{root}remote.git", user=USER, password=PASSWORD)
        assert "CERTIFICATE" in c.sync_error().message
        world.git("config", "--global", "http.sslCAInfo", authority)
        meet(machine, f"{root}remote.git", user=USER, password=PASSWORD)
        c.use("git", f"{root}remote.git", user=USER, password="wrong-one")
        error = c.sync_error()
        assert error.code == "remote-denied" and "wrong-one" not in error.message
        c.use("git", f"{root}absent.git", user=USER, password=PASSWORD)
        assert c.sync_error().code == "not-a-remote"


@pytest.mark.slow
def test_the_credential_helper_is_asked_and_a_prompt_never_is(
    world, machine, tmp_path, bare, monkeypatch
):
    (asker := tmp_path / "ask").write_text(f"#!/bin/sh\ntouch {tmp_path}/asked\n")
    asker.chmod(0o755)
    monkeypatch.setenv("GIT_ASKPASS", str(asker))
    with servers.git_http(tmp_path) as root:
        assert machine("c").use("git", f"{root}remote.git").sync_error().code == "remote-denied"
        assert not (tmp_path / "asked").exists()
        helper = f"!f() {{ echo username={USER}; echo 'password={PASSWORD}'; }}; f"
        world.git("config", "--global", "credential.helper", helper)
        meet(machine, f"{root}remote.git")


@pytest.mark.slow
def test_ssh_with_the_agent(machine, tmp_path, tmp_path_factory, bare, monkeypatch):
    socket = tmp_path_factory.mktemp("agent") / "s"
    agent = subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.PIPE)
    try:
        agent.stdout.readline()
        monkeypatch.setenv("SSH_AUTH_SOCK", str(socket))
        with servers.sshd(tmp_path) as (start, known, key):
            # ssh finds ~/.ssh through the password database, so a private HOME is not enough.
            ssh = "ssh -F /dev/null -o IdentityFile=/dev/null -o GlobalKnownHostsFile=/dev/null"
            c = machine("c").use("git", f"{start}{bare}")
            monkeypatch.setenv("GIT_SSH_COMMAND", f"{ssh} -o UserKnownHostsFile=/dev/null")
            assert "Host key verification failed" in c.sync_error().message
            monkeypatch.setenv("GIT_SSH_COMMAND", f"{ssh} -o UserKnownHostsFile={known}")
            assert c.sync_error().code == "remote-denied"
            subprocess.run(["ssh-add", "-q", key], check=True)
            meet(machine, start + quote(str(bare.rename(bare.with_name("远程 1.git")))))
    finally:
        agent.terminate()
        agent.communicate()


@pytest.mark.slow
@pytest.mark.parametrize("over_http", [False, True])
def test_a_lost_race_is_fetched_merged_and_pushed_again(
    world, machine, tmp_path, bare, monkeypatch, over_http
):
    with servers.git_http(tmp_path) as root:
        login = {"user": USER, "password": PASSWORD} if over_http else {}
        a, b = meet(machine, f"{root}remote.git" if over_http else bare, **login)
        a.add("Late"), b.add("Early")
        generate = Repo.generate_pack_data

        def overtaken(*arguments, **options):
            monkeypatch.setattr(Repo, "generate_pack_data", generate)
            b.sync()  # after the branch has been read, and before it is moved
            return generate(*arguments, **options)

        monkeypatch.setattr(Repo, "generate_pack_data", overtaken)
        a.sync(), b.sync()
    assert a.titles() == b.titles() == ["Early", "From a", "From b", "Late"]
    assert world.git("rev-list", "--count", "main", cwd=bare).strip() == "4"


@pytest.mark.slow
def test_a_push_that_a_hook_rejects_is_an_error(machine, tmp_path, bare):
    (bare / "hooks").mkdir(exist_ok=True)
    (bare / "hooks/pre-receive").write_text("#!/bin/sh\necho main is protected >&2\nexit 1\n")
    (bare / "hooks/pre-receive").chmod(0o755)
    with servers.git_http(tmp_path) as root:
        a = machine("a").use("git", f"{root}remote.git", user=USER, password=PASSWORD)
        a.add("One")
        assert "hook declined. main is protected" in a.sync_error().message
        (bare / "hooks/pre-receive").unlink()
        assert a.sync()["uploaded"]


@pytest.mark.slow
@pytest.mark.parametrize("changed_here", [False, True])
def test_a_lock_that_a_killed_sync_left_in_the_local_copy_is_removed(machine, bare, changed_here):
    a, b = meet(machine, bare)
    (a.root / ".state/sync/git/refs/heads/seen.lock").touch()
    (a if changed_here else b).add("Later")
    b.sync(), a.sync(), b.sync()
    assert a.titles() == b.titles() == ["From a", "From b", "Later"]


def test_a_lock_that_a_killed_sync_left_in_a_repository_at_a_path_is_removed(
    bare, a, b, monkeypatch
):
    monkeypatch.setattr(transport, "STALE_LOCK_SECONDS", 0.1, raising=False)
    (bare / "refs/heads/main.lock").touch()
    a.add("One")
    a.sync(), b.sync()
    assert b.titles() == ["One"]


@pytest.mark.slow
def test_a_lock_that_stays_on_a_server_is_named(machine, tmp_path, bare):
    (bare / "refs/heads/main.lock").touch()
    with servers.git_http(tmp_path) as root:
        a = machine("a").use("git", f"{root}remote.git", user=USER, password=PASSWORD)
        a.add("One")
        assert "main.lock" in a.sync_error().message


@pytest.mark.slow
def test_edits_on_the_website_come_back_as_edits(world, bare, website, a, b):
    edited, deleted = a.add("Edited", "Old."), a.add("Deleted")
    a.add("Filed", folder="Work"), a.add("In a deleted file", project=True)
    converge(a, b)

    def retype(text):
        text = "## Typed there\n\nNew.\n\n" + text[: text.index(f"<!-- memory:{deleted}")]
        return text.replace("Old.", "New.").replace("\n", "\r\n")

    website(
        {
            "MEMORY.md": retype,
            "folders/*.md": lambda text: text.replace('"Work"', "Job"),
            "workspaces/*/MEMORY.md": lambda _: None,
            "README.md": lambda _: "Mine.",
        }
    )
    b.edit(edited, pinned=True)
    converge(a, b)
    for device in (a, b):
        assert device.titles() == ["Edited", "Filed", "In a deleted file", "Typed there"]
        assert (device.show(edited)["body"], device.show(edited)["pinned"]) == ("New.", True)
        assert (device.ids("trash"), device.ids("inbox"), device.folders()) == (
            [deleted],
            [],
            ["Job"],
        )
    assert world.git("show", "main:README.md", cwd=bare) == "Mine."


@pytest.mark.slow
def test_an_older_file_put_back_on_the_website_waits_for_review(world, bare, website, a):
    purged, trashed, disabled = (a.add(title) for title in ("Purged", "Trashed", "Disabled"))
    edited = a.add("Edited", "Old.")
    a.sync()
    old = world.git("show", "main:MEMORY.md", cwd=bare)
    a.do("trash", purged, trashed), a.do("purge", purged)
    a.edit(disabled, enabled=False), a.edit(edited, body="New.")
    a.sync()
    website({"MEMORY.md": lambda _: old})
    a.sync()
    assert (a.ids(), a.show(edited)["body"]) == ([edited], "New.")
    assert a.titles("inbox") == ["Disabled", "Edited", "Purged", "Trashed"]


def test_an_edit_on_the_website_can_conflict(website, a):
    key = a.add("One", "Old.")
    a.sync()
    website({"MEMORY.md": lambda text: text.replace("Old.", "There.")})
    a.edit(key, body="Here.")
    assert a.sync()["conflicts"] == 1
    assert {a.show(version)["body"] for version in (key, *a.ids("inbox"))} == {"Here.", "There."}


@pytest.mark.parametrize(
    ("path", "change", "code"),
    [
        ("MEMORY.md", lambda text: text + text, "damaged-remote"),
        ("MEMORY.md", lambda text: text.replace('{"created"', "{created"), "damaged-remote"),
        ("inbox.md", lambda _: f'{anchor(1)}\n<!-- meta: {{"home":{{"project":"../.."}}}} -->\nOut\n', "damaged-remote"),
        (".memark/state/*", lambda text: text[:-20], "damaged-remote"),
        (".memark/state/*", lambda _: None, "damaged-remote"),
        (".memark/manifest.json", lambda _: None, "damaged-remote"),
        (".memark/manifest.json", lambda text: text.replace('"version": 1', '"version": 2'), "newer-remote"),
    ],
)  # fmt: skip
def test_a_spoiled_repository_stops_the_sync_and_is_left_alone(
    world, bare, website, a, path, change, code
):
    a.add("One")
    a.sync()
    website({path: change})
    before = refs(world, bare)
    a.add("Two")
    assert a.sync_error().code == code
    assert refs(world, bare) == before


def test_a_tree_that_points_outside_is_refused(world, bare, a):
    def git(*arguments, given):
        done = subprocess.run(
            ["git", *arguments], cwd=bare, input=given, capture_output=True, text=True, check=True
        )
        return done.stdout.strip()

    blob = git("hash-object", "-w", "--stdin", given="../../elsewhere.md")
    inner = git("mktree", given=f"100644 blob {blob}\tMEMORY.md\n")
    for entry in (f"040000 tree {inner}\t..\n", f"120000 blob {blob}\tMEMORY.md\n"):
        commit = world.git("commit-tree", "-m", "x", git("mktree", given=entry), cwd=bare).strip()
        world.git("update-ref", "refs/heads/main", commit, cwd=bare)
        assert a.sync_error().code == "unsafe-remote"


@pytest.mark.parametrize("branch", ["main", "master"])
def test_a_repository_that_holds_something_else_is_not_overwritten(world, bare, website, a, branch):
    website({"src/app.py": lambda _: "print()", "MEMORY.md": lambda _: "Theirs"}, branch)
    before = refs(world, bare)
    a.add("One")
    assert a.sync_error().code == "foreign-remote"
    assert refs(world, bare) == before
    assert a.use("git", bare, branch="memory").sync()["uploaded"]
    assert before in refs(world, bare)


@pytest.mark.slow
def test_a_new_repository_may_have_a_readme(website, a, b):
    website({"README.md": lambda _: "# memory", "LICENSE": lambda _: "MIT"})
    a.add("One")
    converge(a, b)
    assert b.titles() == ["One"]


def test_a_checked_out_branch_is_not_pushed_to(world, machine):
    world.git("init", "--initial-branch", "main")
    assert machine("a").use("git", world.project).sync_error().code == "foreign-remote"


@pytest.mark.slow
def test_a_damaged_copy_of_the_repository_is_fetched_again(a, b):
    a.add("One")
    converge(a, b)
    for file in (a.root / ".state/sync/git/objects").glob("??/*"):
        os.chmod(file, 0o600)
        file.write_bytes(b"junk")
    a.add("Two")
    converge(a, b)
    assert b.titles() == ["One", "Two"]


@pytest.mark.parametrize("page", [b"", b"<html>\n<body>Sign in</body></html>"])
def test_a_login_page_is_not_an_empty_repository(machine, page):
    with servers.answering(lambda *_: (200, {"Content-Type": "text/html"}, page)) as url:
        assert machine("a").use("git", f"{url}x.git").sync_error().code == "not-a-remote"


def test_a_dead_server_or_a_missing_folder(machine, tmp_path):
    a = machine("a").use("git", f"http://127.0.0.1:{servers.closed_port()}/x.git")
    assert a.sync_error().code == "remote-unreachable"
    assert a.use("git", tmp_path / "absent").sync_error().code == "not-a-remote"


def test_a_sha256_repository_is_refused_with_the_cause(world, machine, tmp_path):
    for name in ("empty.git", "used.git"):
        world.git("init", "--bare", "--object-format=sha256", tmp_path / name)
    world.git("init", "--object-format=sha256", "--initial-branch=main")
    world.git("commit", "--allow-empty", "--message=First")
    world.git("push", tmp_path / "used.git", "main")
    a = machine("a")
    a.add("One")
    with servers.git_http(tmp_path) as root:
        for name in ("empty.git", "used.git"):
            assert "SHA-256" in a.use("git", tmp_path / name).sync_error().message
            a.use("git", root + name, user=USER, password=PASSWORD)
            assert "SHA-256" in a.sync_error().message
