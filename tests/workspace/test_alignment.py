import difflib

from hypothesis import given
from hypothesis import strategies as st

from lspdeck.workspace.alignment import Alignment

LINES = st.lists(st.sampled_from("abcdefgh"), max_size=30)


def kept(matcher):
    return sum(block.size for block in matcher.get_matching_blocks())


@given(LINES, LINES)
def test_the_steps_rebuild_the_new_version_and_keep_as_much_as_difflib(old, new):
    alignment = Alignment(old, new)
    pieces = [old[a:b] if tag == "equal" else new[c:d] for tag, a, b, c, d in alignment.get_opcodes()]
    assert [line for piece in pieces for line in piece] == new
    assert kept(alignment) >= kept(difflib.SequenceMatcher(None, old, new))


def test_every_other_line_of_a_very_long_file():
    old = [str(number) for number in range(100_000)]
    new = [line + "!" * (number % 2) for number, line in enumerate(old)]
    assert kept(Alignment(old, new)) == 50_000
