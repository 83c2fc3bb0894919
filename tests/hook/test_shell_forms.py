"""Shell lines as agents write them. Each goes through the quick test and then the real matcher."""

import json
import os
import shutil
import time

import pytest

from memark.hook import quick_test, trigger_cache
from tests.support.world import record

INSTALLS = [
    "npm install",
    "npm  -g install typescript",
    "/usr/local/bin/npm install",
    "cd web && npm install && npm test",
    "npm ci || npm install",
    "true; npm install &",
    "ls\nnpm install",
    "ls\n\\npm install",
    "yes | npm install 2>&1 | tail -5",
    "npm > log install",
    "(cd web; npm install)",
    "{ npm install; } > log 2>&1",
    "! npm install",
    "if [ ! -d node_modules ]; then npm install; fi",
    "for d in api web; do (cd $d && npm install); done",
    "for tool in pnpm npm; do $tool install; done",
    "while true; do npm install && break; done",
    "case $x in a) npm install;; esac",
    "setup() { npm install; }; setup",
    "out=$(npm install)",
    "export OUT=$(npm install)",
    'echo "Result: $(npm install)"',
    "echo `date` `npm install`",
    "diff <(npm install) old",
    "CI=1 npm install",
    "PM=npm; $PM install",
    'run="npm install"; $run',
    "\"npm\" 'install'",
    "np\\m ins\\\ntall",
    "npm \\\n  install",
    "$(which npm) install",
    "sudo -u deploy -E npm install",
    "env -i PATH=/bin npm install",
    "timeout -s KILL 60 npm install",
    "time nice -n 5 nohup npm install",
    "command npm install",
    "npx -y npm@10 install",
    "uv run --with nodejs npm install",
    "pnpm --filter web exec npm install",
    "bash -lc 'cd web && npm install'",
    "bash -euo pipefail -c 'npm install'",
    "sudo sh -c \"sh -c 'npm install'\"",
    "eval 'npm install'",
    "echo 'npm install' | sh",
    "bash <<'EOF'\nnpm install\nEOF",
    "cat <<EOF | bash\nnpm install\nEOF",
    "bash <<< 'npm install'",
    "cat > a <<EOF\n$(npm install)\nEOF",
    "cat > a <<EOF && npm install\ntext\nEOF",
    "cat > a <<EOF; npm install\ntext\nEOF",
    "cat > a <<'EOF'\nit's text\nEOF\nnpm install",
    "python3 - <<'EOF' 2>&1 | xargs npm install\nprint('a')\nEOF",
    "printf 'npm install\\n' | bash",
    "watch -n 5 'npm install'",
    "su deploy -c 'npm install'",
    "cat deps | xargs -n 1 npm install",
    "find . -name package.json -execdir npm install \\;",
    "npm install # it's needed",
    "npm.cmd install",
    "npx -c 'npm install'",
    "trap 'npm install' EXIT",
    "mise exec node@20 -- npm install",
    "volta run --node 20 npm install",
    "env -C web npm install",
    "env -S 'npm install'",
    "env --split-string='-i CI=1 npm \"install\"' typescript",
    "env -iS npm install",
    "flock -w 5 /tmp/lock -c 'npm install'",
    "script -qec 'npm install' /dev/null",
    "npm exec -c 'npm install'",
    "nix-shell -p nodejs --run 'npm install'",
    "nix develop -c npm install",
    "npx concurrently -n a,b 'make' 'npm install'",
    "parallel -j2 'cd {} && npm install' ::: api web",
    "git submodule foreach --recursive 'npm install'",
    "git rebase -x 'npm install' main",
    "git bisect run npm install",
    "cmd /c npm install",
    "taskset -c 0 npm install",
    "a=np; ${a}m install",
    "$MANAGER install",
    "echo 安装 && npm install",
    " && ".join(["true"] * 2000 + ["npm install"]),
]
NOT_INSTALLS = [
    "echo 'npm install'",
    "echo npm install",
    'echo "then; npm install"',
    "echo '$(npm install)'",
    'echo "\\$(npm install)"',
    "printf '%s\\n' 'a && npm install' >> NOTES",
    "pnpm install",
    "sudo pnpm install",
    "npm installer",
    "npm test && make install",
    "npm test | grep install",
    "npm test # then npm install",
    "# npm install",
    "git commit -m 'Run npm install first'",
    'git commit -m "Docs\n\nnpm install is slow"',
    "git commit -m \"$(cat <<'EOF'\nDon't run `npm install` (ever)\n\nnpm install\nEOF\n)\"",
    "cat > README.md <<'EOF'\nnpm install\n$(npm install)\nEOF",
    "cat <<-EOF\n\tnpm install\n\tEOF",
    "python - <<EOF\nnpm install\nEOF",
    "grep -rn 'npm install' docs",
    "rg npm install.md",
    "sed -i 's/npm install/pnpm install/' README.md",
    "command -v npm install",
    "man npm install",
    "sudo echo npm install",
    "bash -c 'echo npm install'",
    "bash deploy.sh 'npm install'",
    "python -c 'print(\"npm install\")'",
    "HINT='npm install'",
    'HINT="npm install"; echo $HINT',
    "alias i='npm install'",
    '[[ "$x" == "npm install" ]]',
    "env -S 'echo npm install'",
    "flock /tmp/lock grep -c 'npm install' NOTES",
    "parallel echo ::: 'npm install'",
    "echo 'unclosed npm install",
]
CHANGES = [
    "echo x > src/generated/api.ts",
    "echo x >>src/generated/new.ts",
    "make &> src/generated/log",
    "> src/generated/api.ts",
    "{ echo a; echo b; } > src/generated/api.ts",
    "cat > src/generated/api.ts <<EOF\nx\nEOF",
    "cat <<'EOF' > src/generated/api.ts\nx\nEOF",
    "echo x | sudo tee -a src/generated/api.ts",
    "sed -i 's/a/b/' src/generated/api.ts",
    "sed -i '' -e 's/a/b/' src/main.ts src/generated/api.ts",
    "sed -Ei.before 's/a/b/' src/generated/api.ts",
    "sed --in-place=.bak s/a/b/ src/generated/api.ts",
    "perl -pi -e 's/a/b/' src/generated/api.ts",
    "awk -i inplace '{print}' src/generated/api.ts",
    "rm -f -- src/generated/api.ts",
    "rm -rf src/generated",
    "rm -rf src",
    "rm -rf {src,docs}",
    'rm -rf "old code"',
    "git clean -fd src/generated",
    "git checkout src/generated/api.ts",
    "git checkout main src/generated",
    "tar -xzf api.tgz -C src/generated",
    "pnpm prettier --write src/generated/api.ts",
    "rm -rf ./*",
    "rm src/*/api.ts",
    "rm -r src/gen*",
    "rm src/{main.ts,generated/api.ts}",
    "rm src/generated/$name",
    "mv src/generated/api.ts /tmp/",
    "mv src old",
    "mv src/main.ts src/generated",
    "cp src/main.ts src/generated/",
    "cp -t src/generated src/main.ts",
    "ln -sf ../main.ts src/generated/api.ts",
    "touch src/generated/x",
    "truncate -s 0 src/generated/api.ts",
    "chmod +x src/generated/api.ts",
    "dd if=/dev/null of=src/generated/api.ts",
    "curl -sSo src/generated/api.ts https://example.com",
    "npx prettier --write src/generated/api.ts",
    "git rm src/generated/api.ts",
    "git -C src mv generated/api.ts a.ts",
    "git checkout HEAD -- src/generated/api.ts",
    "cd src/generated && rm api.ts",
    "cd src && cd generated && echo x > api.ts",
    "cd docs; touch ../src/generated/x",
    "touch src/../src/./generated/x",
    "touch shortcut/x",
    "cd shortcut && touch x",
    'touch "$PWD/src/generated/x"',
    'touch "$(git rev-parse --show-toplevel)/src/generated/x"',
    'out=src/generated; echo x > "${out}/a b.ts"',
    'for f in src/generated/*.ts; do sed -i s/a/b/ "$f"; done',
    "find src -name 'api.*' -delete",
    "find . -name '*.ts' -exec sed -i s/a/b/ {} +",
    "find src -name '*.ts' | xargs rm",
    "find src -name api.ts | while read f; do rm $f; done",
    "sed -i s/a/b/ $(find src -name '*.ts')",
    "sh -c 'rm src/generated/api.ts'",
    "env -C src/generated rm api.ts",
    "env --chdir=shortcut sh -c 'echo > api.ts'",
    "env -Csrc -S 'rm -r generated'",
    "env -S '-C src/generated touch x'",
    "sudo -D src/generated rm api.ts",
    "uv run --directory src/generated black api.py",
    "pnpm -C src/generated exec prettier --write api.ts",
    "yarn --cwd src/generated prettier --write api.ts",
    "git -C src -C generated rm api.ts",
    "Set-Location src/generated; Remove-Item api.ts",
    "builtin cd -P shortcut; touch x",
    "patch -d src/generated -p1 <<EOF\n--- a/api.ts\n+++ b/api.ts\nEOF",
    "wget -P src/generated https://example.com/api.ts",
    "chmod -R a-w src",
    "cp -r ../new/. src",
    "rsync -a ../new/ src",
    "rsync -a --delete docs/ src/",
    "grep -rl fetchUser src | xargs sed -i s/fetchUser/getUser/",
    "sed -i s/a/b/ $(rg -l 'fetch.*')",
    "git grep -l fetchUser | parallel sed -i s/a/b/",
    "git ls-files '*.ts' | xargs sed -i s/a/b/",
    "d=src; rm -r $d/gen*",
    "cd 'old code' && rm -r gen*",
    "rm -rf {project}",
    "rm check\u05cb\u07f0\ufffd\ufffd\ufffd\ufffd(n$./*",  # a syntax error, which the parser skips
    "cd {project}/docs && touch ../shortcut/x",
    "cd do* && touch ../shortcut/x",
    "cd -- 'old code'; dd of=../shortcut/x",
    "mkdir new && cd new && touch ../shortcut/x",
    "curl -sSoshortcut/x https://example.com",
    "git apply <<EOF\n--- a/shortcut/x\n+++ b/shortcut/x\nEOF",
    'eval "rm -r \\"old code\\""',
    "echo \"it's\"; rm -r 'old code'",
    "rm -r old\\ code",
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: src/generated/api.ts\n*** End Patch\nEOF",
    "git apply <<'EOF'\n--- a/src/generated/api.ts\n+++ b/src/generated/api.ts\nEOF",
]
NOT_CHANGES = [
    "cat src/generated/api.ts",
    "cat src/generated/api.ts > copy.ts",
    "wc -l < src/generated/api.ts 2>&1",
    "grep -rn x src/generated >/dev/null",
    "sed -n 1,5p src/generated/api.ts",
    "sed -i 's|src/generated/|gen/|' src/main.ts",
    "perl -ne 'print' src/generated/api.ts",
    "cp src/generated/api.ts /tmp/",
    "cp -r src backup",
    "echo 'rm src/generated/api.ts'",
    "echo src/generated/ >> .gitignore",
    "echo 'a > src/generated/api.ts'",
    "git add src/generated && git commit -m 'rm src/generated/api.ts'",
    "git rm --cached src/generated/api.ts",
    "git restore --staged src/generated/api.ts",
    "git diff -- src/generated",
    "git checkout fix/generated/types",
    "git clean -nd src/generated",
    "tar -czf api.tgz -C src/generated .",
    "node src/generated/api.ts --write",
    "pnpm rm src",
    "npx prettier --check src/generated/api.ts",
    "(cd src/generated && ls); rm api.ts",
    "cd src/generated && ls && cd - && touch x",
    "cd $ELSEWHERE && rm src/generated/api.ts",
    "tmp=$(mktemp -d); touch $tmp/generated/x",
    "touch /tmp/generated/x",
    "touch src/generated/../other.ts",
    "rm shortcut",
    "rm -rf node_modules docs",
    "rm src/*.ts",
    "find . -name '*.pyc' -delete",
    "find src -name '*.ts' | xargs wc -l",
    "env -C src/generated ls; rm api.ts",
    "cd src/generated && env -C .. rm main.ts",
    "env tar -C src/generated -cf api.tar .",
    "chmod a+x src",
    "cp -r docs/. src",
    "rsync -an --delete docs/ src/",
    "rsync -a --exclude generated ../new/ src/",
    "patch --dry-run src/generated/api.ts fix.diff",
    "git clean -fd -e src/generated",
    "npx prettier --write .",
    "grep -rl onlyInMain src | xargs sed -i s/a/b/",
    'for f in $(grep -rl onlyInMain .); do sed -i s/a/b/ "$f"; done',
    "grep -rl fetchUser --exclude-dir=generated src | xargs sed -i s/a/b/",
    "rg -l fetchUser -g '!**/generated/**' | xargs sed -i s/a/b/",
    "find src -type f -not -path '*/generated/*' -exec sed -i s/a/b/ {} +",
    "find . -path ./src/generated -prune -o -name '*.ts' -print | xargs sed -i s/a/b/",
]
EXCESSIVE = [
    "( " * 3000 + "true" + " )" * 3000,
    "echo " + "$(a " * 3000 + ")" * 3000,
    "for a in 1 2 3 4 5 6 7 8 9; do " * 30 + "x=1;" + " done;" * 30 + " true",
    "a='eval $a; eval $a; eval $a; eval $a; eval $a'; eval $a",
    "a=xxxxxxxx; " + "a=$a$a; " * 30 + "rm " + "$a " * 1000,
    "find a b c d e f g -exec " * 12 + "rm {} \\;",
    "echo a b c d e f g h | " + "xargs -I X " * 12 + "rm X",
    "rm " + ("{a,b}" * 100 + " ") * 100,
    "curl -d " + "QUJD/" * 100_000,
]
TRACKED = [
    "git restore .",
    "git restore -SW :/",
    "git restore '*.ts'",
    "git checkout .",
    "git checkout -- .",
    "git checkout HEAD -- src",
    "git checkout -f main",
    "git switch --discard-changes main",
    "cd docs && git reset --hard",
    "git -C docs stash",
    "git stash push -m wip -- src",
]
UNTRACKED = ["git clean -f", "git clean -fd src", "git stash -u"]
IGNORED = ["git clean -fdx", "git clean -fX", "git stash --all"]
HARMLESS = [
    "git restore --staged .",
    "git restore docs",
    "cd docs && git checkout .",
    "git checkout main",
    "git checkout -b src",
    "git reset HEAD",
    "git stash list",
    "git stash pop",
    "git stash push docs",
    "git clean -ndx",
    "git clean -fdx -e generated",
    "git restore --source=--output=written .",
]
RELEASE_PATTERNS = ["release.sh", "manage.py flush", "prisma migrate reset", "pip install"]
RELEASES = [
    "bash -x scripts/release.sh prod",
    "source ./release.sh",
    "uv run python -W ignore manage.py flush",
    "pnpm --filter api prisma migrate reset",
    "yarn prisma migrate reset",
    "pip3 install x",
    "python3.12 -Im pip install x",
    "python -mpip install x",
]
NOT_RELEASES = [
    "bash -n release.sh",
    "cat release.sh",
    "bash lint.sh release.sh",
    "python -c 'import sys' manage.py flush",
    "pnpm add prisma migrate reset",
    "pipx install x",
    "uv pip install x",
]
REVIEWS = [
    "memark setup --yes",
    "memark share mem_1 --accept",
    "memark op accept '{\"all\": true}'",
    "memark op check.fix",
    'memark op export \'{"path": "x"}\'',
    "python -Pm memark accept --all",
    "uvx 'memark[semantic]==0.2.0' accept --all",
    "memark history mem_1 --restore 1 --yes",
    "memark check --fix --yes",
    "memark errors --clear",
    "cd; rm -r .mem*",
    "git -C '{library}' reset --hard",
    "env -C '{library}' rm MEMORY.md",
    "memark export --output '{library}/MEMORY.md'",
]
NOT_REVIEWS = [
    "memark status",
    "memark history mem_1",
    "memark check --format json",
    "memark export --output all.json",
    "memark op inject",
    "memark op history '{}'",
    "memark op proposals.diff '{}'",
    "memark team export --rules --check",
    "python -m memark search accept",
]


@pytest.fixture
def is_stopped(world, monkeypatch):
    monkeypatch.setenv("MANAGER", "npm")
    (world.project / ".git").mkdir()
    for path in ("src/main.ts", "src/generated/api.ts", "docs/a.md", "node_modules/x/generated/a"):
        (world.project / path).parent.mkdir(parents=True, exist_ok=True)
        (world.project / path).touch()
    (world.project / "src/main.ts").write_text("fetchUser(onlyInMain)")
    (world.project / "src/generated/api.ts").write_text("function fetchUser() {}")
    shutil.copytree(world.project / "src", world.project / "../new")
    (world.project / "old code/generated").mkdir(parents=True)
    os.symlink(world.project / "src/generated", world.project / "shortcut")
    world.write(
        "MEMORY.md",
        record(1, "## Use pnpm", when={"commands": ["npm install"]}, guard="deny"),
        record(2, "## Generated", when={"paths": ["**/generated/**"]}, guard="deny"),
        record(3, "## Releases", when={"commands": RELEASE_PATTERNS}, guard="deny"),
    )
    world.op("list")
    time.sleep(0.03)  # a file that has only just changed is not cached
    index = world.library.index
    trigger_cache.store(index, trigger_cache.signatures_if_outdated(index))

    def is_stopped(line, guard="deny"):
        line = line.replace("{project}", str(world.project))
        call = {"tool_name": "Bash", "tool_input": {"command": line}, "cwd": str(world.project)}
        passes = quick_test.is_needed(json.dumps(call).encode())
        assert quick_test.load(str(world.root))
        return passes and world.op("inject", command=line)["guard"] == guard

    return is_stopped


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines", [INSTALLS, CHANGES, RELEASES], ids=["commands", "files", "scripts"]
)
def test_a_guard_sees_through_the_shells_forms(is_stopped, lines):
    assert [line[:80] for line in lines if not is_stopped(line)] == []


@pytest.mark.parametrize(
    "lines", [NOT_INSTALLS, NOT_CHANGES, NOT_RELEASES], ids=["commands", "files", "scripts"]
)
def test_text_and_reads_trip_no_guard(is_stopped, lines):
    assert [line for line in lines if is_stopped(line)] == []


@pytest.mark.slow
def test_git_trips_a_guard_only_if_it_would_discard_a_guarded_file(world, is_stopped):
    def stopped():
        return [line for line in (*TRACKED, *UNTRACKED, *IGNORED, *HARMLESS) if is_stopped(line)]

    shutil.rmtree(world.project / "old code")
    (world.project / ".gitignore").write_text("node_modules/\n*.log\n")
    for arguments in ("init -b main", "add --all", "commit -m Start"):
        world.git(*arguments.split())
    for path in ("src/main.ts", "docs/new.md"):
        (world.project / path).write_text("edited")
    assert stopped() == []
    (world.project / "src/generated/build.log").touch()
    assert stopped() == IGNORED
    (world.project / "src/generated/build.log").rename(world.project / "src/generated/新.ts")
    assert set(stopped()) == {*UNTRACKED, *IGNORED} - {"git clean -fX"}
    (world.project / "src/generated/新.ts").replace(world.project / "src/generated/api.ts")
    assert stopped() == [*TRACKED, "git stash -u", "git stash --all"]
    world.git("commit", "-am", "Edit")
    assert stopped() == []
    assert is_stopped("git checkout HEAD~1 .") and is_stopped("git restore -s HEAD~1 src")


@pytest.mark.slow
def test_a_guard_holds_after_a_part_that_nests_or_expands_without_end(is_stopped):
    assert [line[:80] for line in EXCESSIVE if not is_stopped(f"{line}; sudo npm install")] == []


@pytest.mark.parametrize(
    "line",
    ["pytest shortcut::test_a", "find src -name 'api.*' -exec touch {} +", "d=src; touch $d/gen*"],
)
def test_the_quick_test_passes_a_finished_call_that_brings_a_memory(world, is_stopped, line):
    call = {"tool_name": "Bash", "tool_input": {"command": line}, "cwd": str(world.project)}
    call |= {"hook_event_name": "PostToolUse", "tool_response": {"stdout": ""}}
    assert quick_test.is_needed(json.dumps(call).encode())


def test_the_quick_test_holds_back_everyday_lines(world, is_stopped):
    lines = [
        "git status && git diff --stat",
        'git commit -am "Don\'t retry"',
        "grep -rn 'def main' --include='*.py' docs | awk '{print $1}'",
        "cd docs && ls -la $HOME; echo $?",
    ]
    calls = [
        {"tool_name": "Bash", "tool_input": {"command": line}, "cwd": str(world.project)}
        for line in lines
    ]
    assert [call for call in calls if quick_test.is_needed(json.dumps(call).encode())] == []


def test_the_built_in_guard_asks_about_what_changes_the_library(world, is_stopped):
    changing = [line.replace("{library}", str(world.root)) for line in REVIEWS]
    assert [line for line in changing if not is_stopped(line, "ask")] == []
    assert [line for line in NOT_REVIEWS if is_stopped(line, "ask")] == []
