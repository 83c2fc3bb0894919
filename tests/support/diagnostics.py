"""Running the quick rules on a library file, and applying their fixes."""

from memark.diagnostics import runner
from memark.diagnostics.model import File
from memark.library.files import served
from memark.text.edits import apply_edits


def diagnose(world, text, name="MEMORY.md"):
    """The diagnostics of a file with this text, except those about missing anchors."""
    source = served.read_source(world.library, str(world.write(name, text)))
    found = runner.diagnose(File(world.library, source))
    return [diagnostic for diagnostic in found if diagnostic.code != "legacy-block"]


def applied(text, fix):
    return apply_edits(text.encode(), fix.edits).decode()


def fixed(world, text):
    """Apply the first fix of the first diagnostic until no diagnostic is left."""
    for _ in range(10):
        if not (found := diagnose(world, text)):
            break
        text = applied(text, found[0].fixes()[0])
    return text
