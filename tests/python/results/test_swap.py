"""A swap is stopped before each of its steps in turn."""

import itertools
import os
import subprocess
import sys

import pytest

from genesift.results import swap
from genesift.results.output import reserved

RECORD = b'{"format_version": 1, "method": "m", "files": ["kept", "dropped", "added", "run.json"]}'
OLD = {"kept": b"old", "dropped": b"old", "run.json": RECORD}
NEW = {"kept": b"new", "added": b"new", "run.json": RECORD + b"\n"}
MINE = {"notes.txt": b"mine"}

# Forks make a death at each step cheap. The module is run alone, since it needs only the standard library.
STOPPED = f"""
import itertools, os, pathlib, runpy, signal, sys
swap, root, links, name = runpy.run_path(sys.argv[1])["swap"], pathlib.Path(sys.argv[2]), *sys.argv[3:]
for step in itertools.count():
    folder = root / str(step)
    folder.mkdir()
    for file, content in {OLD | MINE}.items():
        (folder / file).write_bytes(content)
    if not os.fork():
        steps = itertools.count()
        def stop(event, _):
            if event in ("os.link", "os.symlink") and links == "False":
                raise PermissionError
            if event in ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir") and next(steps) == step:
                signal.raise_signal(signal.Signals[name])
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.addaudithook(stop)
        swap(folder, {NEW}.items(), list({OLD}))
        os._exit(0)
    if not os.wait()[1]:
        break
"""


def visible(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(("links", "signal"), list(itertools.product([True, False], ["SIGKILL", "SIGINT"])))
def test_a_folder_holds_the_old_files_or_the_new_and_a_rerun_works(tmp_path, links, signal):
    words = [sys.executable, "-c", STOPPED, swap.__file__, tmp_path, str(links), signal]
    subprocess.run(words, check=True, capture_output=True, timeout=120)
    outcomes = []
    for folder in sorted(tmp_path.iterdir(), key=lambda path: int(path.name)):
        if links:
            assert visible(folder) in (OLD | MINE, NEW | MINE)
        with reserved(folder, "m", OLD | NEW, []) as store:
            outcomes.append([OLD | MINE, NEW | MINE].index({k: v for k, v in visible(folder).items() if k[0] != "."}))
            store(NEW.items())
        assert visible(folder) == NEW | MINE
        assert sorted(os.listdir(folder)) == sorted(NEW | MINE)
        assert not any(path.is_symlink() for path in folder.iterdir())
    assert outcomes == sorted(outcomes)
    assert min(outcomes.count(0), outcomes.count(1)) > 3


@pytest.mark.parametrize("fails_in", ["making", "writing"])
def test_a_file_that_fails_after_others_were_written_leaves_the_old_ones(tmp_path, fails_in):
    def fail(_=None):
        raise ZeroDivisionError

    def files():
        yield "kept", lambda file: file.write(b"new")
        yield "added", fail() if fails_in == "making" else fail

    swap.swap(tmp_path, OLD.items(), [])
    with pytest.raises(ZeroDivisionError):
        swap.swap(tmp_path, files(), list(OLD))
    assert visible(tmp_path) == OLD
    assert sorted(os.listdir(tmp_path)) == sorted(OLD)
