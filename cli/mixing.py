"""`mix` and `synth`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from somaliweb.builder.engine.wording import counted
from somaliweb.builder.errors import SomaliWebError

from .options import Block, Exclude, Out, WorkerCount
from .printing import print_funnel, print_reading_notes, say, warn


def mix(
    file: Annotated[Path, Argument(metavar="MIX.toml", help="The parts and their sizes.")],
    out: Out,
    exclude: Exclude = None,
    block: Block = None,
    workers: WorkerCount = None,
) -> None:
    """Sample a deduplicated, shuffled training mixture into a release."""
    from somaliweb.builder.engine.workers import Workers
    from somaliweb.builder.stages.block_list import BlockList
    from somaliweb.mixture import mix as mixing
    from somaliweb.mixture.plan import load_mixture

    mixture = load_mixture(file)
    blocked = BlockList.read([*mixture.block, *(block or [])])
    with Workers(workers) as pool:
        run, manifest = mixing.mix(mixture, out, exclude or [], blocked, pool)
    print_reading_notes(run.inputs)
    of_reading = [warning for item in run.inputs for warning in item.warnings]
    for warning in filter(None, [*of_reading, blocked.warning(run.inputs)]):
        warn(warning)
    print_funnel(manifest["inputs"], manifest["stages"])
    for name, draw in manifest["stages"][-1]["facts"].items():
        if draw["drawn"] < (draw["asked"] or 1):
            drawn = counted(draw["drawn"], draw["unit"].removesuffix("s"))
            warn(f"part {name} is short: it has {drawn}" + (f" of {draw['asked']:,}." if draw["asked"] else "."))
    if any(part.repeat > 1 for part in mixture.part):
        say(f"With their repeats, these are {counted(manifest['splits']['train']['rows'], 'row')}.")
    say(f"Release: {out / 'release'} (licence: {manifest['license']})")


def synth(
    kind: Annotated[Literal["stories", "domain"], Argument(metavar="stories|domain")],
    endpoint: Annotated[str, Option(metavar="URL", help="An OpenAI-compatible base URL. It is sent OPENAI_API_KEY.")],
    model: Annotated[str, Option(metavar="NAME")],
    count: Annotated[int, Option(min=1, metavar="N", help="Prompts, over all shards.")],
    out: Out,
    shard: Annotated[str, Option(metavar="I/K", help="Ask only every K-th prompt, from the I-th.")] = "0/1",
    prompts: Annotated[Path | None, Option(metavar="FILE.toml", help="A prompt matrix of your own.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Orders the prompts.")] = 0,
    concurrency: Annotated[int, Option(min=1, metavar="N")] = 8,
    max_tokens: Annotated[int, Option(min=1, metavar="N")] = 2048,
    temperature: Annotated[float, Option(min=0, metavar="T")] = 0.9,
    timeout: Annotated[float, Option(min=0.01, metavar="SECONDS")] = 300,
    retries: Annotated[int, Option(min=0, metavar="N", help="For each prompt, with back-off.")] = 6,
) -> None:
    """Have a language model write stories or articles, and keep the sound Somali ones. A rerun resumes."""
    from somaliweb.mixture import prompts as matrix
    from somaliweb.mixture.asking import Server
    from somaliweb.mixture.synth import SYNTH_ROWS, synthesize

    chosen = matrix.prompts(kind, matrix.load_matrix(kind, prompts), count, seed, shard)
    server = Server(endpoint, model, concurrency, max_tokens, temperature, timeout, retries)
    run, unanswered, errors = synthesize(kind, chosen, server, out)
    if run:
        print_funnel(run.describe_inputs(), [stage.summary for stage in run.stages])
        accepted = counted(len(run.corpus), "reply", "replies")
        say(f"Accepted {accepted} into {out / SYNTH_ROWS}. The rejected are in {out / 'removed'}.")
    if unanswered:
        left = counted(unanswered, "prompt")
        raise SomaliWebError(f"{left} got no reply (last: {errors[-1]}). Run again to ask only those.")
    if run:
        run.require_documents(f"Every reply of {model} was rejected.")
