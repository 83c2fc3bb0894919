"""How commands are found on the command line, and listed in its help."""

from collections.abc import Mapping, Sequence
from typing import Any

import click


class Root(click.Group):
    """Lists its commands by section, and takes `--json` before a command's name too."""

    def __init__(self, *given: Any, sections: Mapping[str, Sequence[str]], **named: Any) -> None:
        super().__init__(*given, **named)
        self._sections = sections

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, _json_behind_command(args))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        listed = {name for names in self._sections.values() for name in names}
        others = sorted(self.commands.keys() - listed)
        widest = max(map(len, self.commands))
        for heading, names in (*self._sections.items(), ("Other", others)):
            rows = [
                (name.ljust(widest), self.commands[name].get_short_help_str(limit=200))
                for name in names
            ]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


class Listing(click.Group):
    """A group that runs one command, by default `list`, when no other is named."""

    def __init__(self, *given: Any, default: str = "list", **named: Any) -> None:
        super().__init__(*given, **named)
        self._default = default

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = _json_behind_command(args)
        if not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names):
            args = [self._default, *args]
        return super().parse_args(ctx, args)


def _json_behind_command(args: list[str]) -> list[str]:
    match args:
        case ["--json", name, *rest] if not name.startswith("-"):
            return [name, "--json", *rest]
    return args
