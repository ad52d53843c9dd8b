from lspdeck.present.words import both_ends


def test_a_backtrace_does_not_push_out_the_error():
    output = "error: no such component\n" + "".join(f"frame {number}\n" for number in range(20))
    assert both_ends(output, 4) == ["error: no such component", "frame 0", "…", "frame 18", "frame 19"]
    assert both_ends("one\ntwo\n", 4) == ["one", "two"]
