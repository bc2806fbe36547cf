"""The ids of the synthetic subjects, known before any file is written. Even numbers are women."""

from string import ascii_uppercase


def speaker_id(number: int, *, background: bool = False) -> str:
    """A TIMIT id: the sex, three initials and a digit, which is 9 for background speakers."""
    initials = "".join(ascii_uppercase[number // 2 // 26**place % 26] for place in (2, 1, 0))
    return f"{'FM'[number % 2]}{initials}{9 if background else 0}"


def face_id(number: int) -> str:
    """An AR Face id: the sex and a number."""
    return f"{'WM'[number % 2]}-{number // 2 + 1:03d}"
