"""Puts a user's words into Markdown, and turns our Markdown into text for editors that lack it."""

import re

_SIGN = re.compile(r"[][\\`*_<>&#~|]")
# We write only code blocks, code spans, escaped signs and line breaks. Lists read well as they are.
_MARKUP = re.compile(r"^```[\w-]*\n(.*?)\n```$|\\([^\w\s]|_)|`([^`\n]+)`|  (\n)", re.M | re.S)


def escaped(lines: list[str]) -> str:
    return _SIGN.sub(r"\\\g<0>", "  \n".join(lines))


def to_plain_text(markdown: str) -> str:
    return _MARKUP.sub(lambda markup: "".join(markup.groups("")), markdown)
