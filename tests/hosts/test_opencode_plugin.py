"""The installed plugin under Node, with the real hook, for what `opencode run` cannot do."""

import json
import subprocess

import pytest

from tests.support.mcp_agent import running_agent
from tests.support.world import tool

OPENCODE = """
const { Memark } = await import(process.argv[1]);
const client = { session: { get: async () => ({ data: {} }) }, tui: { showToast: async () => {} } };
const plugin = await Memark({ client, directory: process.cwd() });
async function say(sessionID, text) {
  const parts = [{ id: "prt_1", type: "text", text }];
  await plugin["chat.message"]({ sessionID }, { message: { id: "msg_1" }, parts });
  console.log(JSON.stringify(parts.slice(1).map((part) => part.text).join("")));
}
"""

pytestmark = pytest.mark.slow


@pytest.fixture
def play(world):
    """Run JavaScript against the plugin, and return what it added to each message."""
    world.op("add", title="Use pnpm")
    world.op("connect", host="opencode", apply=True)
    world.write(world.home / ".config/opencode/package.json", '{"type": "module"}')
    plugin = (world.home / ".config/opencode/plugins/memark.js").as_uri()

    def play(script):
        command = [tool("node"), "--input-type=module", "-e", OPENCODE + script, plugin]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=120).stdout
        return [json.loads(line) for line in output.splitlines()]

    return play


def test_the_message_after_an_undo_brings_the_snapshot_again(play):
    first, second, after_undo = play("""
        await say("a", "Hello");
        await say("a", "Go on");
        const info = { id: "a", revert: { messageID: "msg_1" } };
        await plugin.event({ event: { type: "session.updated", properties: { info } } });
        await say("a", "Once more");
    """)
    assert "pnpm" in first and (second, after_undo) == ("", first)


async def test_sessions_that_share_a_server_each_get_their_own_proposals(world, play):
    async with running_agent(world, "--host", "opencode") as agent:
        play('await say("a", "One task"); await say("b", "Another task");')
        for session in ("a", "b"):
            call = {"tool": "memark_memory_write", "sessionID": session}
            play(f'await plugin["tool.execute.before"]({json.dumps(call)});')
            proposal = await agent.propose("write", title=f"From {session}", body="")
            assert world.op("show", id=proposal)["session"] == session
