"""Random documents in the styles that people and programs write."""

import json

import yaml

WORDS = (
    "a",
    "b c",
    "é🙂",
    "//x",
    "/* y */",
    "#z",
    "]}",
    "it's",
    'say "hi"',
    "back\\",
    "k: v",
    "- d",
    "x=1,",
    "",
)


def value(chance, depth=3):
    kind = chance.choice(["scalar", "list", "object"] if depth else ["scalar"])
    if kind == "list":
        return [value(chance, depth - 1) for _ in range(chance.randrange(3))]
    if kind == "object":
        return {f"k{n}": value(chance, depth - 1) for n in range(chance.randrange(3))}
    return chance.choice([*WORDS, 1, -2.5, True])


def config(chance, inner, *, nulls=True):
    """With `outer.inner` missing, null, empty or filled, somewhere among other keys."""

    def among_others(key, content):
        pairs = [(f"other{n}", value(chance)) for n in range(chance.randrange(3))]
        if chance.random() < 0.8:
            choices = [content, content, type(content)(), *[None] * nulls]
            pairs.insert(chance.randint(0, len(pairs)), (key, chance.choice(choices)))
        return dict(pairs)

    return among_others("outer", among_others("inner", inner))


def saved(chance, text):
    text = text.rstrip("\n") if chance.random() < 0.3 else text
    text = text.replace("\n", "\r\n") if chance.random() < 0.3 else text
    return text.encode("utf-8-sig" if chance.random() < 0.2 else "utf-8")


def json_text(chance, data, syntax):
    unit = chance.choice(["  ", "    ", "\t"])

    def remark(own_line):
        comments = ["", "", "", " /* c, ] */", *[" // c } '"] * own_line, " "]
        return chance.choice(comments) if syntax != "json" else ""

    def key(name):
        return chance.choice([name, f"'{name}'", f'"{name}"']) if syntax == "json5" else f'"{name}"'

    def write(item, indent):
        if not isinstance(item, dict | list):
            return json.dumps(item, ensure_ascii=chance.random() < 0.5)
        spread = indent is not None and chance.random() < 0.75
        deeper = indent + unit if spread else None
        colon = chance.choice([": ", ":", " : "])
        members = (
            [key(k) + colon + write(v, deeper) for k, v in item.items()]
            if isinstance(item, dict)
            else [write(v, deeper) for v in item]
        )
        commas = [","] * (len(members) - 1) + [
            chance.choice(["", ","]) if syntax == "json5" else ""
        ]
        lead = f"\n{deeper}" if spread else chance.choice(["", " "])
        body = "".join(
            lead + member + comma + remark(spread)
            for member, comma in zip(members, commas, strict=False)
        )
        opening, closing = "{}" if isinstance(item, dict) else "[]"
        return opening + remark(spread) + body + (f"\n{indent}" if spread else lead) + closing

    return remark(False) + write(data, "") + remark(True) + "\n"


def yaml_text(chance, data):
    style = {
        "default_flow_style": chance.choice([False, False, None, True]),
        "indent": chance.choice([2, 4]),
    }
    text = yaml.safe_dump(
        data,
        sort_keys=False,
        allow_unicode=True,
        width=1000,
        explicit_start=chance.random() < 0.2,
        **style,
    )
    lines = (
        line + chance.choice(["", "", "  # note: [x]", "\n", "\n# own line"])
        for line in text.splitlines()
    )
    return "\n".join(lines) + "\n"


def toml_text(chance, data):
    def inline(item):
        if isinstance(item, dict):
            pad = chance.choice(["", " "])
            return "{" + pad + ", ".join(f"{k} = {inline(v)}" for k, v in item.items()) + pad + "}"
        if isinstance(item, list):
            return "[" + chance.choice(["", " # [c]\n"]) + ", ".join(map(inline, item)) + "]"
        return chance.choice(
            [json.dumps(item, ensure_ascii=False), "'''\n[outer.inner]\n'''", "1979-05-27 07:32:00"]
        )

    def table(path, item):
        lines, below = [], []
        for key, inner in item.items():
            form = (
                chance.choice(["header", "header", "dotted", "inline"])
                if isinstance(inner, dict)
                else "inline"
            )
            if form == "header":
                name = chance.choice([".", " . "]).join(
                    chance.choice([p, f'"{p}"']) for p in (*path, key)
                )
                below += ["", f"[{name}]{chance.choice(['', ' # c'])}", *table((*path, key), inner)]
            else:
                pairs = (
                    {f"{key}.{k}": v for k, v in inner.items()}
                    if form == "dotted"
                    else {key: inner}
                )
                lines += [
                    f"{k} = {inline(v)}{chance.choice(['', '  # c'])}" for k, v in pairs.items()
                ]
        return lines + below

    return "\n".join(table((), data)) + "\n"
