"""The forms that a time can be typed in. The terminal and every session read this one table."""

from __future__ import annotations

import re

ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
ONES += " sixteen seventeen eighteen nineteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: index + 1 for index, word in enumerate(ONES.split())}
NUMBERS |= {word: 20 + 10 * index for index, word in enumerate(TENS.split())}
WEEKDAY = r"mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:rs?|rsday)?|fri(?:day)?"
WEEKDAY += r"|sat(?:urday)?|sun(?:day)?"
MONTH = r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
MONTH += r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

# By name: the region, and its hours from UTC. CST and IST are ambiguous, so are left out.
ZONES: dict[str, tuple[str, int | None]] = {
    **dict.fromkeys(("et", "eastern"), ("America/New_York", None)),
    **dict.fromkeys(("ct", "central"), ("America/Chicago", None)),
    **dict.fromkeys(("mt", "mountain"), ("America/Denver", None)),
    **dict.fromkeys(("pt", "pacific"), ("America/Los_Angeles", None)),
    "est": ("America/New_York", -5),
    "edt": ("America/New_York", -4),
    "cdt": ("America/Chicago", -5),
    "mst": ("America/Denver", -7),
    "mdt": ("America/Denver", -6),
    "pst": ("America/Los_Angeles", -8),
    "pdt": ("America/Los_Angeles", -7),
    "bst": ("Europe/London", 1),
    "cet": ("Europe/Paris", 1),
    "cest": ("Europe/Paris", 2),
    "jst": ("Asia/Tokyo", 9),
}

# Applied in order to the words in lower case, once numbers are digits.
REWRITES = (
    (r"^(is|it is|i have|we have|you have|i leave|no later than) ", ""),
    (r"^in ([1-9]\d)$", r"\1m"),
    (r"^(\d\d?) ?-?ish$", r"at \1"),
    (r"\b(about|around|roughly|sharp|please|tops|max|or so|(local|my) time)\b|~|-?ish\b", " "),
    (r"\b(tmrw?|tomm?orr?ow)\b", "tomorrow"),
    (r"\b(the )?day after tomorrow\b", "overmorrow"),
    (r"(?<![a-z])([ap])\.m\b\.?", r"\1m"),
    (r"(?<=\d),(?=\d\d? ?h)", "."),
    (r"\b(a )?couple( of)?\b", "2"),
    (r"\b3 quarters of an hour\b", "45m"),
    (r"\b(a )?quarter( of an)? hour\b", "15m"),
    (r"\ban? (?=hour|day|week|minute)(?<!half an )(?<!half a )", "1 "),
    (r"\b(\d+) (and a half|1/2) (hour|day|minute)s?\b", r"\1.5 \3"),
    (r"\b(\d+) (hour|day|minute)s? and a half\b", r"\1.5 \2"),
    (r"\b(a )?(half|1/2)( an)?[ -]hour\b", "30m"),
    (r"(?<=\d)-(?=min|hour|day)", " "),
    (r"\bhalf past (\d\d?)", r"\1:30"),
    (r"\b(?:a )?quarter past (\d\d?)", r"\1:15"),
    (r"[,@]", " "),
)

# A length of time is what lies between these two, and is read by `durations.parse`.
BEFORE_LENGTH = r"(?:now ?)?\+ ?|(?:in|within|for) (?:the next )?"
AFTER_LENGTH = r" (?:from now|time|left)"

# The parts of a moment, in any order and each at most once. The first form that fits is taken.
ORDINAL = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
YEAR = r"(?: (?P<year>20\d\d)(?! ?[ap]m))?"
HALF = r"(?: ?(?P<half>[ap])m?)"
PARTS = (
    ("date", r"(?P<year>2\d{3})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?P<iso>t(?=\d))?"),
    ("date", r"(?P<first>\d\d?)/(?P<second>\d\d?)(?:/(?P<year>20\d\d))?"),
    ("date", r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>20\d\d)?(?!\d)"),
    ("date", rf"(?P<month>{MONTH})\.? {ORDINAL}(?![:.]\d| ?[ap]m){YEAR}"),
    ("date", rf"{ORDINAL} (?:of )?(?P<month>{MONTH}){YEAR}"),
    ("date", r"(?P<day>\d\d?)(?:st|nd|rd|th)"),
    ("day", r"today|tomorrow|overmorrow"),
    ("weekday", rf"(?P<next>next )?(?P<name>{WEEKDAY})"),
    ("week", r"(?:this|next) week"),
    ("daypart", r"(?:in the |this |at )?(?P<name>morning|afternoon|evening|night|tonight)"),
    ("time", r"(?:12 )?(?P<name>noon|midday|midnight)"),
    ("time", rf"(?:a )?quarter to (?P<quarter_to>\d\d?){HALF}?"),
    ("time", rf"(?P<hour>\d\d?)[:. ]?(?P<minute>[0-5]\d){HALF}"),
    ("time", rf"(?P<hour>\d\d?):(?P<minute>[0-5]\d):(?P<second>[0-5]\d)(?:\.\d+)?{HALF}?"),
    # `1h30` might be a length as well, so with an `h` the hour needs both its digits.
    ("time", r"(?P<hour>\d\d?(?=[:. ])|\d\d)[:. h]?(?P<minute>[0-5]\d)(?![:.]\d|[a-y])"),
    ("time", rf"(?P<hour>\d\d?)(?: ?(?P<oclock>o['\u2019]? ?clock|uhr))?{HALF}?"),
    ("zone", r"(?:utc|gmt|z)(?: ?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?)?"),
    ("zone", r"(?P<bare>(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>[0-5]\d))"),
    ("zone", rf"(?P<name>{'|'.join(ZONES)})(?: time)?"),
    ("filler", r"at|by|before|until|till?|on|the|this|coming"),
    ("zone", r"(?P<place>[a-z]+/[a-z_/-]+|[a-z]+(?: [a-z]+)?(?= time\b))(?: time)?"),
)

# Words that may pad a time, but belong to a task that follows: `30m max retries must be 3`.
PADDING = "a p about around roughly sharp please max time left and"
# MORE_TIME matches words that would continue a time, and JOINERS may lead up to them.
JOINERS = "at by on in of or to and but the a an before after until till from plus minus - + /"
JOINERS += " next this last my our your that same following coming upcoming every each"
JOINERS += " end start starting beginning close middle mid early late"
MORE_TIME = (
    rf"[-+\u2013]?\d.*|{WEEKDAY}|{MONTH}|{'|'.join(ZONES)}|[ap]m|utc|gmt"
    r"|today|tomorrow|overmorrow|tonight|yesterday|morning|afternoon|evening|night|noon|midnight"
    r"|ago|later|earlier|more|extra|half|quarter|time|week|weekend|month|year|lunch|hours?|minutes?|mins?|days?"
    r"|eo[bdmwy]|cob|business|sprint|weekday|workday|christmas|xmas|easter"
    r"|(?:end-of|mid)-?\w*(?:day|week|month)"
)
# A zone that is not understood is known by its capitals. These are known in lower case too.
OTHER_ZONES = (
    "acdt acst adt aedt aest aet akdt akst aoe art ast awst brt cst eest eet gst hkt hst ict idt "
    "ist kst mesz mez msk ndt nst nyc nzdt nzst nzt pht pkt sast sgt trt uk wat wet wib wita"
)
# A task may begin with what could also end a time: `9am sun icon is missing`, `5pm 2nd test fails`.
MAY_BEGIN_A_TASK = (
    r" (?:the )?(?:sun|sat|wed|mon|central|mountain|z|night|\d+(?:st|nd|rd|th|/\d+| may))$"
)
OFTEN_MISSPELT = "today tomorrow tonight monday tuesday wednesday thursday friday saturday sunday"


def plainly(given: str) -> str:
    """Normalises a typed time: lower case, digits for numbers, and one spelling for each thing."""
    text = " ".join(given.lower().split()).strip('"`\u201c\u201d\u2018\u2019 ').rstrip(".,;:!")
    text = text[1:].removesuffix("'") if text.startswith("'") else text
    text = re.sub(rf"\b({'|'.join(NUMBERS)})\b", lambda word: str(NUMBERS[word[0]]), text)
    if not re.search(r"\d", given):
        text = re.sub(r"\b([2-9])0[ -]([1-9])\b", r"\1\2", text)  # forty-five
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return " ".join(text.split())
