"""The scripted model. It runs inside the sandbox, on the sandbox's own loopback.

It starts the host, answers each request with the next step of the script, and keeps the requests.
Like a real model, it calls only tools that the request offers.
"""

import json
import pickle
import subprocess
import sys
import threading
import traceback
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from tests.conformance.apis import APIS, Reply
from tests.conformance.drivers.base import PORT
from tests.conformance.steps import FillContext, Meanwhile, Run, Subagent, Together


@dataclass
class Turn:
    """What the model received while one agent worked on one prompt."""

    requests: list = field(default_factory=list, repr=False)
    after: list = field(default_factory=list, repr=False)
    """For each step, the request that followed it."""
    results: list = field(default_factory=list)
    """For each step, the text that the tool returned."""
    subagents: list = field(default_factory=list, repr=False)
    """A Turn for each Subagent step."""
    output: str = field(default="", repr=False)
    """What the host printed."""

    @property
    def first(self):
        return self.requests[0]

    @property
    def last(self):
        return self.requests[-1]


class Actor:
    """Plays one agent: the main one, or a subagent."""

    def __init__(self, driver, steps):
        self.driver, self.turn = driver, Turn()
        self.subagents = {
            step.task: Actor(driver, step.steps) for step in steps if isinstance(step, Subagent)
        }
        self.turn.subagents = [actor.turn for actor in self.subagents.values()]
        self.steps_left = len(steps)
        self._script = self._play(steps)
        next(self._script)

    def reply(self, request):
        for task, actor in self.subagents.items():
            if task in request.messages:
                return actor.reply(request)
        self.turn.requests.append(request)
        reply = self._script.send(request)
        for call in reply.calls:
            name = ".".join(filter(None, (call.namespace, call.name)))
            assert name in request.tools, f"{name} is not among {sorted(request.tools)}"
        return reply

    def _play(self, steps):
        request = yield
        for step in steps:
            known = set(request.results)
            if isinstance(step, Meanwhile):
                subprocess.run([sys.executable, "-m", "memark", *step.arguments], check=True)
            elif isinstance(step, Together):
                request = yield Reply([self.driver.call(inner) for inner in step.steps])
            elif isinstance(step, FillContext):
                request = yield Reply([self.driver.call(Run("true"))], self.driver.full_context)
            else:
                request = yield from self.driver.play(step, request)
            self.turn.after.append(request)
            self.turn.results.append(
                "\n".join(text for key, text in request.results.items() if key not in known)
            )
            self.steps_left -= 1
        while True:
            yield Reply()


class Model(ThreadingHTTPServer):
    def __init__(self, actor, folder):
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.actor, self.errors = actor, []
        self._folder, self._count, self._lock = folder, 0, threading.Lock()

    def reply(self, api, body):
        with self._lock:
            self._count += 1
            dump = json.dumps(body, ensure_ascii=False, indent=1)
            (self._folder / f"request-{self._count}.json").write_text(dump, "utf-8")
            try:
                request = api.read(body)
                # Hosts ask for titles and summaries without offering tools.
                return self.actor.reply(request) if request.tools and not self.errors else Reply()
            except Exception:
                self.errors.append(traceback.format_exc())
                return Reply()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = urlsplit(self.path).path
        api = next((api for api in APIS if api.accepts(path)), None)
        if api is None:
            self.send_error(404)
            return
        events = list(api.events(self.server.reply(api, json.loads(data))))
        if path.endswith(":generateContent"):
            kind, text = "application/json", json.dumps(events[0])
        else:
            kind, text = "text/event-stream", "".join(map(_server_sent, events))
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _server_sent(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def main(folder):
    """Run the job in `folder`, and leave the turn there."""
    folder = Path(folder)
    driver, command, steps = pickle.loads((folder / "job").read_bytes())
    model = Model(Actor(driver, steps), folder)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    if code := subprocess.run(command).returncode:
        model.errors.append(f"The host exited with {code}.")
    if left := sum(actor.steps_left for actor in (model.actor, *model.actor.subagents.values())):
        model.errors.append(f"The host stopped with {left} of the script's steps left.")
    (folder / "turn").write_bytes(pickle.dumps(model.actor.turn))
    sys.exit("\n".join(model.errors) or None)
