"""Synthetic parts, from a stand-in server."""

import json
import subprocess
import time
import zlib

import pytest
from helpers import ARTICLES, COMMAND, contents, document, manifest, removed, run

from somaliweb.builder.errors import SomaliWebError
from somaliweb.mixture.prompts import load_matrix, prompts
from somaliweb.mixture.replies import model_name, without_reasoning

KEY = "sk-made-up-for-this-test"


@pytest.fixture
def asked(server, monkeypatch):
    """The prompts that the server got. It answers each with a Somali text of its own."""
    seen = []

    def reply(request):
        seen.append(prompt := request["messages"][0]["content"])
        return 200, document(zlib.crc32(prompt.encode())), "stop"

    server.reply = reply
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return seen


def arguments(server, out, count, *options):
    return [
        "synth",
        "stories",
        f"--endpoint={server.url}/v1",
        "--model=tiny",
        f"--count={count}",
        f"--out={out}",
        *options,
    ]


def accepted(out):
    return [json.loads(line) for line in (out / "accepted.jsonl").read_text().splitlines()]


def test_the_matrices():
    stories, domain = load_matrix("stories"), load_matrix("domain")
    assert list(map(len, stories.axes.values())) == [30, 20, 25, 10]
    for kind, matrix, count in (("stories", stories, 42_000), ("domain", domain, 34_498)):
        chosen = prompts(kind, matrix, count)
        assert len({prompt.text for prompt in chosen}) == len({prompt.id for prompt in chosen}) == count
        assert prompts(kind, matrix, 10) == chosen[:10] != prompts(kind, matrix, 10, seed=1)
    with pytest.raises(SomaliWebError, match="gives 150,000 prompts"):
        prompts("stories", stories, 150_001)


@pytest.mark.parametrize("first", [0, 1])
def test_shards_are_disjoint_and_together_the_whole(server, asked, tmp_path, first):
    run(*arguments(server, tmp_path / "whole", 10))
    whole = sorted(asked)
    asked.clear()
    for shard in range(first, first + 3):
        run(*arguments(server, tmp_path / f"shard{shard}", 10, f"--shard={shard}/3"))
    assert sorted(asked) == whole and len(set(whole)) == 10
    rows = [row for out in tmp_path.glob("shard*") for row in accepted(out)]
    assert sorted(rows, key=lambda row: row["id"]) == accepted(tmp_path / "whole")


def test_edited_rows_are_not_erased(server, asked, tmp_path):
    run(*arguments(server, out := tmp_path / "out", 3))
    edited = (out / "accepted.jsonl").read_text().partition("\n")[2]
    (out / "accepted.jsonl").write_text(edited)
    with pytest.raises(SomaliWebError, match=r"accepted\.jsonl was changed"):
        run(*arguments(server, out, 5))
    assert (out / "accepted.jsonl").read_text() == edited and len(asked) == 3
    (out / "accepted.jsonl").rename(tmp_path / "mine.jsonl")
    run(*arguments(server, out, 5))
    assert len(accepted(out)) == 5


def test_rows_name_their_origin_and_a_mixture_says_so(server, asked, tmp_path):
    run(*arguments(server, tmp_path / "stories", 3))
    ids = {prompt.id for prompt in prompts("stories", load_matrix("stories"), 3)}
    assert {(row["model"], row["prompt_id"]) for row in accepted(tmp_path / "stories")} == {
        ("tiny", name) for name in ids
    }
    assert not any(KEY.encode() in file for file in contents(tmp_path).values())
    (tmp_path / "mix.toml").write_text('[[part]]\nname = "tales"\npath = "stories"\n')
    run("mix", tmp_path / "mix.toml", "--out", tmp_path / "out")
    assert (
        manifest(tmp_path / "out")["inputs"][0].items()
        >= {"synthetic": True, "models": ["tiny"], "released": 3}.items()
    )


def test_bad_replies_go_to_the_ledger(server, tmp_path):
    english = "Once upon a time a small goat lived with her mother near the river, and every day they walked. " * 4
    texts = [ARTICLES[0], ARTICLES[0], ARTICLES[0] + " Haa.", "", None, english, ARTICLES[1][:66] * 20]
    replies = iter([(200, ARTICLES[2], "length"), *((200, text, "stop") for text in texts)])
    server.reply = lambda _: next(replies)
    run(*arguments(server, tmp_path / "out", 8, "--concurrency=1"))
    assert [row["text"] for row in accepted(tmp_path / "out")] == [texts[2]]
    found = sorted(row["reason"] for row in removed(tmp_path / "out"))
    assert found == ["cut_off", "exact_duplicate", "near_duplicate", "not_somali", "repetitive", *["too_short"] * 2]


def test_a_model_that_writes_no_somali_is_named(server, tmp_path):
    server.reply = lambda request: (200, request["messages"][0]["content"] + " That is all there is to say.", "stop")
    with pytest.raises(SomaliWebError, match=r"Every reply of tiny was rejected\.\n.*language removed 2"):
        run(*arguments(server, tmp_path / "out", 2))


@pytest.mark.parametrize("fault", [429, 500, "cut", lambda: time.sleep(1)], ids=["429", "500", "cut", "time-out"])
def test_passing_failures_are_retried(server, asked, tmp_path, fault):
    server.fail("chat", fault)
    run(*arguments(server, tmp_path / "out", 1, "--timeout=0.5"))
    assert len(server.seen("chat")) == 2 and len(accepted(tmp_path / "out")) == 1


def test_a_refusing_server_stops_the_run_without_showing_the_key(server, asked, tmp_path):
    server.reply = lambda _: (401, f"Wrong key {KEY}", None)
    with pytest.raises(SomaliWebError, match=r"500 prompts got no reply .*Wrong key \*\*\*"):
        run(*arguments(server, tmp_path / "out", 500))
    assert len(server.seen("chat")) < 20


def test_after_a_kill_no_finished_prompt_is_asked_again(server, asked, tmp_path):
    command, answer = arguments(server, tmp_path / "out", 12, "--concurrency=1"), server.reply

    def kill_at_the_sixth(request):
        if len(asked) == 5:
            while (tmp_path / "out" / "replies.jsonl").read_text().count("\n") < 5:  # the fifth may still be on its way
                time.sleep(0.01)
            process.kill()
            process.wait()
            return 500, "gone", None
        return answer(request)

    server.reply = kill_at_the_sixth
    process = subprocess.Popen([*COMMAND, *command])
    assert process.wait(60) == -9
    with (tmp_path / "out" / "replies.jsonl").open("a") as journal:
        journal.write('{"id": "stories-torn')
    server.reply = answer
    run(*command)
    assert len(asked) == len(set(asked)) == len(accepted(tmp_path / "out")) == 12


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("<think>\nPlan it.\n</think>\n\nSheeko.", "Sheeko."),
        ("Plan it.</think>Sheeko.", "Sheeko."),
        ("<think>Plan it, until the tokens run", ""),
        ("<THINKING>a</THINKING>Hal. <think>b <think> c</think>Laba.", "Hal. Laba."),
        ("[THINK]a[/THINK]Sheeko.", "Sheeko."),
        ("x < 5 [sic]", "x < 5 [sic]"),
    ],
)
def test_reasoning_is_stripped(reply, text):
    assert without_reasoning(reply) == text


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("/home/cali/models/tiny/", "tiny"),
        (r"C:\Users\cali\tiny.Q4.gguf", "tiny.Q4.gguf"),
        ("~/tiny", "tiny"),
        ("../cali/tiny", "tiny"),
        ("cali/tiny.gguf", "tiny.gguf"),
        ("runs/cali/tiny", "tiny"),
        ("/home/cali", "local-model"),
        ("/home/cali/.cache/hub/models--ns--tiny-1.5/snapshots/0a1b", "ns/tiny-1.5"),
        *((name, name) for name in ("ns/tiny-GGUF", "gemma3:4b", "hf.co/ns/tiny:Q4_K_M")),
    ],
)
def test_a_models_path_gives_only_its_name(model, name):
    assert model_name(model) == name == model_name(name)


def test_neither_reasoning_nor_a_models_path_is_kept(server, tmp_path):
    server.reply = lambda request: (200, f"<think>I am {len(request['model'])}</think>{ARTICLES[0]}", "stop")
    run(*arguments(server, tmp_path / "out", 1, "--model=/home/someone/tiny.gguf"))
    assert [(row["text"], row["source"]) for row in accepted(tmp_path / "out")] == [
        (ARTICLES[0], "synthetic:tiny.gguf")
    ]
    assert not any(b"someone" in file for file in contents(tmp_path / "out").values())


@pytest.mark.parametrize(
    ("refused", "sent"),
    [
        ([], {"max_tokens": 2048, "temperature": 0.9}),
        (["max_tokens", "temperature"], {"max_completion_tokens": 2048}),
        (["max_tokens", "max_completion_tokens"], {"temperature": 0.9}),
    ],
)
def test_a_server_is_asked_as_it_wants(server, asked, tmp_path, refused, sent):
    answer, answered = server.reply, []

    def reply(request):
        for name in request.keys() & refused:
            return 400, f"'{name}' is not supported with this model.", None
        answered.append({name: request[name] for name in request.keys() - {"model", "messages"}})
        return answer(request)

    server.reply = reply
    run(*arguments(server, tmp_path / "out", 3, "--concurrency=1"))
    assert answered == [sent] * 3 and len(server.seen("chat")) == 3 + len(refused)


@pytest.mark.parametrize(
    ("text", "finish", "reason", "change", "is_asked_again"),
    [
        ("", "length", "cut_off", "--seed=0", False),
        ("", "length", "cut_off", "--max-tokens=4096", True),
        ("<think>Plan", "length", "cut_off", "--model=other", True),
        (ARTICLES[1], "abort", "cut_off", "--seed=0", True),
        ("No.", "stop", "too_short", "--max-tokens=4096", False),
        ("No.", "stop", "too_short", "--model=other", True),
    ],
    ids=lambda value: str(value)[:18],
)
def test_a_rerun_asks_again_where_it_may_get_more(server, tmp_path, text, finish, reason, change, is_asked_again):
    replies = iter([(200, ARTICLES[0], "stop"), (200, text, finish), (200, ARTICLES[2], "stop")])
    server.reply = lambda _: next(replies)
    run(*arguments(server, tmp_path / "out", 2, "--concurrency=1"))
    assert [row["reason"] for row in removed(tmp_path / "out")] == [reason]
    run(*arguments(server, tmp_path / "out", 2, change))
    assert len(server.seen("chat")) - 1 == len(accepted(tmp_path / "out")) == 1 + is_asked_again
