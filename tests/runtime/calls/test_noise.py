from timeaware.runtime.calls.noise import without_noise


def test_a_duration_has_at_most_four_parts_so_a_run_of_them_is_not_searched_again_and_again():
    assert without_noise("took 1h2m3s4ms") == "took #"
    assert without_noise("1s" * 5) == "1s" * 5
    assert without_noise("1.1s" * 7999 + "x").endswith("sx")
