"""Hypothesis strategies for documents, in the styles that people and programs write.

The plainest choice comes first everywhere, since a failure shrinks towards it. Every comment
holds the word "note", so that a test can count them.
"""

import json
import re

import yaml
from hypothesis import strategies as st

WORDS = ("a", "b c", "é🙂", "//x", "/* y */", "#z", "]}", "it's", 'say "hi"', "back\\", "k: v")
SCALARS = (*WORDS, "- d", "x=1,", "", 1, -2.5, True)
KEY_ENDINGS = ("", "", "%20x", "/a/b", "~1", "#/x", " é.x")
NESTED_KEYS = ("k0", "%41", "a/~0#")


def pick(draw, *choices):
    return choices[draw(st.integers(0, len(choices) - 1))]


def sometimes(draw):
    return pick(draw, False, False, False, True)


def value(draw, depth=2):
    kind = pick(draw, "scalar", "scalar", "list", "object") if depth else "scalar"
    if kind == "list":
        return [value(draw, depth - 1) for _ in range(pick(draw, 0, 1, 2))]
    if kind == "object":
        return {key: value(draw, depth - 1) for key in NESTED_KEYS[: pick(draw, 0, 1, 3)]}
    return pick(draw, *SCALARS)


def among_others(draw, key, content, nulls):
    """An object in which `key` is missing, null, empty or filled."""
    names = [f"other{n}{pick(draw, *KEY_ENDINGS)}" for n in range(pick(draw, 0, 1, 2))]
    pairs = [(name, value(draw)) for name in names]
    choices = [content, content, type(content)()]
    if nulls:
        choices.append(None)
    if not sometimes(draw):
        pairs.insert(draw(st.integers(0, len(pairs))), (key, pick(draw, *choices)))
    return dict(pairs)


@st.composite
def configs(draw, syntax):
    """A file's bytes, and the two keys that lead to the place where we add."""
    outer, inner = (name + pick(draw, *KEY_ENDINGS) for name in ("outer", "inner"))
    if syntax == "toml":
        theirs = {"theirs": {"enabled": False}}
    else:
        theirs = pick(draw, ["theirs"], ["theirs", "b"])
    nulls = syntax != "toml"
    data = among_others(draw, outer, among_others(draw, inner, theirs, nulls), nulls)
    if syntax == "toml":
        text = "\n".join(toml_table(draw, (), data)) + "\n"
    elif syntax == "yaml":
        text = yaml_text(draw, data)
    else:
        text = json_text(draw, data, syntax)
    return saved(draw, text), (outer, inner)


def saved(draw, text):
    if sometimes(draw):
        text = text.rstrip("\n")
    if sometimes(draw):
        text = text.replace("\n", "\r\n")
    return text.encode("utf-8-sig" if sometimes(draw) else "utf-8")


class Brackets:
    """Writes objects and lists between brackets, with a gap or comment between any two tokens."""

    def __init__(self, draw, *, key, scalar, separators, comments, last_commas):
        self.draw, self.key, self.scalar = draw, key, scalar
        self.separators, self.last_commas = separators, last_commas
        self.gaps = ["", " ", "\n", "\n\n", *comments]
        self.unit = pick(draw, "  ", "    ")

    def gap(self, indent):
        gap = pick(self.draw, *self.gaps) if sometimes(self.draw) else ""
        return gap.replace("\n", f"\n{indent}")

    def write(self, item, indent=""):
        if not isinstance(item, dict | list):
            return self.scalar(item)
        deeper = indent + self.unit
        lead = pick(self.draw, "", " ", f"\n{deeper}", f"\n{deeper}")
        members = self.members(item, deeper)
        text = self.gap(deeper)
        for number, member in enumerate(members, 1):
            comma = "," if number < len(members) else pick(self.draw, *self.last_commas)
            text += lead + member + self.gap(deeper) + comma + self.gap(deeper)
        text += pick(self.draw, "", " ", f"\n{indent}", f"\n{indent}")
        return f"{{{text}}}" if isinstance(item, dict) else f"[{text}]"

    def members(self, item, indent):
        if isinstance(item, list):
            return [self.write(each, indent) for each in item]
        separator = pick(self.draw, *self.separators)
        return [self.key(name) + separator + self.write(item[name], indent) for name in item]


def json_text(draw, data, syntax):
    def key(name):
        if syntax != "json5":
            return f'"{name}"'
        return pick(draw, f'"{name}"', f"'{name}'", name if name.isidentifier() else f'"{name}"')

    comments, separators = [], [": ", ":", " : ", ":\n"]
    if syntax != "json":
        comments = [" /* note, ] */", "/*note*/", " /* note\n */ ", " // note } '\n", "\n//note\n"]
        separators += [" /* note */: ", ": // note\n"]
    writer = Brackets(
        draw,
        key=key,
        scalar=lambda item: json.dumps(item, ensure_ascii=sometimes(draw)),
        separators=separators,
        comments=comments,
        last_commas=["", ","] if syntax == "json5" else [""],
    )
    writer.unit = pick(draw, writer.unit, "\t")
    return writer.gap("") + writer.write(data) + writer.gap("") + "\n"


def yaml_text(draw, data):
    style = pick(draw, "dumped", "dumped", "flow", "flow in a block")
    if style == "dumped":
        return dumped_yaml(draw, data)
    writer = Brackets(
        draw,
        key=yaml_scalar,
        scalar=yaml_scalar,
        separators=[": ", " : ", ": # note\n      "],
        comments=[" # note: [x],\n", "\n#note\n", " # note \n\n"],
        last_commas=["", ","],
    )
    if style == "flow":
        return writer.write(data) + "\n"
    return "".join(f"{yaml_scalar(name)}: {writer.write(data[name], '  ')}\n" for name in data)


def yaml_scalar(item):
    return yaml.safe_dump([item], default_flow_style=True, allow_unicode=True).strip()[1:-1]


def dumped_yaml(draw, data):
    text = yaml.safe_dump(
        data,
        sort_keys=False,
        allow_unicode=True,
        width=1000,
        explicit_start=sometimes(draw),
        default_flow_style=pick(draw, False, False, None, True),
        indent=pick(draw, 2, 4),
    )
    endings = ("\n", "\n", "  # note: [x] - y\n", "\n\n", "\n# note\n")
    return "".join(line + pick(draw, *endings) for line in text.splitlines())


def toml_key(draw, name):
    bare = name if re.fullmatch(r"[a-z0-9]+", name) else f'"{name}"'
    return pick(draw, bare, f'"{name}"', f"'{name}'")


def toml_value(draw, item):
    def scalar(item):
        plain = json.dumps(item, ensure_ascii=False)
        return pick(draw, plain, "'''\n[outer.inner]\n'''", "1979-05-27 07:32:00")

    writer = Brackets(
        draw,
        key=lambda name: toml_key(draw, name),
        scalar=scalar,
        separators=[" = ", "="],
        comments=[" # note [c] }\n", "#note\n", "\n# note \n\n"],
        last_commas=["", ","],
    )
    return writer.write(item)


def toml_table(draw, path, table):
    lines, below = [], []
    for name, item in table.items():
        form = pick(draw, "header", "dotted", "inline") if isinstance(item, dict) else "inline"
        key = toml_key(draw, name)
        if form == "header":
            header = pick(draw, ".", " . ").join((*path, key))
            below += ["", f"[{header}]" + pick(draw, "", " # note")]
            below += toml_table(draw, (*path, key), item)
            continue
        pairs = {key: item}
        if form == "dotted":
            pairs = {f"{key}.{toml_key(draw, inner)}": item[inner] for inner in item}
        for left, right in pairs.items():
            lines.append(f"{left} = {toml_value(draw, right)}" + pick(draw, "", "  # note"))
    return lines + below
