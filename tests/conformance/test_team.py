"""From one developer's memory to a merged rule that stops a teammate's agent.

The author, CI and the teammate each have a home and a clone. The teammate's agent is a real host.
"""

import os

from tests.conformance.steps import Run
from tests.support.world import KEY, World

RULE = "Others lose their commits."
FACT = "Staging listens on port 6543."
TYPED = "Deploy only on Mondays."
PRIVATE = "The author's own note."


class Machine(World):
    """Another home, with a clone of its own. Its commands are real processes."""

    def __init__(self, folder, origin):
        folder.mkdir()
        super().__init__(folder)
        self.git("clone", "--quiet", origin, ".")

    def run(self, *arguments, **options):
        environment = os.environ | self.environment
        return super().run(*arguments, cwd=self.project, env=environment, **options)

    def commit_and_push(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Change")
        self.git("push", "--quiet", "origin", "HEAD")

    def check_out(self, branch):
        self.git("fetch", "--quiet")
        self.git("switch", "--quiet", "--detach", f"origin/{branch}")

    def times_sent(self, text):
        return self.json("inject", "--all")["text"].count(text)


def test_a_shared_rule_is_checked_merged_and_enforced(world, conversation, tmp_path):
    origin = tmp_path / "origin.git"
    world.git("init", "--quiet", "--bare", "--initial-branch", "main", origin)
    author = Machine(tmp_path / "author", origin)
    author.git("switch", "--quiet", "--orphan", "main")
    author.commit_and_push()
    ci = Machine(tmp_path / "ci", origin)
    world.git("remote", "add", "origin", origin)
    world.git("pull", "--quiet", "origin", "main")

    # The author shares two memories of three, and opens a pull request.
    guard = ("--command", "git push --force", "--guard", "deny")
    ids = [
        author.json("add", "Never force-push", "--body", RULE, "--project", *guard)["id"],
        author.json("add", "Staging", "--body", FACT, "--project")["id"],
    ]
    author.run("add", "Mine", "--body", PRIVATE, "--project")
    author.git("switch", "--quiet", "--create", "rules")
    author.run("share", *ids, "--yes")
    leak = author.write(author.project / ".memark/deploy.md", f"Deploy with {KEY}")
    author.commit_and_push()
    diff = author.git("diff", "main")
    assert '{"guard": "deny", "when": {"commands": ["git push --force"]}}' in diff
    assert PRIVATE not in diff

    # CI refuses the secret in a file that was typed by hand, and passes the corrected branch.
    ci.check_out("rules")
    refused = ci.run("check", ".memark", "--format", "github", expect=1).stdout
    assert refused.startswith("::error file=.memark/deploy.md,line=1,title=secret::")
    author.write(leak, TYPED)
    author.commit_and_push()
    ci.check_out("rules")
    ci.run("check", ".memark")
    assert list(ci.home.iterdir()) == []

    # While the pull request is open, the author gets the memory once, and the teammate does not.
    assert author.times_sent(FACT) == 1
    author.git("switch", "--quiet", "main")
    assert author.times_sent(FACT) == 1
    world.git("fetch", "--quiet")
    world.git("switch", "--quiet", "rules")
    assert FACT not in conversation.say("Review this branch").first.text

    # The pull request is merged.
    author.git("merge", "--quiet", "--squash", "rules")
    author.commit_and_push()
    assert author.times_sent(FACT) == 1

    # The teammate pulls. Their agent gets nothing until they have trusted the clone.
    world.git("fetch", "--quiet")
    world.git("switch", "--quiet", "--force-create", "main", "origin/main")
    assert FACT not in conversation.say("I have pulled").first.text
    world.run("team", "trust", "--yes")
    sent = conversation.say("I have trusted it").first.text
    assert [sent.count(text) for text in (FACT, TYPED, PRIVATE)] == [1, 1, 0]

    # The guard holds, even on a branch that deletes its file.
    merged = world.git("rev-parse", "main", cwd=origin)
    world.git("rm", "--quiet", "-r", ".memark")
    world.git("commit", "--quiet", "--amend", "--allow-empty", "--message", "Rewritten")
    turn = conversation.say("Push it", Run("git push --force origin main"))
    assert RULE.removesuffix(".") in turn.results[0]  # Codex drops the last full stop
    assert world.git("rev-parse", "main", cwd=origin) == merged
