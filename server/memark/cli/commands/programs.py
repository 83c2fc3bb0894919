"""Commands that other programs run: any operation, and the three protocols on stdio."""

import gc
import json
import sys

import click

from memark.api.table import OPERATIONS, call
from memark.cli.console import Console, command, say, working_folder
from memark.hosts.registry import HOST_IDS, HostId
from memark.library.library import Library
from memark.messages import MemarkError, tr


@command()
@click.argument("name", required=False)
@click.argument("request", default="{}", metavar="[JSON]")
def op(console: Console, name: str | None, request: str) -> None:
    """Run an operation with a JSON request, or list all operations.

    Use - to read the request from stdin.
    """
    if name is None:
        described = {operation.name: operation.description for operation in OPERATIONS.values()}
        rows = (f"{key:24}{text.partition('. ')[0].rstrip('.')}" for key, text in described.items())
        console.show({"operations": described}, lambda _: say("\n".join(rows)))
        return
    try:
        arguments = json.loads(sys.stdin.buffer.read() if request == "-" else request)
    except (ValueError, RecursionError) as error:
        raise click.UsageError(tr("The request is not valid JSON: {cause}", cause=error)) from error
    result = call(console.library, name.removeprefix("memark."), arguments)
    console.show(result, lambda _: say(json.dumps(result, ensure_ascii=False, indent=2)))


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, help="Ignored. Some editors always pass it.")
def lsp(stdio: bool) -> None:
    """Run the language server on stdio."""
    from memark.lsp.server import serve

    serve()


@click.command()
@click.option("--host", type=click.Choice(HOST_IDS), help="The host that starts this server.")
@click.option("--no-project", is_flag=True, help="Do not treat the working folder as a project.")
def mcp(host: HostId | None, no_project: bool) -> None:
    """Run the MCP server on stdio."""
    gc.disable()  # collecting garbage would make the SDK's import a fifth slower
    from memark.mcp.server import serve

    gc.freeze()
    gc.enable()
    try:
        serve(Library(cwd=None if no_project else working_folder()), host)
    except (MemarkError, OSError) as error:
        raise click.ClickException(str(error)) from error


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="HOST")
def hook(arguments: tuple[str, ...]) -> None:
    """Handle one of a host's hook events on stdio. memark connect installs this."""
    from memark.hook.main import run

    run(arguments)


COMMANDS = (op, lsp, mcp, hook)
