"""The download of STRING, against a loopback server with files in STRING's layout."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import genesift as gs
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.io.networks import string_download
from genesift.io.networks.read import read_network
from genesift.io.options import NetworkOptions

LINKS_PATH = "/protein.links.v12.0/9606.protein.links.v12.0.txt.gz"
LINKS = b"""protein1 protein2 combined_score
9606.ENSP01 9606.ENSP02 999
9606.ENSP02 9606.ENSP01 999
9606.ENSP01 9606.ENSP03 150
9606.ENSP03 9606.ENSP01 150
"""
INFO = b"""#string_protein_id\tpreferred_name\tprotein_size\tannotation
9606.ENSP01\tTP53\t393\tCellular tumor antigen p53; "guardian"
9606.ENSP02\tMDM2\t491\tE3 ubiquitin-protein ligase
9606.ENSP03\tTTN\t35991\tTitin
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(200 if self.path in self.server.files else 404)
        self.end_headers()
        self.wfile.write(self.server.files.get(self.path, b""))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.files = {LINKS_PATH: gzip.compress(LINKS), LINKS_PATH.replace("links", "info"): gzip.compress(INFO)}
        monkeypatch.setattr(string_download, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GENESIFT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def string_links():
    network = read_network("string", complete(NetworkOptions), Account())
    return {tuple(sorted(network.genes[[a, b]])) for a, b in zip(*network.adjacency.nonzero(), strict=True)}


def test_it_is_downloaded_once(server):
    assert string_links() == string_links() == {("MDM2", "TP53")}
    assert sorted(server.requests) == sorted(server.files)


@pytest.mark.parametrize(
    "content",
    [None, b"<html>Please sign in</html>", gzip.compress(LINKS)[:-12], gzip.compress(b"something else")],
    ids=["missing", "a portal's page", "cut short", "another file"],
)
def test_a_bad_download_is_refused_and_not_kept(server, content, tmp_path):
    good = server.files.pop(LINKS_PATH)
    if content:
        server.files[LINKS_PATH] = content
    with pytest.raises(gs.InputError, match="STRING could not be downloaded"):
        string_links()
    assert not list((tmp_path / "cache").iterdir())
    server.files[LINKS_PATH] = good
    assert string_links() == {("MDM2", "TP53")}


def test_offline_the_error_says_where_to_put_the_file(server, tmp_path):
    server.shutdown()
    server.server_close()
    with pytest.raises(gs.InputError, match="Check the connection") as error:
        string_links()
    assert LINKS_PATH in str(error.value)
    assert str(tmp_path / "cache") in str(error.value)
