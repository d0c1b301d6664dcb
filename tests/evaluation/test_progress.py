import io
import sys
import time

import pytest
from jupyter_client.manager import run_kernel

from imbalance_lab.evaluation.progress import with_progress

SLOW_WORK = """
import time
from imbalance_lab.evaluation.progress import with_progress
for _ in with_progress(range(3), 3, "Working"):
    time.sleep(0.5)
"""


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_bar_appears_on_a_terminal_only(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    for _ in with_progress(range(3), 3, "Working"):
        time.sleep(0.5)
    assert ("Working" in stream.getvalue()) == is_terminal


def test_a_live_notebook_shows_a_bar_and_takes_it_back():
    def outputs(is_live):
        messages = []
        kernel.execute_interactive(
            SLOW_WORK, allow_stdin=is_live, output_hook=messages.append
        )
        return [
            m["content"]
            for m in messages
            if m["msg_type"] not in ("status", "execute_input")
        ]

    with run_kernel() as kernel:
        live, batch = outputs(True), outputs(False)
    assert "Working" in live[0]["data"]["text/plain"]
    assert not any(live[-1]["data"].values())
    assert batch == []
