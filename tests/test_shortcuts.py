"""A shortcut that stops working fails no other test. It only makes them all slower."""

from tests.support import shortcuts


def test_a_second_setup_gets_the_compiled_runtime_and_starts_no_compiler(box, monkeypatch):
    def compiled_by_setup():
        box.timeaware("setup", "claude", "--yes")
        (bundle,) = box.install.rglob("*.pyc")
        return bundle.read_bytes()

    def start(process, command, **options):
        started.append(command)
        real_start(process, command, **options)

    first = compiled_by_setup()
    box.move_home("second home")
    started, real_start = [], shortcuts.REAL_POPEN.__init__
    monkeypatch.setattr(shortcuts.REAL_POPEN, "__init__", start)
    assert compiled_by_setup() == first
    assert "bundle" not in str(started)
