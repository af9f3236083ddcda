"""Which documents count as the person's, in a host whose open files are in a list."""

from __future__ import annotations

import json
import shutil

from python_bridge import BRIDGE, BridgeCase, until

ADAPTER = """
import json, os
from ..adapter import Adapter

class Host(Adapter):
    def documents(self):
        with open(os.environ["OPEN"]) as file:
            return json.load(file)
"""


class DocumentsTest(BridgeCase):
    def setUp(self):
        super().setUp()
        bridge = shutil.copytree(BRIDGE, self.folder / "bridge")
        self.write("bridge/dcc_skills_bridge/hosts/studio.py", ADAPTER)
        self.list = self.write("open.json", self.text("first"))
        self.launch(bridge, OPEN=str(self.list))

    def text(self, *names):
        return json.dumps([str(self.folder / name) for name in names])

    def opening(self, *names):
        """Give code that leaves these documents open."""
        return self.writing(self.text(*names))

    def writing(self, text):
        return f"import pathlib; pathlib.Path({str(self.list)!r}).write_text({text!r})"

    def assert_documents(self, open_now, by_person):
        expected = {"open": open_now, "by_person": by_person}
        self.assertEqual(
            self.client.ask("documents")["result"],
            {key: json.loads(self.text(*names)) for key, names in expected.items()},
        )

    def test_the_person_opens_and_closes_between_calls_or_by_the_command_line(self):
        self.assert_documents(["first"], ["first"])
        self.list.write_text(self.text("second"))
        self.value(self.opening("second", "third"), person=True)
        self.assert_documents(["second", "third"], ["second", "third"])
        self.value(self.opening("third"), person=True)
        self.assert_documents(["third"], ["third"])

    def test_what_an_agent_opens_is_never_the_persons_and_what_it_closes_stays(self):
        self.value(self.opening("a"))
        self.assert_documents(["a"], ["first"])
        self.call(self.opening("b") + "; 1 / 0")
        self.value("", person=True)
        self.assert_documents(["b"], ["first"])

        job = self.call(self.opening("c"), job=True, person=True)["result"]["job_id"]
        until(lambda: "result" in self.client.ask("job_status", job=job)["result"])
        self.assert_documents(["c"], ["first"])

        module = self.write("tools/rig.py", f"def build(): {self.opening('d')}")
        root = str(module.parent)
        self.client.ask("call_function", root=root, module="rig", function="build")
        self.assert_documents(["d"], ["first"])

    def test_a_host_that_cannot_say_fails_no_call_and_credits_the_person_nothing(self):
        self.assertEqual(self.value(self.writing("broken") + "; value = 1"), 1)
        self.assert_error(self.client.ask("documents"), "host_error")
        self.list.write_text(self.text("opened by the agent"))
        self.assert_documents(["opened by the agent"], ["first"])
