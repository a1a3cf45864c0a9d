"""What a rule's author writes: a function from a text to the ranges that it changes."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

Pattern = str | re.Pattern[str]
Need = Pattern | tuple[Pattern, ...]  # a tuple is met only by a text that has them all
compiled = cache(re.compile)  # on first use, as some patterns are large and few texts need them


class Range(NamedTuple):
    name: str  # under which the change is counted
    start: int
    end: int
    replacement: str = ""


@dataclass(frozen=True, eq=False)
class Rule:
    find: Callable[..., Iterable[Range]]
    needs: tuple[Need, ...] = ()  # the patterns that `find` seeks. It is spared a text in which none can match
    settings: tuple[str, ...] = ()  # under [normalize], which `find` gets after the text

    @property
    def alternatives(self) -> list[tuple[Pattern, ...]]:
        """Each need as a tuple. A rule with none needs a line break, which every text has once it is padded."""
        return [need if isinstance(need, tuple) else (need,) for need in self.needs or ["\n"]]


def replacing(name: str, pattern: Pattern, replacement: str | Callable[[re.Match[str]], str] = "") -> Rule:
    """The rule that replaces each match of a pattern, or cuts it.

    The pattern sees a line break at either end of the text. `re` is far quicker if it starts with `\\n` than with `^`.
    """

    def find(text: str) -> Iterator[Range]:
        for found in compiled(pattern).finditer(f"\n{text}\n"):
            if (new := replacement if isinstance(replacement, str) else replacement(found)) != found[0]:
                yield Range(name, max(found.start() - 1, 0), found.end() - 1, new)

    return Rule(find, (pattern,))


def spliced(text: str, ranges: Iterable[Range]) -> str:
    """Ranges may come in any order. Those that overlap count as one, with the replacement of the first."""
    parts: list[str] = []
    done = 0
    for _, start, end, replacement in sorted(ranges, key=lambda found: (found.start, -found.end)):
        if start >= done:
            parts += text[done:start], replacement
        done = max(done, end)
    return "".join([*parts, text[done:]])
