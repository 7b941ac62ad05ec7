"""Respells JSON5 as JSON, line for line. What is not valid JSON5 stays invalid, for `json` to find.

The libraries for JSON5 either need a compiler, or give up on files far smaller than our limits.
"""

import json
import re

# An unclosed string or comment matches to the end, so that bad input too is read in one pass.
STRING_OR_BLANK = re.compile(
    r"""(?P<string>"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*')"""
    r"|(?P<comment>//[^\r\n\u2028\u2029]*|/\*.*?\*/)"
    r"|(?P<space>[\v\f\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff])"
    r"""|["'/].*""",
    re.S,
)
ESCAPE_OR_SPECIAL = re.compile(r'\\(x[0-9a-fA-F]{2}|\r\n|0[0-9]?|.)|["\0-\t\v\f\x0e-\x1f]', re.S)
# A backslash before a line break continues the string on the next line.
ESCAPES = {"0": r"\u0000", "v": r"\u000b"} | dict.fromkeys(["\r\n", *"\r\n\u2028\u2029"], "")
WORD_OR_LAST_COMMA = re.compile(
    r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[{]\s*,|(?P<last_comma>,(?=\s*[\]}]))'
    r'|(?P<word>[^\s"\[\]{},:]+)(?P<colon>\s*:)?',
    re.S,
)
HEXADECIMAL = re.compile(r"[+-]?0[xX][0-9a-fA-F]{1,100}")
DECIMAL = re.compile(r"[+-]?(Infinity|NaN|((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?)")


def as_json(text: str) -> str:
    return WORD_OR_LAST_COMMA.sub(_word, STRING_OR_BLANK.sub(_string_or_blank, text))


def _string_or_blank(token: re.Match[str]) -> str:
    if not token.lastgroup:
        return token[0]
    line_breaks = "\n" * token[0].count("\n")
    if token["string"]:
        return f'"{ESCAPE_OR_SPECIAL.sub(_escape, token[0][1:-1])}"{line_breaks}'
    return " " + line_breaks


def _escape(found: re.Match[str]) -> str:
    escaped = found[1]
    if escaped in ESCAPES:
        return ESCAPES[escaped]
    if escaped and len(escaped) == len("x00"):
        return rf"\u00{escaped[1:]}"
    if escaped and escaped[0] in "bfnrtux0123456789":
        return found[0]  # JSON means the same by this escape, or refuses it too.
    return json.dumps(escaped or found[0])[1:-1]


def _word(token: re.Match[str]) -> str:
    word = token["word"]
    if not word:
        return "" if token["last_comma"] else token[0]
    if token["colon"]:
        name = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), word)
        return json.dumps(name) + token["colon"] if name.replace("$", "_").isidentifier() else "?"
    if HEXADECIMAL.fullmatch(word):
        return str(int(word, 16))
    if DECIMAL.fullmatch(word):
        return word.lstrip("+") if word.lstrip("+-").isdigit() else json.dumps(float(word))
    return word
