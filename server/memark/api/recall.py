"""Operations on what a model gets to see."""

from memark.api.operation import Operation
from memark.library.library import Library
from memark.recall.injection import Injection, snapshot


def inject(library: Library) -> Injection:
    """The text that a model would be given."""
    settings, project = library.settings(), library.project()
    return snapshot(
        library.index, project and project.key, int(settings.max_chars * settings.inject_ratio)
    )


OPERATIONS = (Operation("inject", inject),)
