"""Where the session file goes, and what the host's children inherit."""

from __future__ import annotations

import os
import sys
import unittest

from python_bridge import BridgeCase


class SessionTest(BridgeCase):
    @unittest.skipUnless(sys.platform == "linux", "other systems have other folders")
    def test_the_default_folder_is_the_users_data_folder(self):
        self.launch(DCC_SKILLS_HOME="", XDG_DATA_HOME=str(self.folder))
        self.assertEqual(self.session_file.parent, self.folder / "dcc-skills/sessions")

    def test_children_do_not_inherit_the_launchers_choices(self):
        private = self.folder / "private" / "sessions"
        self.launch(DCC_SKILLS_SESSIONS=str(private), DCC_SKILLS_SESSION_ID="mine")
        left = self.value("import os; value = [n for n in os.environ if 'DCC_S' in n]")
        self.assertEqual(left, ["DCC_SKILLS_HOME"])

    @unittest.skipUnless(os.name == "posix", "needs fork")
    def test_terminating_a_forked_worker_leaves_the_host_alone(self):
        self.launch()
        code = (
            "import multiprocessing, time\n"
            "fork = multiprocessing.get_context('fork')\n"
            "up = fork.Event()\n"
            "worker = fork.Process(target=lambda: (up.set(), time.sleep(20)))\n"
            "worker.start(); up.wait(); worker.terminate(); worker.join()\n"
            "value = worker.exitcode"
        )
        self.assertEqual(self.value(code), -15)
        self.assertEqual(self.value("value = 1"), 1)
        self.assertTrue(self.session_file.exists())
