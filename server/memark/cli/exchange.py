"""Commands for journals, import, export and settings."""

from memark.cli import settings

COMMANDS = (settings.config, settings.errors)
