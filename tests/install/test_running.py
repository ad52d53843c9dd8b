import asyncio
import os

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lspdeck.install.running import run

WORDS = st.text(st.characters(categories=["L", "N", "S"]), min_size=1, max_size=900)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(["\n", "\r\n", "\r"]), WORDS), max_size=12))
def test_lines_arrive_whole_however_they_end(tmp_path, pieces):
    (tmp_path / "output").write_bytes("".join(end + line for end, line in pieces).encode())
    seen = []
    assert asyncio.run(run(["cat", "output"], str(tmp_path), os.environ, seen.append)) == 0
    assert seen == [line for _, line in pieces]


async def test_an_endless_line_is_cut(tmp_path):
    seen = []
    await run(["sh", "-c", "head -c 5000000 /dev/zero | tr '\\0' x"], str(tmp_path), os.environ, seen.append)
    assert len(seen) == 1 and len(seen[0]) < 10_000
