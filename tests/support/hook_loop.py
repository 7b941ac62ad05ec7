"""A script that runs hook after hook in one Python, each with a newly imported runtime.

`looped_hooks.py` starts it, and the two exchange pickles through its standard streams.
"""

import faulthandler
import io
import os
import pickle
import sys
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from tempfile import TemporaryFile

LONGEST_HOOK = 300


class RuntimeFinder:
    """Finds and reads each of the runtime's modules only once."""

    def find_spec(self, name, path, target=None):
        return _find_once(name, tuple(path or sys.path)) if is_ours(name) else None


@cache
def _find_once(name, path):
    if spec := PathFinder.find_spec(name, path):
        spec.loader.get_code = cache(spec.loader.get_code)
    return spec


def is_ours(module_name):
    return module_name.partition(".")[0] == "timeaware"


def standard_input(content, folder):
    """Some hooks read descriptor 0 itself, so a file takes its place."""
    with TemporaryFile(dir=folder) as file:
        file.write(content)
        file.seek(0)
        os.dup2(file.fileno(), 0)
    return open(0, closefd=False)


def run_hook(request):
    """The hook's exit code, output and errors."""
    os.environ.clear()
    os.environ.update(request["environ"])
    code, *arguments = request["code_and_arguments"]
    sys.argv = ["-c", *arguments]
    sys.stdout = io.TextIOWrapper(out := io.BytesIO(), write_through=True)
    sys.stderr = io.TextIOWrapper(err := io.BytesIO(), None, "backslashreplace", write_through=True)
    for name in list(filter(is_ours, sys.modules)):
        del sys.modules[name]
    # The hook's own timer would outlive the hook.
    import_module("timeaware.runtime.base.time_limits").exit_after = lambda _: None
    try:
        exec(code, {"__name__": "__main__"})
    except SystemExit as ended:
        return ended.code or 0, out.getvalue(), err.getvalue()


def main(sources):
    requests, results, own_folder = os.fdopen(os.dup(0), "rb"), sys.stdout.buffer, os.getcwd()
    sys.meta_path.insert(0, RuntimeFinder())
    os._exit = sys.exit
    search_path = [*sys.path, sources]
    while requests.peek(1):
        request = pickle.load(requests)
        faulthandler.dump_traceback_later(LONGEST_HOOK, exit=True, file=sys.__stderr__)
        sys.path[:] = search_path
        os.chdir(request["folder"])
        with standard_input(request["stdin"], own_folder) as sys.stdin:
            try:
                result = run_hook(request)
            finally:
                sys.stderr = sys.__stderr__
        os.chdir(own_folder)  # Windows cannot delete a folder that a process is in.
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(result, results)
        results.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
