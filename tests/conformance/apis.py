"""The three model APIs that hosts speak: reading a request, and streaming a reply."""

import json
from dataclasses import dataclass, field
from uuid import uuid4

ANSWER = "Done."


@dataclass
class Call:
    name: str
    arguments: dict | str
    """Text for a free-form tool, which only the Responses API has."""
    namespace: str | None = None
    id: str = field(default_factory=lambda: f"call_{uuid4().hex[:20]}")


@dataclass
class Reply:
    calls: list[Call] = field(default_factory=list)
    """With none, the model answers and ends its turn."""
    tokens: int = 1
    """How much of the context it reports as used."""


@dataclass
class Request:
    body: dict = field(repr=False)
    text: str
    """Everything that the model reads, except the definitions of its tools."""
    messages: str = field(repr=False)
    """The part of `text` that is neither a tool call nor a result."""
    tools: dict = field(repr=False)
    """The definitions by name. A tool in a namespace is named `namespace.tool`."""
    results: dict = field(repr=False)
    """The text of each tool result, by the id of its call."""


class Messages:
    """Anthropic's Messages API."""

    @staticmethod
    def accepts(path):
        return path.endswith("/messages")

    @staticmethod
    def read(body):
        parts = [body.get("system")]
        for message in body["messages"]:
            content = message["content"]
            parts += content if isinstance(content, list) else [content]
        calls = [part for part in parts if _kind(part) in ("tool_use", "tool_result")]
        results = {
            part["tool_use_id"]: _text(part.get("content"))
            for part in calls
            if "tool_use_id" in part
        }
        tools = {tool["name"]: tool for tool in body.get("tools", ())}
        return _request(body, parts, calls, tools, results)

    @staticmethod
    def events(reply):
        calls, usage = reply.calls, {"input_tokens": reply.tokens, "output_tokens": 1}
        message = {
            "id": f"msg_{uuid4().hex}",
            "type": "message",
            "role": "assistant",
            "model": "scripted",
        }
        yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
        blocks = [
            (
                {"type": "tool_use", "id": call.id, "name": call.name, "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)},
            )
            for call in calls
        ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": ANSWER})]
        for index, (block, delta) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        stop = {"stop_reason": "tool_use" if calls else "end_turn"}
        yield {"type": "message_delta", "delta": stop, "usage": usage}
        yield {"type": "message_stop"}


class Responses:
    """OpenAI's Responses API."""

    @staticmethod
    def accepts(path):
        return path.endswith("/responses")

    @staticmethod
    def read(body):
        definitions = list(body.get("tools") or ())
        parts = [body.get("instructions")]
        for item in body["input"]:
            definitions += item.get("tools", ())  # added later, as by a search
            parts.append({key: value for key, value in item.items() if key != "tools"})
        calls = [part for part in parts[1:] if "call_id" in part]
        results = {part["call_id"]: _text(part["output"]) for part in calls if "output" in part}
        tools = {}
        for tool in definitions:
            if tool["type"] == "namespace":
                tools |= {f"{tool['name']}.{inner['name']}": inner for inner in tool["tools"]}
            else:
                tools[tool.get("name", tool["type"])] = tool
        return _request(body, parts, calls, tools, results)

    @classmethod
    def events(cls, reply):
        response = {"id": f"resp_{uuid4().hex}"}
        yield {"type": "response.created", "response": response}
        answer = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": ANSWER}],
        }
        for item in [*map(cls._item, reply.calls)] or [answer]:
            yield {"type": "response.output_item.done", "item": item}
        usage = {"input_tokens": reply.tokens, "output_tokens": 1, "total_tokens": reply.tokens + 1}
        yield {"type": "response.completed", "response": {**response, "usage": usage}}

    @staticmethod
    def _item(call):
        if call.name == "tool_search":
            return {
                "type": "tool_search_call",
                "call_id": call.id,
                "execution": "client",
                "arguments": call.arguments,
            }
        item = {"call_id": call.id, "name": call.name, "namespace": call.namespace}
        if isinstance(call.arguments, str):
            return {**item, "type": "custom_tool_call", "input": call.arguments}
        return {**item, "type": "function_call", "arguments": json.dumps(call.arguments)}


class GenerateContent:
    """Google's Gemini API."""

    @staticmethod
    def accepts(path):
        return path.lower().endswith("generatecontent")

    @staticmethod
    def read(body):
        parts = [body.get("systemInstruction")]
        parts += [part for content in body["contents"] for part in content["parts"]]
        calls = [part for part in parts[1:] if part.keys() & {"functionCall", "functionResponse"}]
        responses = (part["functionResponse"] for part in calls if "functionResponse" in part)
        results = {response["id"]: _text(response["response"]) for response in responses}
        groups = (group.get("functionDeclarations", ()) for group in body.get("tools", ()))
        tools = {tool["name"]: tool for group in groups for tool in group}
        return _request(body, parts, calls, tools, results)

    @staticmethod
    def events(reply):
        parts = [
            {"functionCall": {"id": call.id, "name": call.name, "args": call.arguments}}
            for call in reply.calls
        ] or [{"text": ANSWER}]
        usage = {"promptTokenCount": reply.tokens, "candidatesTokenCount": 1}
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
        yield {"candidates": [candidate], "usageMetadata": usage}


APIS = (Messages, Responses, GenerateContent)


def _request(body, parts, calls, tools, results):
    messages = [part for part in parts if part not in calls]
    return Request(body, _text(parts), _text(messages), tools, results)


def _kind(part):
    return part.get("type") if isinstance(part, dict) else None


def _text(value):
    """The strings in a JSON value, one to a line, without those that only label its parts."""
    if isinstance(value, dict):
        value = [
            inner for key, inner in value.items() if key not in ("type", "role", "cache_control")
        ]
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    return value if isinstance(value, str) else ""
