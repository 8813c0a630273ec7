"""Puts Python functions behind a Pawly console. Copy it and pawly_bridge.mjs to a folder that has the SDK installed.

Each call goes through the SDK, in a Node.js process of its own, so secrets are masked before they leave the machine.
"""

import contextlib
import functools
import inspect
import json
import math
import os
import subprocess
from pathlib import Path

BRIDGE = Path(__file__).with_name("pawly_bridge.mjs")


class Blocked(Exception):
    """The function did not run here. The message is written for a model.

    `status` says whether it still can: with "held" or "needs_review" it may, so repeat the same call rather than try another way.
    """

    def __init__(self, code, message, status="blocked"):
        super().__init__(message)
        self.code = code
        self.status = status


class Pawly:
    """One agent. With no `pawprint` path, the Pawprint that is published in the console governs alone."""

    def __init__(self, agent, pawprint=None, *, api_url=None, api_key=None, timeout=5):
        self._settings = {
            "agent": agent,
            "source": pawprint and Path(pawprint).read_text(encoding="utf-8-sig"),
            "cloud": _given(apiUrl=api_url, apiKey=api_key, timeoutMs=int(timeout * 1000)),
        }

    def guard(self, function):
        """A decorator. The function's name is the capability, and its parameters are the arguments."""
        signature = inspect.signature(function)
        if any(each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) for each in signature.parameters.values()):
            raise TypeError("Every parameter needs a name of its own. For other functions, use `call`.")

        @functools.wraps(function)
        def guarded(*positional, **named):
            given = signature.bind(*positional, **named)
            given.apply_defaults()
            return self.call(function.__name__, given.arguments, function)

        return guarded

    def call(self, capability, args, function, *, context=None, run_id=None, turn_id=None, key=None, wait=math.inf, on_edit=None):
        """Returns `function(**args)` as approved, or raises Blocked. A repeat under `key` gets the recorded result."""
        if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
            raise TypeError("Guard a plain function: this one would return before it has run.")
        # The copy is what is judged and what runs.
        args, context = _copy([args, context or {}])
        wait_ms = None if wait == math.inf else wait * 1000
        options = _given(context=context, runId=run_id, turnId=turn_id, idempotencyKey=key, waitMs=wait_ms)
        with _bridge() as exchange:
            reply = exchange({**self._settings, "capability": capability, "args": args, "options": options})
            if "edits" in reply:
                try:
                    if reply["edits"] and on_edit:
                        on_edit(reply["edits"])
                    result = function(**{**args, **reply["edits"]})
                except Exception as error:
                    exchange({"error": f"{type(error).__name__}: {error}"})
                    raise
                reply = exchange({"result": _recordable(result)})
                if reply.get("unchanged"):
                    return result
        if "error" in reply:
            raise Blocked(**reply["error"])
        return reply.get("result")


@contextlib.contextmanager
def _bridge():
    """Ctrl+C doesn't reach the bridge. It ends when its input does, and so can still record an interrupted call."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(["node", os.fspath(BRIDGE)], start_new_session=True, **pipes) as bridge:

        def exchange(message):
            print(json.dumps(message), file=bridge.stdin, flush=True)
            line = bridge.stdout.readline()
            if not line:
                raise RuntimeError(f"{BRIDGE.name} ended without an answer. Is the SDK installed beside it?")
            return json.loads(line)

        yield exchange


def _given(**fields):
    return {name: value for name, value in fields.items() if value is not None}


def _copy(value, default=None):
    return json.loads(json.dumps(value, allow_nan=False, default=default), parse_int=_exact)


def _exact(digits):
    if abs(int(digits)) >= 2**53:
        raise ValueError("An integer this large would be rounded for the reviewer. Pass it as text.")
    return int(digits)


def _recordable(result):
    try:
        return _copy(result, default=repr)
    except (TypeError, ValueError):
        return repr(result)
