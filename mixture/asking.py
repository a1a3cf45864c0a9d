"""Asking an OpenAI-compatible server, with every reply journalled the moment it comes."""

import json
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..builder.errors import SomaliWebError
from ..builder.progress import track
from .prompts import Prompt

MOST_FAILURES_IN_A_ROW = 8


@dataclass(frozen=True)
class Server:
    endpoint: str
    model: str
    concurrency: int
    max_tokens: int
    temperature: float
    timeout: float
    retries: int


def read_journal(path: Path) -> dict[str, dict[str, Any]]:
    """The replies by prompt id. A last line that a kill cut short is dropped, and its prompt asked again."""
    content = path.read_bytes() if path.exists() else b""
    whole = content[: content.rfind(b"\n") + 1]
    if whole != content:
        os.truncate(path, len(whole))
    try:
        return {reply["id"]: reply for reply in map(json.loads, whole.splitlines())}
    except (ValueError, KeyError, TypeError) as error:
        raise SomaliWebError(f"{path} has a damaged line ({error}). Delete that line, and it is asked again.") from None


def ask(server: Server, prompts: Sequence[Prompt], journal: Path) -> list[str]:
    """Returns the errors of the prompts that got no reply. Once the server seems down, no more are asked."""
    try:
        import openai
    except ImportError:
        raise SomaliWebError("synth needs an extra: pip install '.[synth]' in the checkout.") from None
    key = os.environ.get("OPENAI_API_KEY") or "no-key-was-set"
    client = openai.OpenAI(base_url=server.endpoint, api_key=key, timeout=server.timeout, max_retries=server.retries)
    lock, errors, in_a_row = threading.Lock(), list[str](), 0

    def ask_one(prompt: Prompt) -> None:
        nonlocal in_a_row
        if in_a_row >= MOST_FAILURES_IN_A_ROW:
            return
        try:
            choice = client.chat.completions.create(
                model=server.model,
                messages=[{"role": "user", "content": prompt.text}],
                max_tokens=server.max_tokens,
                temperature=server.temperature,
            ).choices[0]
            reply = {
                "id": prompt.id,
                "model": server.model,
                "finish": choice.finish_reason,
                "text": choice.message.content or "",
            }
        except (openai.OpenAIError, AttributeError, TypeError, IndexError, ValueError) as error:  # or not a chat reply
            with lock:
                errors.append(f"{type(error).__name__}: {error}".replace(key, "***")[:300])
                in_a_row += 1
            return
        with lock, journal.open("a", encoding="ascii") as file:
            file.write(json.dumps(reply) + "\n")
            in_a_row = 0

    pool = ThreadPoolExecutor(server.concurrency)
    try:
        list(track(pool.map(ask_one, prompts), "asking", len(prompts)))
    finally:
        pool.shutdown(cancel_futures=True)
    return errors
