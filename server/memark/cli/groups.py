"""Click classes that parse Memark's command line and lay out its help."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import click

from memark.messages import tr

_OPTION = re.compile(r"--?[A-Za-z][A-Za-z0-9_-]*(=\S*)?")
_AS_JSON = "memark.json"
_LIST_ALL = "memark.list-all"


class Root(click.Group):
    """Lists the daily commands or all by section, and accepts `--json` before a command's name."""

    def __init__(
        self, *given: Any, daily: Sequence[str], sections: Mapping[str, Sequence[str]], **named: Any
    ) -> None:
        super().__init__(*given, **named)
        self.params.append(
            click.Option(
                ["--help-all"],
                is_flag=True,
                is_eager=True,
                expose_value=False,
                callback=_show_all_commands,
                help="Show every command and exit.",
            )
        )
        self._daily = daily
        self._sections = sections

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_AS_JSON] = "--json" in args
        return super().parse_args(ctx, _move_json_after_command(args))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if ctx.meta[_AS_JSON]:
                echo_error("bad-usage", error.format_message())
            raise

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        listed = {name for names in self._sections.values() for name in names}
        others = sorted(self.commands.keys() - listed)
        list_all = ctx.meta.get(_LIST_ALL)
        sections = {**self._sections, "Other": others} if list_all else {"Commands": self._daily}
        widest = max(len(name) for names in sections.values() for name in names)
        for heading, names in sections.items():
            rows = [
                (name.ljust(widest), self.commands[name].get_short_help_str(limit=200))
                for name in names
            ]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)
        if not list_all:
            formatter.write_paragraph()
            formatter.write_text(
                "Run memark --help-all for the rest, such as sync, share and doctor."
            )


class Listing(click.Group):
    """A group that runs one command, by default `list`, when no other is named."""

    def __init__(self, *given: Any, default: str = "list", **named: Any) -> None:
        super().__init__(*given, **named)
        self._default = default

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = _move_json_after_command(args)
        is_option = args and args[0].startswith("-") and args[0] not in ctx.help_option_names
        if is_option or not (args or ctx.resilient_parsing):  # completion offers the commands
            args = [self._default, *args]
        return super().parse_args(ctx, args)


class _Text(click.types.StringParamType):
    """Text for which the shell completes file names, as it does before Memark's completion is on."""

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[Any]:
        return click.Path().shell_complete(ctx, param, incomplete)


class Command(click.Command):
    """Treats text that cannot be an option, such as -1 or "--force is banned", as an argument."""

    def __init__(self, *given: Any, **named: Any) -> None:
        super().__init__(*given, **named)
        for parameter in self.params:
            if parameter.type is click.STRING:
                parameter.type = _Text()

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, self._arguments_last(args))
        except click.NoSuchOption as error:
            if not any(isinstance(parameter, click.Argument) for parameter in self.params):
                raise
            advice = tr("To pass it as text, put it last, after --.")
            raise click.UsageError(f"{error.format_message()}\n{advice}", ctx) from error

    def _arguments_last(self, args: list[str]) -> list[str]:
        valued = {
            name
            for parameter in self.params
            if isinstance(parameter, click.Option) and not parameter.is_flag
            for name in parameter.opts
        }
        options: list[str] = []
        arguments: list[str] = []
        words = iter(args)
        for word in words:
            if word == "--":
                arguments += words
            elif word in valued:
                if (value := next(words, None)) is None:
                    return [*options, word]
                options += word, value
            elif _OPTION.fullmatch(word) or word.partition("=")[0] in valued:
                options.append(word)
            else:
                arguments.append(word)
        return [*options, "--", *arguments]


def echo_error(code: str, message: str) -> None:
    """Print the error object that `--json` gives in place of a result."""
    click.echo(json.dumps({"error": {"code": code, "message": message}}, ensure_ascii=False))


def _show_all_commands(ctx: click.Context, _option: click.Parameter, given: bool) -> None:
    if given and not ctx.resilient_parsing:
        ctx.meta[_LIST_ALL] = True
        click.echo(ctx.get_help())
        ctx.exit()


def _move_json_after_command(args: list[str]) -> list[str]:
    match args:
        case ["--json", name, *rest] if not name.startswith("-"):
            return [name, "--json", *rest]
    return args
