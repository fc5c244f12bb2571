import os
import shutil
import subprocess
from pathlib import Path

import pytest

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")
pytest.importorskip("scanpy")
pytestmark = pytest.mark.skipif(shutil.which("R") is None, reason="needs R")

ROOT = Path(__file__).resolve().parents[3]


def test_the_mixed_notebook_runs_and_never_starts_reticulate(tmp_path):
    install = ["R", "CMD", "INSTALL", f"--library={tmp_path}", "--no-docs", "--no-byte-compile", "--no-test-load"]
    subprocess.run([*install, ROOT], check=True, capture_output=True)
    notebook = nbformat.read(ROOT / "examples" / "python-and-r.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell('%%R\ncat("reticulate:", isNamespaceLoaded("reticulate"))'))

    client = nbclient.NotebookClient(notebook, timeout=180, resources={"metadata": {"path": tmp_path}})
    client.execute(env={**os.environ, "R_LIBS": str(tmp_path)})

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    text = "".join(output.get("text", "") for output in outputs)
    assert "Same ranking: True" in text
    assert "reticulate: FALSE" in text
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3
