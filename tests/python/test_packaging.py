import subprocess
import sys
import zipfile
from email import message_from_bytes
from pathlib import Path


def test_the_wheel_names_the_licences_of_its_data_and_carries_the_notice(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        files = {Path(name).name: wheel.read(name) for name in wheel.namelist() if ".dist-info/" in name}
    assert message_from_bytes(files["METADATA"])["License-Expression"] == "MIT AND Artistic-2.0 AND CC-BY-4.0"
    assert b"Artistic-2.0" in files["NOTICE.md"]
    assert b"CC BY 4.0" in files["NOTICE.md"]
