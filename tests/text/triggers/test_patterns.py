import random
import subprocess

import pytest

from memark.hook.quick_test import has_any
from memark.text.triggers import validation, wording
from memark.text.triggers.matching import (
    folded,
    keywords,
    match_command,
    match_error,
    match_path,
    required_words,
)
from memark.text.types import When


def has_keyword(kind, pattern, text):
    return any(word in folded(text) for word in keywords(When(**{kind: (pattern,)}))[kind])


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        ("*.py", ["a.py", "src/deep/a.py", "src/.py"], ["a.pyc", "a.PY"]),
        ("/Makefile", ["Makefile"], ["src/Makefile"]),
        ("./src/*.ts", ["src/a.ts"], ["src/a/b.ts", "web/src/a.ts"]),
        ("build/", ["build/", "web/build/a.js"], ["build", "rebuild/a.js"]),
        ("**/generated/**", ["generated/a", "api/generated/b/c", "api/generated/"], ["generated"]),
        ("src/**/*.{ts,tsx}", ["src/a.ts", "src/b/c.tsx"], ["src/a.js", "a.ts"]),
        ("{docs/{en,zh},README.md}", ["docs/zh/a.md", "web/README.md"], ["web/docs/en/a.md"]),
        ("app/[id]/page.tsx", ["app/[id]/page.tsx", "app/i/page.tsx"], ["app/x/page.tsx"]),
        ("{{name}}/setup.py", ["{{name}}/setup.py"], ["name/setup.py"]),
        (r"v[^0-4]?\*.txt", ["v51*.txt"], ["v41*.txt", "v51a.txt"]),
        ("文档/caf\u00e9.md", ["文档/cafe\u0301.md"], ["文档/cafe.md"]),
        ("**", ["a", "a/b"], []),
    ],
)
def test_a_path_pattern_matches(pattern, matching, others):
    assert validation.problem("paths", pattern) is None
    assert [path for path in matching + others if match_path([pattern], path)] == matching
    assert all(has_keyword("paths", pattern, path) for path in matching)


def test_the_last_matching_path_decides():
    patterns = ["src/**", "!*.test.ts", "src/e2e/"]
    assert match_path(patterns, "src/a.ts") == "src/**"
    assert match_path(patterns, "src/a.test.ts") is None
    assert match_path(patterns, "src/e2e/a.test.ts") == "src/e2e/"
    assert match_path(patterns, "SRC/A.TS", ignore_case=True) == "src/**"


@pytest.mark.slow
def test_paths_match_as_git_ignores_them(tmp_path):
    rng = random.Random(7)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    names = ["a", "b", "ab", "a.c", ".b"]
    paths = sorted({"/".join(rng.choices(names, k=rng.randint(1, 4))) for _ in range(200)})
    for _ in range(60):
        segments = rng.choices([*names, "*", "**", "a*", "*.c", "?", "[ab]"], k=rng.randint(1, 3))
        pattern = rng.choice(["", "/"]) + "/".join(segments) + rng.choice(["", "", "/"])
        (tmp_path / ".gitignore").write_text(pattern)
        ignored = subprocess.run(
            ["git", "-c", "core.excludesFile=", "check-ignore", *paths],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        ).stdout.split()
        assert [path for path in paths if match_path([pattern], path)] == ignored, pattern


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        ("npm install", ["npm -g install x", "/usr/bin/npm install"], ["pnpm install", "npm"]),
        ("npm install", [r"C:\node\npm.cmd install"], ["echo npm install", "npm installer"]),
        ("git push --force", ["git -C a push b --force"], ["git push --force-with-lease"]),
        ("git push --force*", ["git push --force-with-lease"], ["git --force push"]),
        ("./scripts/deploy.sh", ["scripts/deploy.sh", "/a/scripts/deploy.sh x"], ["deploy.sh"]),
        ("python* -m pip", ["python3.12 -m pip list"], ["ipython -m pip"]),
        ("* --no-verify", ["git commit --no-verify"], ["--no-verify"]),
        ("rm -rf", ["rm -fr a", "rm -f a -r", "rm -rfv a"], ["rm -r a", "rm -f rf", "rm -RF a"]),
        ("git push -f", ["git push -uf origin"], ["git -f push", "git push -oforce", "git push"]),
        ("rm -r -f /", ["rm -rf /"], ["rm / -rf"]),
        ("find -delete", ["find . -delete"], ["find -d -e -l -t"]),
        ("helm --env prod", ["helm --env=prod"], ["helm --env=dev"]),
        ("helm --env=prod*", ["helm --env production"], ["helm --env dev prod"]),
        ("a b b", ["a b c b"], ["a b"]),
    ],
)
def test_a_command_pattern_matches(pattern, matching, others):
    assert validation.problem("commands", pattern) is None
    assert [
        line for line in matching + others if match_command([pattern], line.split())
    ] == matching
    assert all(has_keyword("commands", pattern, line) for line in matching)


def test_quotes_keep_a_word_of_a_command_pattern_together():
    pattern = "psql '*DROP TABLE*; *'"
    assert validation.problem("commands", pattern) is None
    assert match_command([pattern], ["psql", "-c", "DROP TABLE a; SELECT 1"])
    assert not match_command([pattern], ["psql", "DROP", "TABLE"])


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        ("EADDRINUSE", ["Error: listen eaddrinuse :::3000"], ["EADDR INUSE"]),
        ("TypeError: x is", ["\x1b[31mTypeError\x1b[0m:x\r\n   is null"], ["TypeError: y is"]),
        ("module * not found", ["Module 'a'\nnot found"], ["not found: module a"]),
        ("超时", ["连接超 时。"], ["超过时间"]),
    ],
)
def test_an_error_pattern_matches(pattern, matching, others):
    assert validation.problem("errors", pattern) is None
    assert [text for text in matching + others if match_error([pattern], text)] == matching
    assert all(has_keyword("errors", pattern, text) for text in matching)


@pytest.mark.parametrize(
    ("pattern", "text"), [("demo \u0301x", "demo \u0301x"), ("404 gone", "\x1b[404 gone")]
)
def test_the_quick_test_finds_the_words_of_an_error_that_matches(pattern, text):
    assert match_error([pattern], text)
    assert has_any(required_words(When(errors=(pattern,)))["errors"], text)


def test_patterns_that_would_make_a_regular_expression_backtrack_finish():
    assert not match_path(["*a" * 100 + "b", "**/" * 90 + "b"], "/".join(["a" * 200] * 40))
    assert not match_command(["x " + "*a" * 100 + "b"], ["x", "a" * 100_000])
    assert not match_error(["a*" * 100 + "b"], "a" * 100_000)


@pytest.mark.parametrize(
    ("kind", "pattern", "cause"),
    [
        ("paths", " ", "empty"),
        ("paths", "a" * 301, "at most 300"),
        ("paths", "a\u200bb", "invisible"),
        ("paths", "^src/.+", "regular expression"),
        ("paths", "../other/**", "root of the project"),
        ("paths", "~/notes", "root of the project"),
        ("paths", r"src\api\**", "Separate folders"),
        ("paths", "*.{ts,tsx", "no partner"),
        ("paths", "[a-z", "no partner"),
        ("paths", "[[:digit:]]", "Named classes"),
        ("paths", "{a,b}" * 50, "more than 64"),
        ("paths", "/", "names no file"),
        ("commands", "curl * | sh", "one command"),
        ("commands", "cd a && make", "one command"),
        ("commands", "echo 'a", "quote"),
        ("commands", "--force", "name of a program"),
        ("commands", "CI=1 make", "name of a program"),
        ("commands", "*", "name of a program"),
        ("errors", "Cannot find .* here", "regular expression"),
        ("errors", "a*", "so short"),
    ],
)
def test_a_bad_pattern_is_explained_and_has_no_effect(kind, pattern, cause):
    assert cause in validation.problem(kind, pattern)
    assert not validation.usable(When(**{kind: (pattern,)}))


def test_the_condition_in_words():
    when = When(("src/**", "!*.md"), ("npm i", "yarn"), ("EPERM",))
    assert wording.condition(when) == (
        "working on `src/**` (except `*.md`) or running `npm i`, `yarn` or seeing the error `EPERM`"
    )
    assert wording.condition(When()) == ""
