import json

import pytest

from tests.support.agent import Agent


@pytest.mark.slow
def test_messages_that_the_transcript_records_as_removed_bring_the_snapshot_again(world):
    world.op("add", title="Use pnpm")
    world.op("sessions.default", mode="all")
    agent, transcript = Agent(world, "gemini"), world.home / "chat.jsonl"
    removal = '{"$patch":{"removeIds":["one"]}}'
    quoted = json.dumps({"type": "user", "content": removal})
    for record, is_sent in [("{}", True), (quoted, False), (removal, True), ("{}", False)]:
        with transcript.open("a") as file:
            print(record, file=file)
        context = agent.send("BeforeAgent", prompt="Go on", transcript_path=str(transcript))
        assert ("pnpm" in context) is is_sent
