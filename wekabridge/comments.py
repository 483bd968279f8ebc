"""A user's text as a comment in generated Python."""


def comment_text(text: str) -> str:
    """The text with its unprintable characters escaped, so that it cannot end the comment which it stands in."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
