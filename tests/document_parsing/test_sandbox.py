import json
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from services.document_parsing import sandbox as sandboxing
from services.document_parsing.confinement import Guard
from services.document_parsing.reader import read_cv
from services.document_parsing.sandbox import CRASHED, TOO_SLOW, Sandbox
from tests.document_parsing.cvs import CV, archive, pdf, saved_as, word, write

ROOT = Path(__file__).parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc or limits memory")


def child_of(sandbox):
    assert sandbox.read(CV.encode()).profile.name == "Nadia Rahman"
    return sandbox._idle.queue[-1].process


def test_threads_share_a_few_children_that_end_with_the_sandbox():
    files = [
        pdf(write),
        word(),
        b"",
        CV.encode(),
        b"<p style=color:red>Nadia Rahman",
        *map(saved_as, ["doc", "odt", "rtf"]),
    ] * 2
    with Sandbox(processes=2) as sandbox, ThreadPoolExecutor(6) as threads:
        assert sandbox._idle.empty()
        assert list(threads.map(sandbox.read, files)) == list(map(read_cv, files))
        children = [child.process for child in sandbox._idle.queue]
    assert len(children) == 2
    assert all(child.poll() is not None for child in children)


def test_a_child_that_hangs_costs_only_its_file():
    with Sandbox(seconds=2) as sandbox:
        child_of(sandbox).send_signal(signal.SIGSTOP)
        assert sandbox.read(CV.encode()).failure == TOO_SLOW
        assert sandbox.read(CV.encode()).failure is None


def test_a_child_that_dies_costs_only_its_file():
    with Sandbox() as sandbox:
        child = child_of(sandbox)
        child.send_signal(signal.SIGSTOP)
        threading.Timer(0.3, child.kill).start()
        assert sandbox.read(CV.encode()).failure == CRASHED
        idle = child_of(sandbox)
        idle.kill()
        idle.wait()
        assert sandbox.read(CV.encode()).failure is None


@linux_only
def test_a_file_that_needs_too_much_memory_fails_alone():
    greedy = archive({"word/document.xml": b"<d>" + b"<a/>" * 4_000_000 + b"</d>"})
    with Sandbox(memory_bytes=400 * 1024**2) as sandbox:
        assert "no visible text" not in sandbox.read(greedy).failure
        assert sandbox.read(CV.encode()).failure is None


@linux_only
def test_a_child_is_given_no_secrets(monkeypatch):
    monkeypatch.setenv("TALENTFLOW_DATABASE_URL", "made-up")
    monkeypatch.setenv("SOME_API_KEY", "made-up")
    with Sandbox() as sandbox:
        assert b"made-up" not in Path(f"/proc/{child_of(sandbox).pid}/environ").read_bytes()


def test_children_end_when_their_parent_is_killed():
    script = (
        "import os; from services.document_parsing.sandbox import Sandbox\n"
        f"sandbox = Sandbox(); sandbox.read(b''); os.kill(os.getpid(), {signal.SIGKILL:d})"
    )
    # The child shares the parent's standard error, which therefore closes only once both have ended.
    parent = subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, timeout=30, cwd=ROOT)
    assert (parent.returncode, parent.stderr) == (-signal.SIGKILL, b"")


def test_the_reader_imports_nothing_of_the_database():
    script = "import sys, services.document_parsing.child, services.document_parsing.reader; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT).split()
    assert "pypdfium2" in modules
    assert not {"sqlalchemy", "psycopg", "db"} & set(modules)


ATTEMPTS = """
import json, socket, subprocess, sys
from pathlib import Path
from services.document_parsing.confinement import code_paths, confine

folder, port = Path(sys.argv[1]), int(sys.argv[2])
guards = confine(2**30, [*code_paths(), Path("/bin/cat")], folder / "scratch") if sys.argv[3] == "confined" else []
attempts = {
    "port": lambda: socket.create_connection(("127.0.0.1", port)),
    "socket": lambda: socket.socket(socket.AF_UNIX).connect(str(folder / "socket")),
    "read": (folder / "record").read_text,
    "list": lambda: list(folder.iterdir()),
    "write": lambda: (folder / "new").write_text("x"),
    "read by a converter": lambda: subprocess.run(["/bin/cat", folder / "record"], capture_output=True, check=True),
    "scratch": lambda: (folder / "scratch" / "new").write_text("x"),
    "converter": lambda: subprocess.run(["/bin/cat", folder / "scratch" / "new"], capture_output=True, check=True),
}
worked = []
for name, attempt in attempts.items():
    try:
        attempt()
        worked.append(name)
    except (PermissionError, subprocess.CalledProcessError):
        pass
print(json.dumps([guards, worked]))
"""


@linux_only
def test_a_confined_process_reaches_only_its_scratch_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "scratch").mkdir()
    (folder / "record").write_text("made up")
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as local:
        local.bind(str(folder / "socket"))
        local.listen()
        command = [sys.executable, "-c", ATTEMPTS, folder, str(server.getsockname()[1])]
        (_, free), (guards, confined) = (
            json.loads(subprocess.check_output([*command, mode], cwd=ROOT)) for mode in ("free", "confined")
        )
    if set(guards) != set(Guard):
        pytest.skip(f"this system offers only {guards}")
    assert (len(free), confined) == (8, ["scratch", "converter"])
    with Sandbox() as sandbox:
        assert sandbox.guards() == guards
        assert "Seccomp:\t2" in Path(f"/proc/{child_of(sandbox).pid}/status").read_text()


def test_a_child_is_replaced_after_many_files(monkeypatch):
    monkeypatch.setattr(sandboxing, "_FILES_A_CHILD", 2)
    with Sandbox() as sandbox:
        first, second, third = (child_of(sandbox) for _ in range(3))
        assert (first is second, second is third, first.poll() is None) == (True, False, False)
