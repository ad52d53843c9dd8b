"""Edits from Explore. Each shows its diff, and writes only the diff that was confirmed."""

from typing import Any

from lspdeck.present.words import count
from lspdeck.tui.dialogs.dialog import Confirm, Prompt
from lspdeck.tui.dialogs.picker import Picker
from lspdeck.tui.diffs import diff_paragraphs
from lspdeck.tui.panes.browser import Browser
from lspdeck.tui.text import BLANK, WARNING, plain


async def rename(pane: Browser) -> None:
    place, word = pane.here(), pane.source.word
    name = await pane.app.push_screen_wait(Prompt(f"Rename {word}", "You will see the diff first.", word))
    if name and name != word:
        await _confirm_and_apply(pane, f"Rename {word} to {name}", "rename", target=str(place), new_name=name)


async def choose_action(pane: Browser) -> None:
    target = str(pane.here())
    answer = await pane.patiently("Actions", "actions", target=target)
    if not answer.actions:
        pane.results.show("Actions", "actions", answer)
        return
    actions = {f"{action.number}. {action.title}": action for action in answer.actions}
    kinds = {name: action.kind or "" for name, action in actions.items()}
    if name := await pane.app.push_screen_wait(Picker("Actions", list(actions), asides=kinds)):
        await _confirm_and_apply(
            pane, actions[name].title, "actions", target=target, apply=actions[name].number
        )


async def format_file(pane: Browser) -> None:
    path = pane.here().path
    await _confirm_and_apply(pane, f"Format {path}", "format", file=path)


async def undo(pane: Browser) -> None:
    await _confirm_and_apply(pane, "Undo the last edit", "undo")


FLOWS = {"rename": rename, "actions": choose_action, "format": format_file, "undo": undo}


async def _confirm_and_apply(pane: Browser, title: str, operation: str, **arguments: Any) -> None:
    confirmed = None
    # The files may change while the question is open, and the edit with them.
    while (plan := await pane.patiently(title, operation, dry_run=True, **arguments)).diff != confirmed:
        if not plan.diff or plan.outcome != "complete":
            break
        changed = [plain("The files have changed, and so has the diff.", WARNING), BLANK] * bool(confirmed)
        notes = [plain(note, WARNING) for note in plan.notes]
        notes += [plain(plan.text, "bold"), BLANK] if plan.text and operation == "undo" else []
        dialog = Confirm(title, [*changed, *notes, *diff_paragraphs(plan.diff)], "Apply", classes="-large")
        dialog.box.border_subtitle = plain(count(len(plan.files or ()), "file"))
        if not await pane.app.push_screen_wait(dialog):
            return
        confirmed = plan.diff
    if confirmed and plan.diff == confirmed:
        plan = await pane.patiently(title, operation, **arguments)
        pane.reread()
    pane.results.show(title, operation, plan)
    pane.refresh_bindings()
