"""Takes out of a run what may differ with us: our notes, our skill's listing, ids and times."""

import re
from itertools import groupby

NOTE = r'\[timeaware\] [A-Z0-9][^"<\n]*'
SKILL_LISTINGS = (
    r" *<skill>\s*(<id>timeaware</id>\s*)?<name>\s*timeaware\s*</name>(?s:.*?)</skill>\n",
    r"(?m)^( +timeaware:\n)? *- timeaware: .*\n",
    r"'timeaware', |, 'timeaware'",  # in the description of a tool that loads skills
)
IDS = (
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    r"\b[0-9a-f]{64}\b",
    r"(?<=call)_?\d{4}",
    r"(?<=Chunk ID: )\w+|(?<=PGID: )\d+|(?<=shellId: )\d+|(?<=session_id: )\w+",
    r"(?<=tool-output/tool_)\w+|(?<=pi-bash-)\w+|(?<=tool-results/)\w+|(?<=/sh_)\w+",
    r"(?<=run_shell_command_)[0-9a-f]{12}(?!\d)",  # A thirteenth digit makes it a time.
    r"(?<=Saved to:)\s(?s:.*?)\.\s*t\s*x\s*t",  # It may be wrapped anywhere.
)
TIMES = (
    r"\d{4}-\d\d-\d\d([T ][\d:.]+)?",
    r"\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? (\w+ \d+,? \d{4})?",
    r"(?<!\d)\d{13}(?!\d)",
    r"(?<=Wall time: )[\d.]+|(?<= in )[\d.]+m?s\b|(?<=Duration) +\w.*",
)
# It marks the last message, which may be a note.
CACHE_MARK = "cache_control"


def requests(recorded, recipe):
    return [_without_us(request, recipe) for request in recorded]


def printed(text, recipe):
    """Sorted, since parallel calls end in any order."""
    for pattern in _notes(recipe) + list(recipe.printed):
        text = re.sub(pattern, "", text)
    return sorted(_masked(text).splitlines())


def _notes(recipe):
    return [wrapper.replace("NOTE", NOTE) for wrapper in recipe.wrappers]


def _without_us(value, recipe):
    if isinstance(value, dict):
        return {k: _without_us(v, recipe) for k, v in value.items() if k != CACHE_MARK}
    if isinstance(value, list):
        kept = [_without_us(item, recipe) for item in value if not _is_ours(item, recipe)]
        if all(isinstance(item, dict) and "tool_use_id" in item for item in kept):
            return sorted(kept, key=lambda item: item["tool_use_id"])  # They end in any order.
        kept = _with_results_in_order(kept)
        # A lone block of text and a plain string say the same.
        if len(kept) == 1 and isinstance(kept[0], dict) and set(kept[0]) == {"type", "text"}:
            return kept[0]["text"]
        return kept
    if not isinstance(value, str):
        return value
    for pattern in _notes(recipe) + list(SKILL_LISTINGS):
        value = re.sub(pattern, "", value)
    return _masked(_with_even_cut(value))


def _with_results_in_order(messages):
    """The same, where each result is a message of its own."""

    def result_id(message):
        return message.get("tool_call_id", "") if isinstance(message, dict) else ""

    runs = groupby(messages, key=lambda message: bool(result_id(message)))
    return [message for _, run in runs for message in sorted(run, key=result_id)]


def _is_ours(item, recipe):
    """A note, a block or message that holds nothing else, or our skill's name."""
    if isinstance(item, str):
        return item == "timeaware" or any(re.fullmatch(note, item) for note in _notes(recipe))
    if isinstance(item, list):
        return bool(item) and all(_is_ours(part, recipe) for part in item)
    if not isinstance(item, dict) or item.get("role") == "tool" or "tool_use_id" in item:
        return False
    return _is_ours(item.get("text") or item.get("content"), recipe)


def _with_even_cut(text):
    """Gemini CLI keeps so many characters of a long result, those of a process id among them."""
    cut = re.search(r"\[([\d,]+) characters omitted\] \.\.\.\n\n(?=(?s:.*)PGID: (\d+))", text)
    if not cut:
        return text
    spare = 10 - len(cut[2])
    omitted = int(cut[1].replace(",", "")) + spare
    return f"{text[: cut.start()]}[{omitted} omitted]{text[cut.end() + spare :]}"


def _masked(text):
    for pattern in IDS + TIMES:
        text = re.sub(pattern, "*", text)
    return text
