import time

from lspdeck.model.inspection import Inspection
from lspdeck.model.status import Failure, ServerRow, Status
from lspdeck.present.ink import coloured, plain
from lspdeck.present.inspection import bug_report
from lspdeck.present.status import card, retry

STATUS = Status(
    "/project",
    [
        ServerRow("ty", "ready", "ty", pid=7),
        ServerRow(
            "gopls", "failed", "gopls", "api", failure=Failure("It exited.", "Mend it", retry_in_secs=7.2)
        ),
        ServerRow("eslint", "idle", "eslint", needs_trust=True),
        ServerRow("pylsp", "superseded", "pylsp", superseded_by="ty"),
        ServerRow("zls", "missing", "zls"),
        ServerRow("vimls", "missing", "vim-ls", incidental=True),
    ],
)


def test_the_card():
    assert card(STATUS, plain) == [
        "Language servers in /project",
        "  ✓ ty                           (found: ty)",
        "  ! gopls (failed)               (found: gopls, for: ./api)",
        "      It exited; retry in 8 s",
        "      Mend it",
        "  ✓ eslint (idle) (needs trust)  (found: eslint)",
        "  ✗ pylsp (superseded by ty)     (found: pylsp)",
        "  ✗ zls                          (needs: zls)",
        "  Not installed, and no files here for them: vimls",
    ]


def test_everything_unfolds_the_incidental_servers():
    assert card(STATUS, plain, everything=True)[-1].split() == ["✗", "vimls", "(needs:", "vim-ls)"]


def test_the_four_marks_have_their_colours():
    marks = [line.split()[0] for line in card(STATUS, coloured) if "(found" in line or "(needs:" in line]
    assert [mark[2:6] for mark in marks] == ["32m✓", "33m!", "32m✓", "33m✗", "31m✗"]


def test_the_countdown_runs_out():
    failure = Failure("", retry_in_secs=10)
    assert [retry(failure, elapsed) for elapsed in (3, 11)] == ["retry in 7 s", "retry at the next request"]


def test_a_bug_report_has_the_evidence_and_not_the_home_folder(home):
    failure = Failure("It was killed", exit_code=-9, stderr="out of memory", at=time.time() - 7300)
    report = bug_report(
        Inspection(ServerRow("ty", "idle", "ty", last_failure=failure), [f"{home}/bin/ty", "a b"])
    )
    for fact in ("It was killed (2 h ago)", "signal 9 (SIGKILL)", "out of memory", "~/bin/ty 'a b'"):
        assert fact in report
    assert str(home) not in report
