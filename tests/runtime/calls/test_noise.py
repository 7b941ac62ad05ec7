import pytest

from timeaware.runtime.calls.noise import without_noise


def test_a_duration_has_at_most_four_parts_so_a_run_of_them_is_not_searched_again_and_again():
    assert without_noise("took 1h2m3s4ms") == "took #"
    assert without_noise("1s" * 5) == "1s" * 5
    assert without_noise("1.1s" * 7999 + "x").endswith("sx")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("killed pid 412", "killed pid 98765"),
        ("(node:412) Warning", "(node:97) Warning"),
        ("Attempt 2 of 5 failed", "Attempt 3 of 5 failed"),
        ("/tmp/pytest-of-pat/pytest-7/test_a0/f", "/tmp/pytest-of-pat/pytest-12/test_a0/f"),
        (r"C:\Temp\run-7\f", r"C:\Temp\run-8\f"),
        ("/tmp/tmpk3_x9abc/f", "/tmp/tmpzzqwerty/f"),
    ],
)
def test_counters_process_ids_and_temporary_folders_hide_no_repeat(first, second):
    assert without_noise(first) == without_noise(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("12 failed", "1 failed"),
        ("process exited with 1", "process exited with 2"),
        ("/tmp/a/f.py:12", "/tmp/a/f.py:13"),
        ("/tmp/a/step1.py", "/tmp/a/step2.py"),
    ],
)
def test_progress_is_no_noise(first, second):
    assert without_noise(first) != without_noise(second)
