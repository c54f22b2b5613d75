"""Runs `doctor`'s checks in the background, so that a page can show them as they pass."""

import logging
import threading
import time

from forumbot.daemon.diagnosis import Finding, diagnose
from forumbot.messages.operator import Explained, Sentence
from forumbot.settings import editing
from forumbot.settings.config import Config
from forumbot.site.console.workspace import Workspace

log = logging.getLogger(__name__)


class Checks:
    def __init__(self) -> None:
        self._running = threading.Lock()
        self.config: Config | None = None  # the one that was checked
        self.findings: list[Finding] = []

    @property
    def is_running(self) -> bool:
        return self._running.locked()

    def start(self, workspace: Workspace, config: Config, post_in: int | None = None) -> None:
        if self._running.acquire(blocking=False):
            self.config, self.findings = config, []
            threading.Thread(target=self._run, args=(workspace, config, post_in), name="checks", daemon=True).start()

    def _run(self, workspace: Workspace, config: Config, post_in: int | None) -> None:
        try:
            for finding in diagnose(config, post_in, time.sleep):
                if changes := editing.profile_changes(finding.profile):
                    workspace.change(changes, config.language)
                    self.config = workspace.named()
                self.findings = [*self.findings, finding]
        except Exception as error:
            log.exception("A check failed; please report this.")
            fault = Explained(Sentence("errors.fault"), detail=f"{type(error).__name__}: {error}")
            self.findings = [*self.findings, Finding("failed", Sentence("checks.access"), fault)]
        finally:
            self._running.release()
