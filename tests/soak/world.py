"""A workspace in three languages that knows, for any stretch of time, what the right answers were."""

import itertools
import os
from dataclasses import dataclass

from tests.support.files import commit_all, git, write
from tests.support.languages import GO, PYTHON, TYPESCRIPT

PROJECTS = {"py": PYTHON, "ts": TYPESCRIPT, "go": GO}
USERS = range(6)
USER_STATES = ("good", "bad", "unrelated", "absent")
_USERS_BY_PATH = {
    f"{folder}/{language.user(number)}": (folder, number)
    for folder, language in PROJECTS.items()
    for number in USERS
}


def user_text(language, number, state):
    # With so much of its own, a new file is never taken for a deleted one that moved.
    good = language.text(number) + "".join(f"{language.comment} {number}.{line}\n" for line in range(5))
    return {
        "good": good,
        "bad": good.replace(language.good_call, language.bad_call),
        "unrelated": "package shop\n" if language is GO else "",
        "absent": None,
    }[state]


@dataclass
class Window:
    """Every state that each file held while one request was under way."""

    states: dict

    def of(self, folder, key):
        return self.states[folder, key]

    def verdicts(self, folder, number):
        """What `diagnostics` could rightly say of a user: whether it has an error, or None if it was gone."""
        return {
            None if user == "absent" else user == "bad" or (user == "good" and library == "wider")
            for user, library in itertools.product(self.of(folder, number), self.of(folder, "library"))
        }

    def verdicts_by_path(self):
        return {path: self.verdicts(*key) for path, key in _USERS_BY_PATH.items()}

    def steady_paths(self):
        return {path for path, key in _USERS_BY_PATH.items() if len(self.states[key]) == 1}

    def uses(self, folder, number):
        return {state in ("good", "bad") for state in self.of(folder, number)}


class World:
    def __init__(self, root):
        self.root = root
        self.windows = []
        self.state = {}
        for folder, language in PROJECTS.items():
            users = {language.user(number): user_text(language, number, "good") for number in USERS}
            write(root / folder, language.files | users)
            self.state |= {(folder, number): "good" for number in USERS} | {(folder, "library"): "good"}
        write(root, {".gitignore": "*.tmp\n"})
        commit_all(root)
        git(root, "branch", "other")
        self._branch, self._parked = "main", dict(self.state)

    def open_window(self):
        self.windows.append(Window({key: {state} for key, state in self.state.items()}))
        return self.windows[-1]

    def close_window(self, window):
        self.windows = [other for other in self.windows if other is not window]

    def edit(self, chance):
        folder, language = chance.choice(list(PROJECTS.items()))
        if chance.random() < 0.2:
            key, state, name = "library", chance.choice(("good", "wider")), language.library
            text = language.files[name].replace(*language.signature if state == "wider" else ("", ""))
        else:
            key, state = chance.choice(USERS), chance.choices(USER_STATES, (4, 4, 1, 1))[0]
            name, text = language.user(key), user_text(language, key, state)
        path = self.root / folder / name
        if text is None:
            path.unlink(missing_ok=True)
        else:
            # Atomic, since a half-written file would be a state of its own.
            os.replace(write(self.root, {"next.tmp": text}) / "next.tmp", path)
        self.state[folder, key] = state
        for window in self.windows:
            window.states[folder, key].add(state)

    def switch_branch(self):
        """Only while no request is under way, since git passes through states of its own."""
        commit_all(self.root)
        self._branch = "other" if self._branch == "main" else "main"
        git(self.root, "switch", "--quiet", self._branch)
        self.state, self._parked = self._parked, self.state
