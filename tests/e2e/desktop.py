"""A real notification service: dunst, on a display and a session bus of the test's own."""

import os
import re
import subprocess
import tempfile
import threading
from contextlib import ExitStack, contextmanager

from tests.support.tools import tool

# A bus that knows of no service to start by itself.
BUS = """<busconfig><type>session</type><listen>unix:dir={}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"""


@contextmanager
def desktop(box):
    """Puts the bus in the environment, and gives the list of the notifications' texts."""
    arrived = []
    with ExitStack() as stack:

        def start(program, *arguments, **environ):
            command = ["stdbuf", "-oL", tool(f"/usr/bin/{program}"), *arguments]
            options = {"stdout": subprocess.PIPE, "env": os.environ | environ, "text": True}
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.terminate)
            return process.stdout

        def listen(output):
            for line in output:
                if body := re.fullmatch(r"\s*body: '(.*)'\n", line):
                    arrived.append(body[1])

        folder = stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))  # for a short path
        config = box.write(box.folder / "bus.conf", BUS.format(folder))
        bus = start("dbus-daemon", f"--config-file={config}", "--print-address").readline()
        os.environ["DBUS_SESSION_BUS_ADDRESS"] = bus.strip()
        display = start("Xvfb", "-displayfd", "1", "-nolisten", "tcp").readline()
        output = start("dunst", "-print", DISPLAY=f":{display.strip()}")
        threading.Thread(target=listen, args=[output], daemon=True).start()
        box.run(["gdbus", "wait", "--session", "--timeout=60", "org.freedesktop.Notifications"])
        yield arrived
