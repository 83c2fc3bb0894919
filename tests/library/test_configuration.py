import pytest

from tests.support.world import ROOT


def test_every_setting_is_listed_with_a_description(world):
    state = world.op("config.get")
    assert [setting["key"] for setting in state["settings"] if setting["description"]] == list(
        state["values"]
    )


@pytest.mark.slow
def test_the_commands_set_get_and_reset_a_setting(world):
    assert world.json("config", "set", "injectRatio", ".5")["values"]["injectRatio"] == 0.5
    assert world.run("config", "get", "injectRatio").stdout == "0.5\n"
    assert "0.1 … 1" in world.run("config", "set", "injectRatio", "80", expect=1).stderr
    assert world.json("config", "unset", "injectRatio")["values"]["injectRatio"] == 0.8


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ({"recycleDays": -1}, "bad-setting"),
        ({"paused": []}, "bad-setting"),
        ({"semanticModel": "\ud800"}, "bad-setting"),
        ({"syncUrl": "https://me:password@example.invalid/"}, "bad-setting"),
        ({"sessionDefaultFolders": ["nope"]}, "unknown-folder"),
        ({"colour": 1}, "unknown-setting"),
    ],
)
def test_one_bad_value_saves_none(world, values, code):
    error = world.refusal("config.set", values={"maxChars": 5000, **values})
    assert (error.code, "password" in error.message) == (code, False)
    assert world.op("config.get")["values"]["maxChars"] == 12_000


def test_default_folders_can_be_given_by_name(world):
    folder = world.op("show", id=world.op("add", title="A", folder="Work")["id"])["folderId"]
    state = world.op("config.set", key="sessionDefaultFolders", value='["Work"]')
    assert state["values"]["sessionDefaultFolders"] == [folder]


@pytest.mark.slow
def test_a_variable_that_is_not_valid_is_reported_and_the_saved_value_holds(world, monkeypatch):
    world.op("config.set", key="maxChars", value=5000)
    monkeypatch.setenv("MEMARK_MAX_CHARS", "lots")
    done = world.run("config", "get", "maxChars")
    assert (done.stdout, "MEMARK_MAX_CHARS" in done.stderr) == ("5000\n", True)
    assert "lots" in world.run("errors").stdout


def test_the_manual_lists_every_setting_with_its_variable(world):
    manual = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    for setting in world.op("config.get")["settings"]:
        assert f"| `{setting['key']}` |" in manual
        assert (setting["variable"] or "") in manual


@pytest.mark.slow
def test_a_negative_number_is_refused_as_out_of_range(world):
    for command in (["config", "set", "recycleDays"], ["retention"]):
        assert "0 … 3650" in world.run(*command, -1, expect=1).stderr
    assert "kept for 7 days" in world.run("retention", 7).stdout


@pytest.mark.slow
def test_the_sync_reminder_reaches_no_model_even_once_it_is_accepted(world):
    world.op("samples.seed")
    world.op("accept", all=True, apply=True)
    assert "needs sync" not in world.json("inject", "--all")["text"]
