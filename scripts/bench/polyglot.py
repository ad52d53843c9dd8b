"""All the projects in one workspace, with a server up for each."""

import shutil
from concurrent.futures import ThreadPoolExecutor

from scripts.bench import scratch
from scripts.bench.deck import SETTINGS, command
from scripts.bench.projects import Project
from scripts.bench.session import Session
from scripts.bench.survey import calls_in
from scripts.bench.terminal import Terminal


class Polyglot:
    def __init__(self, session: Session, projects: list[Project], settings: str = "") -> None:
        self._session = session
        self._targets = [f"{project.name}/{calls_in(project)[0].target}" for project in projects]
        session.configure(SETTINGS, f'disabled = ["ruff"]\n{settings}')
        for project in projects:
            folder = session.root / project.name
            shutil.copytree(project.folder(), folder, ignore=shutil.ignore_patterns(".git"))

    def start_servers(self) -> None:
        for target in self._targets:
            command(self._session, "references", target)
            command(self._session, "diagnostics", target.partition(":")[0])

    def hosting_dashboard(self) -> Terminal:
        """With its servers up. No host may be running."""
        dashboard = Terminal(self._session, scratch.lspdeck())
        dashboard.painted("hosting")
        with ThreadPoolExecutor() as pool:
            starting = pool.submit(self.start_servers)
            while not starting.done():
                dashboard.watch(0.2)
            starting.result()
        return dashboard
