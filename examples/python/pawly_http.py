"""The agent protocol over plain HTTP, with only the standard library: a model for a client in any language.

It sends secrets to the console, which masks them there. To guard Python code, use pawly_guard.py, which keeps them home.
"""

import functools
import hashlib
import http.client
import inspect
import json
import math
import os
import secrets
import threading
import time
import urllib.error
import urllib.request
import warnings
from pathlib import Path

LEASE_SECONDS = 30
HOLD_SECONDS = 25
RETRY_SECONDS = 0.2

ENDINGS = {
    "pending": "This call waits for a person, and has not run. Once it is approved, the same call runs it.",
    "rejected": "A reviewer rejected this call. Do not try it again unchanged, unless the user asks you to.",
    "expired": "The review expired before this call could run.",
    "cancelled": "This call was cancelled before it ran.",
    "running": "Another caller is running this call. Do not start it again.",
    "failed": "This call already ran, and failed.",
    "in_doubt": "This call started, but its outcome is unknown. Do not try it again: a person must check.",
}


class Blocked(Exception):
    """The function did not run here. The message is written for a model.

    `status` says whether it still can: with "held" or "needs_review" it may, so repeat the same call rather than try another way.
    """

    def __init__(self, code, message, status="blocked"):
        super().__init__(message)
        self.code = code
        self.status = status


class _Unanswered(Blocked):
    """A try got no answer, so the console may have acted on it, whatever a later try was told."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the key to another address."""

    def redirect_request(self, *_):
        return None


class Pawly:
    """One agent. With no `pawprint` path, the Pawprint that is published in the console governs alone."""

    def __init__(self, agent, pawprint=None, *, api_url=None, api_key=None, timeout=5):
        self._agent = agent
        self._url = (api_url or os.environ.get("PAWLY_API_URL", "http://127.0.0.1:3000")).rstrip("/")
        self._key = api_key or os.environ["PAWLY_API_KEY"]
        self._timeout = timeout
        self._source = pawprint and Path(pawprint).read_text(encoding="utf-8-sig")
        self._stamp = None
        self._opener = urllib.request.build_opener(_NoRedirects)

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
        values = json.loads(json.dumps({"args": args, "context": context or {}}, allow_nan=False))
        deadline = time.monotonic() + wait
        request = _given(executor="wrapper", run_id=run_id, call={"capability": capability, **values})
        action, token = self._claim("propose", f"act_{secrets.token_hex(16)}", request=request, idempotency_key=key, turn_id=turn_id)
        while not token:
            if action["status"] == "approved":
                action, token = self._claim("claim", action["id"], revision=action["revision"])
            elif action["status"] in ("pending", "running") and time.monotonic() < deadline:
                action = self._watch(action, deadline)
            else:
                return _recorded_result(action)
        edits = action.get("edits", {})

        def run():
            if edits and on_edit:
                on_edit(edits)
            return function(**{**values["args"], **edits})

        # The function could change its arguments, and with them what the console looks for in the outcome.
        return self._run(run, {"action_id": action["id"], "token": token}, json.loads(json.dumps(values)))

    def _claim(self, op, action_id, **fields):
        """Returns the action, and a token if this caller is to run it."""
        claim = {"action_id": action_id, "token": secrets.token_hex(16)}
        try:
            reply = self._send(_given(op=op, lease_ms=LEASE_SECONDS * 1000, **claim, **fields))
        except Blocked as error:
            unanswered = isinstance(error, _Unanswered)
            if unanswered:
                # The claim may have been granted, and only its reply lost.
                because = {"code": error.code, "message": str(error)}
                self._tell({"op": "abandon", "because": because, "keep_review": True, **claim})
            if unanswered or op == "claim":
                raise _held(error) from None
            raise
        return reply["action"], reply.get("granted") is True and claim["token"]

    def _watch(self, action, deadline):
        hold = max(0, min(HOLD_SECONDS, deadline - time.monotonic()))
        body = {"actions": {action["id"]: action["version"]}, "hold_ms": int(hold * 1000)}
        try:
            changed = self._post("watch", body, hold)["actions"]
        except Blocked as error:
            # A review outlasts a restart of the console.
            if error.code != "console_unreachable":
                raise _held(error) from None
            changed = []
        return changed[0] if changed else action

    def _run(self, run, claim, values):
        ended = threading.Event()

        def keep_claim():
            while not ended.wait(LEASE_SECONDS / 3):
                self._tell({"op": "renew", **claim})

        threading.Thread(target=keep_claim, daemon=True).start()
        try:
            result = run()
        except BaseException as error:
            status = "failed" if isinstance(error, Exception) else "in_doubt"
            self._finish(claim, values, status, error={"code": status, "message": f"{type(error).__name__}: {error}"})
            raise
        else:
            self._finish(claim, values, "completed", result=result)
            return result
        finally:
            ended.set()

    def _finish(self, claim, values, status, **details):
        # Details that the record can't hold must not cost the action its outcome.
        outcomes = ({"status": status, **details}, {"status": status, "partial": True})
        if not any(self._tell({"op": "finish", "outcome": outcome, **claim}, values) for outcome in outcomes):
            warnings.warn(f"The console did not get the outcome of {claim['action_id']}, so it will be in doubt.")

    def _tell(self, command, values=None):
        try:
            self._send(command, values)
            return True
        except (Blocked, TypeError, ValueError, RecursionError):
            return False

    def _send(self, command, values=None):
        # With the call's values, the console finds its secrets in the outcome too.
        body = {"commands": [command], "mask": values or {}}
        if self._source is not None:
            body["file"] = {"hash": hashlib.sha256(self._source.encode()).hexdigest()}
        try:
            (reply,) = self._post("commands", body)["replies"]
        except Blocked as error:
            if error.code != "pawprint_unknown":
                raise
            (reply,) = self._post("commands", {**body, "file": {**body["file"], "source": self._source}})["replies"]
        if "error" in reply:
            raise Blocked(**reply["error"])
        return reply

    def _post(self, path, body, hold=0):
        """Every request is safe to send twice, so one that gets no answer is tried again until the timeout."""
        data = json.dumps(_given(agent=self._agent, policy_stamp=self._stamp, **body), allow_nan=False).encode()
        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        request = urllib.request.Request(f"{self._url}/v1/agent/{path}", data, headers)
        deadline = time.monotonic() + self._timeout
        failure = Blocked
        while True:
            try:
                try:
                    response = self._opener.open(request, timeout=self._timeout + hold)
                except urllib.error.HTTPError as refusal:
                    if refusal.code >= 500:
                        raise
                    error = json.load(refusal)["error"]
                    raise failure(error["code"], error["message"]) from None
                with response:
                    answer = json.load(response)
                self._stamp = answer.get("policy", {}).get("stamp", self._stamp)
                return answer
            except (OSError, http.client.HTTPException, ValueError, KeyError, TypeError) as error:
                if not isinstance(getattr(error, "reason", None), ConnectionRefusedError):
                    failure = _Unanswered
                if time.monotonic() >= deadline:
                    raise failure("console_unreachable", f"The console gave no answer ({error}).") from None
                time.sleep(RETRY_SECONDS)


def _given(**fields):
    return {name: value for name, value in fields.items() if value is not None}


def _held(cause):
    return Blocked(cause.code, f"{cause} The call has not started here, and may still run.", "held")


def _recorded_result(action):
    status, outcome = action["status"], action.get("outcome", {})
    if status == "completed":
        return None if outcome.get("withheld") else outcome.get("result")
    message = ENDINGS.get(status, action["decision"]["message"])
    note = action.get("answer", {}).get("note")
    raise Blocked(status, f"{message} Note: {note}" if note else message, "needs_review" if status == "pending" else status)
