"""Whatever a ledger holds, each moment is counted once."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.sandbox import MONDAY
from timeaware.views import account
from timeaware.views.entries import Entry

LENGTHS = st.sampled_from([0, 1, 40, 1799, 1800, 9000, 200_000])


@st.composite
def sessions(draw):
    entries, now = [Entry("prompt", MONDAY, MONDAY, "", human=True)], MONDAY
    kinds = st.sampled_from(["prompt", "call", "call", "wait", "turn_end", "session_end", "note"])
    for kind in draw(st.lists(kinds, max_size=25)):
        now += draw(LENGTHS)
        end = now + draw(LENGTHS) if kind in ("call", "wait") else now
        entry = Entry(
            kind, now, end, "", subagent=draw(st.booleans()), is_exact=draw(st.booleans())
        )
        entry.human = kind == "prompt" and draw(st.booleans())
        if kind == "call" and draw(st.booleans()):
            entry.background_at = now
        entries.append(entry)
    return entries


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(sessions())
def test_spans_cover_the_session_without_overlap_and_no_long_silence_is_work(entries):
    spans = account.spans(entries, 1800)
    assert all(span.end == following.start for span, following in pairwise(spans))
    assert sum(account.totals(spans).values()) == max(entry.end for entry in entries) - MONDAY
    assert all(end - start < 1800 for use, start, end, _ in spans if use in ("model", "waiting"))
