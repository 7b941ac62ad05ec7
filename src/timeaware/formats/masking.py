"""Shows a config's change with its names and layout, but no value or comment that is not ours."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from . import diff

MASK = "..."
# A name with a digit might be a secret token, so it is masked.
PLAIN_NAME = re.compile(r"[A-Za-z_$][A-Za-z_.$-]{0,40}")
# Between tokens, all but punctuation is a comment, an anchor or a tag.
NOT_PUNCTUATION = re.compile(r"[^\s\ufeff\[\]{},:=.?-][^\r\n]*")
# A line's brackets, then perhaps a name. A name with a digit might be a token, so is hidden.
SAFE_START = re.compile(
    r"""[\s\[\]{},-]*(?:["']?[A-Za-z_][A-Za-z_.-]{0,40}["']?(?:\s*:(?=[\s"\[{]|$)|\s+=))?[\s\[\]{},]*"""
)


class Token(NamedTuple):
    start: int
    end: int
    kind: str  # name, value or comment


def between(
    name: str, before: bytes | None, after: bytes | None, syntax: str, ours: Collection[str]
) -> list[str]:
    """The masked diff of two valid texts. `ours` holds the words that we add or take out."""
    old_text, new_text = ((content or b"").decode(errors="replace") for content in (before, after))
    old, new = Masker(old_text, syntax, ours), Masker(new_text, syntax, ours)
    # A value of the user's may equal one of ours, but then the change does not add or remove it.
    removed, added = old.our_values - new.our_values, new.our_values - old.our_values
    return diff.unified(
        old.side(diff.NO_FILE if before is None else name, removed),
        new.side(diff.NO_FILE if after is None else name, added),
    )


def line_by_line(name: str, before: bytes | None, after: bytes) -> list[str]:
    """The masked diff of texts that may be broken, as before a restore."""
    old = _masked_side(diff.NO_FILE if before is None else name, before or b"")
    return diff.unified(old, _masked_side(name, after))


def words(value: Any) -> Iterator[str]:
    """Yields every name and single value in `value`, as a file would spell it without quotes."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        for item in value:
            yield from words(item)
    else:
        yield value if isinstance(value, str) else json.dumps(value)


class Masker:
    def __init__(self, text: str, syntax: str, ours: Collection[str]) -> None:
        self.text, self.ours = text, ours
        self.tokens = list(TOKENS.get(syntax, _json_tokens)(text))
        self.pairs: dict[Token, tuple[str, str]] = {}  # (name, value) where the value may be ours
        name = ""
        for token in self.tokens:
            if token.kind == "name":
                name = self._word(token)
            elif token.kind == "value" and self._word(token) in ours:
                self.pairs[token] = name, self._word(token)
        self.our_values = Counter(self.pairs.values())

    def side(self, name: str, changed: Collection[tuple[str, str]]) -> diff.Side:
        return diff.Side(name, self.text, self._masked(changed), self._masked(()))

    def _masked(self, shown: Collection[tuple[str, str]]) -> str:
        pieces, done = [], 0
        for token in self.tokens:
            pieces.append(NOT_PUNCTUATION.sub(_masked_remark, self.text[done : token.start]))
            source = self.text[token.start : token.end]
            is_shown = self.pairs.get(token) in shown or self._is_plain_name(token)
            pieces.append(source if is_shown else _masked_token(source, token.kind))
            done = token.end
        return "".join(pieces) + NOT_PUNCTUATION.sub(_masked_remark, self.text[done:])

    def _is_plain_name(self, token: Token) -> bool:
        if token.kind != "name":
            return False
        return self._word(token) in self.ours or bool(PLAIN_NAME.fullmatch(self._word(token)))

    def _word(self, token: Token) -> str:
        source = self.text[token.start : token.end]
        if source.startswith('"') and "\\" in source:
            try:
                return str(json.loads(source))
            except ValueError:
                return source  # An escape that JSON lacks is not one of ours.
        return source[1:-1] if source.startswith(('"', "'")) else source


def _masked_side(name: str, content: bytes) -> diff.Side:
    text = content.decode(errors="replace")
    masked = "\n".join(map(_masked_line, text.split("\n")))
    return diff.Side(name, text, masked, masked)


def _masked_line(line: str) -> str:
    shown = SAFE_START.match(line)
    start = shown[0] if shown else ""
    return line if start == line else start + MASK


def _masked_token(source: str, kind: str) -> str:
    if "\n" in source:
        return re.sub(r"\S[^\r\n]*", MASK, source)
    if kind == "comment" and source.startswith("/*"):
        return f"/* {MASK} */"
    if kind == "comment":
        return f"# {MASK}" if source.startswith("#") else f"// {MASK}"
    return f"{source[0]}{MASK}{source[0]}" if source.startswith(('"', "'")) else MASK


def _masked_remark(remark: re.Match[str]) -> str:
    return f"# {MASK}" if remark[0].startswith("#") else MASK


def _json_tokens(text: str) -> Iterator[Token]:
    from .json_syntax import COMMENT, STRING

    word = rf"{STRING}|[^\s\ufeff\[\]{{}},:/]+"
    colon = re.compile(r"\s*:")
    for found in re.finditer(rf"(?P<comment>{COMMENT})|{word}", text, re.S):
        if found["comment"]:
            yield Token(*found.span(), "comment")
        else:
            yield Token(*found.span(), "name" if colon.match(text, found.end()) else "value")


def _toml_tokens(text: str) -> Iterator[Token]:
    from .toml_syntax import COMMENT, KEY, KEY_PART, STRING

    names = rf"(?P<names>(?:{KEY})(?=[ \t]*=))"
    pattern = re.compile(
        rf"(?P<comment>{COMMENT})|{names}|(?P<bracket>[\[\]{{}}])|{STRING}|[^\s\ufeff\[\]{{}},=#]+",
        re.S,
    )
    header = re.compile(rf"[\s\ufeff]*\[\[?[ \t]*(?P<names>{KEY})[ \t]*\]\]?")
    position = depth = 0
    # Outside brackets, a value always follows an equals sign, so what starts with `[` is a header.
    while found := (not depth and header.match(text, position)) or pattern.search(text, position):
        position = found.end()
        if found["names"]:
            for part in KEY_PART.finditer(text, *found.span("names")):
                yield Token(*part.span(), "name")
        elif found["bracket"]:
            depth += 1 if found["bracket"] in "[{" else -1
        else:
            yield Token(*found.span(), "comment" if found["comment"] else "value")


def _yaml_tokens(text: str) -> Iterator[Token]:
    import yaml

    from .yaml_tree import LOADER

    start = len(text) - len(text.removeprefix("\ufeff"))
    previous = None
    for token in yaml.scan(text[start:], LOADER):
        if isinstance(token, yaml.ScalarToken):
            assert token.start_mark and token.end_mark
            kind = "name" if isinstance(previous, yaml.KeyToken) else "value"
            yield Token(start + token.start_mark.index, start + token.end_mark.index, kind)
        previous = token


TOKENS = {"toml": _toml_tokens, "yaml": _yaml_tokens}
