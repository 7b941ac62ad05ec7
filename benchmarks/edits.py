"""An edit's time and memory for each byte of the file, from 100 kB to 1 MB to 8 MB."""

import gc
import time
import tracemalloc
from pathlib import Path

from timeaware.formats.document import APPEND, Document

SIZES = (100_000, 1_000_000, 8_000_000)
RULE = "Bash(run the step that is called number {:07}:*)"
LAYOUTS = {
    "json": ('{\n  "allow": [\n', f'    "{RULE}",\n', '    ""\n  ]\n}\n'),
    "json5": ("{\n  allow: [\n", f"    '{RULE}', // why\n", "  ],\n}\n"),
    "toml": ("", f'[projects."{RULE}"]\ntrust_level = "trusted"\n\n', ""),
    "yaml": ("allow:\n", f"  - {RULE} # why\n", ""),
}


def edit(content, syntax):
    document = Document(Path("config"), content, syntax, {})
    path = ("hooks", "key", "hash") if syntax == "toml" else ("hooks", "event", APPEND)
    document.add(path, "ours")
    document.remove(path if syntax == "toml" else (*path[:2], 0))
    assert document.after == content


def cost(syntax, size):
    head, line, tail = LAYOUTS[syntax]
    content = (head + "".join(map(line.format, range(size // len(line.format(0))))) + tail).encode()
    times = []
    for _ in range(3):
        gc.collect()
        started = time.process_time()
        edit(content, syntax)
        times.append(time.process_time() - started)
    tracemalloc.start()
    edit(content, syntax)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times) / size, peak / size


def run(box):
    gc.disable()  # As the command does.
    for syntax in LAYOUTS:
        cost(syntax, 1000)  # Imports.
        small, *larger = (cost(syntax, size) for size in SIZES)
        for size, found in zip(SIZES[1:], larger, strict=True):
            # Quadratic growth would give 10 and 80.
            yield (
                f"{syntax}, time a byte at {size // 10**6} MB ({found[0] * size:.1f} s)",
                found[0] / small[0],
                2,
            )
            yield f"{syntax}, memory a byte at {size // 10**6} MB", found[1] / small[1], 2
