"""A working day on Claude Code: 4 prompts and 8 shell calls, across midnight and a 3-day gap."""

from timeaware.runtime.base.durations import DAY, MINUTE

from .conversation import messages


def play(agent, clock):
    """Returns the last request, which holds the whole conversation."""
    clock.stretch_calls()
    start, failing = clock.time, agent.shell("echo 1 failed; exit 1", 12)
    agent.turn(failing, failing)
    clock.advance(start + 2 * MINUTE - clock.time)
    agent.turn(agent.shell("echo status"), resume=True)
    clock.advance(start + 5 * MINUTE - clock.time)
    builds = [agent.shell(f"echo build {part}", 25 * MINUTE) for part in ("web", "api", "docs")]
    agent.turn(*builds, agent.shell("echo built"), resume=True)
    clock.advance(3 * DAY)
    return agent.turn(agent.shell("echo status"), resume=True)[-1]


def characters(request):
    def size(value):
        if isinstance(value, dict):
            return sum(size(inner) for key, inner in value.items() if key in ("text", "content"))
        return sum(map(size, value)) if isinstance(value, list) else len(value)

    return size(messages(request)) + size(request["system"])


def cost(box, start, clock):
    """The last request with timeaware, and how many characters longer it is than without."""
    box.move_home("home a")
    without = characters(play(start("claude"), clock))
    box.move_home("home b")
    agent = start("claude")
    agent.set_up()
    clock.reset()
    request = play(agent, clock)
    return request, characters(request) - without
