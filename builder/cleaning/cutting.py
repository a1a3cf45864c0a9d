"""What the rules that cut text have in common."""

from collections.abc import Iterable


def prose_words(text: str) -> int:
    """Words, not counting bare punctuation such as `|` and `[`."""
    return sum(word[0].isalnum() or word[-1].isalnum() for word in text.split())


def rejoin(pieces: Iterable[str]) -> str:
    """Join what cuts have left of a tidy text, so that it is tidy again."""
    joined: list[str] = []
    gap = ""
    for piece in pieces:
        words = piece.strip()
        gap += piece[: len(piece) - len(piece.lstrip())]
        if words:
            joined += "\n" if "\n" in gap else " ", words
            gap = piece[len(piece.rstrip()) :]
    return "".join(joined[1:])
