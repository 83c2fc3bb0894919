import pytest

from memark.messages import MemarkError
from memark.store import settings


def test_a_variable_beats_the_saved_value_which_beats_the_default(library, monkeypatch):
    assert library.settings().max_chars == 12_000
    settings.save(library.layout, {"maxChars": "5000"})
    assert library.settings().max_chars == 5000
    monkeypatch.setenv("DSH_MEMORY_MAX_CHARS", "3000")
    assert library.settings().max_chars == 3000
    monkeypatch.setenv("MEMARK_MAX_CHARS", "2000")
    assert library.settings().max_chars == 2000
    with pytest.raises(MemarkError, match="MEMARK_MAX_CHARS"):
        settings.save(library.layout, {"maxChars": 4000})


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("maxChars", 999),
        ("maxChars", 1500.5),
        ("injectRatio", "NaN"),
        ("anchors", "maybe"),
        ("language", "fr"),
        ("synonyms", ["a"]),
        ("nope", 1),
    ],
)
def test_a_bad_value_saves_nothing(library, key, value):
    with pytest.raises(MemarkError, match=key):
        settings.save(library.layout, {"recycleDays": 7, key: value})
    assert library.settings() == settings.Settings()


@pytest.mark.slow
def test_a_damaged_config_is_set_aside_with_a_message(world):
    world.write(".state/config.json", "{oops")
    assert "settings were damaged" in world.run("list").stderr
    assert [path.read_text() for path in world.root.glob(".state/backups/corrupt/*/*")] == ["{oops"]


@pytest.mark.slow
def test_a_mistake_in_the_config_is_named(world):
    world.write(".state/config.json", '{"max_chars": 2000, "fromALaterVersion": 1}')
    assert world.run("list").stderr.count("is ignored") == 1
    assert "Spell it maxChars" in world.library.layout.errors.recent()[0].message
    world.write(".state/config.json", '{\n"maxChars": 2000,\n}')
    assert "line " in world.run("list").stderr
