import pytest

from memark.text.language.strength import infer

LISTING = "## Layout\n\n" + "".join(f"- `src/{name}/` - the {name} code\n" for name in "abcde")


@pytest.mark.parametrize(
    "text",
    [
        LISTING + "- `gen/` — written by make, do not edit\n",
        LISTING.replace("`", "") + "| api/schema.sql | must match the models |\n",
        "## TypeError: path must be a string\n\nPass str(path).",
        "## Port is taken\n\nIf you see EADDRINUSE, make sure that the old server has stopped.",
        '## The build fails with "do not know how to make all"\n\nRun cmake first.',
        "## Blank page after a deploy\n\nFix: you must clear the CDN's cache.",
        "## 安装时报错\n\n必须先升级 Node。",
    ],
)
def test_one_word_makes_no_rule_of_a_listing_or_a_fix(text):
    assert infer(text).strength == "fact"


@pytest.mark.parametrize(
    "text",
    [
        LISTING + "\nNever edit these by hand.",
        "## Banned\n\n" + "".join(f"- `{name}`: never call it\n" for name in "abcde"),
        "## Generated\n\n- `gen/` - do not edit",
        "## Error handling\n\nHandlers must catch ValueError.",
        "## Exports\n\nFunctions must be declared. Exception: React components.",
        "## Tests must not fail on CI",
        "## Commits\n\nA subject must start with its type.\n\n- fix: a bug\n- feat: a feature",
        "## EACCES on install\n\nNever use sudo with npm.",
    ],
)
def test_a_real_rule_beside_a_listing_or_an_error_stays_one(text):
    assert infer(text).strength == "rule"
