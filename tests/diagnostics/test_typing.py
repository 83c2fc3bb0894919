"""While the user types, rules skip the records that have passed. That must change no result."""

from memark.diagnostics import runner
from memark.diagnostics.model import File
from memark.library.files import served
from tests.support.world import anchor, record

FAULTY = {
    "secret": record(2, "## Staging\n\npassword: hunter2!x9"),
    "hidden-text": record(2, "## Plain\n\nA\u200b\u2060b"),
    "broken-meta": f"{anchor(2)}\n<!-- meta: {{ -->\n## Plain\n\n",
    "misspelt-meta": record(2, "## Plain", Enabled=False),
    "misspelt-heading": record(2, "## Plain\n\n##Heading"),
    "joined-heading": record(2, "## Plain\n\n## Typed below"),
    "bad-trigger": record(2, "## Plain", guard="never"),
    "bad-citation": record(2, "## Plain", cites=1),
    "bad-expiry": record(2, "## Plain", expires="soon"),
    "duplicate-anchor": record(1, "## Plain", Enabled=False),
}


def test_each_keystroke_gets_the_diagnostics_of_a_full_check(world):
    path, passed = str(world.write("MEMORY.md", "")), set()

    def codes(middle):
        text = record(1, "## First") + middle + record(3, "## Last")
        file = File(world.library, served.source(world.library.layout, path, text.encode()))
        quick, full = runner.diagnose(file, None, passed), runner.diagnose(file)
        assert [one[:5] for one in quick] == [one[:5] for one in full]
        return [one.code for one in quick]

    for code, text in FAULTY.items():
        assert codes(record(2, "## Plain")) == []
        assert codes(text) == codes(text) == [code]
    assert codes(record(2, "## Plain", Enabled=False)) == ["misspelt-meta"]
    assert len(passed) >= 3
