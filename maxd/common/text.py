"""Showing text that someone else wrote."""


def printable(text: object) -> str:
    """`text` on one line, with control characters spelt out so that a terminal or log cannot act on them."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))
