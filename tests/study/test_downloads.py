import functools
import hashlib
import http.server
import threading
import zipfile

import pytest

import bnlab
from bnlab.study import downloads

CONTENT = b"member,vote\nA,1\n"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback server, and a registry of files on it."""
    site = tmp_path / "site"
    site.mkdir()
    (site / "good.csv").write_bytes(CONTENT)
    (site / "changed.csv").write_bytes(CONTENT + b"B,0\n")
    with zipfile.ZipFile(site / "pack.zip", "w") as archive:
        archive.writestr("inner/good.csv", CONTENT)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as served:
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        registry = {
            f"set/{name}": {
                "file": f"set/{name}",
                "sha256": hashlib.sha256(CONTENT).hexdigest(),
                "url": f"http://127.0.0.1:{served.server_port}/{name}",
                "zip_member": "inner/good.csv" if name == "pack.zip" else "",
            }
            for name in ("good.csv", "changed.csv", "pack.zip", "gone.csv")
        }
        monkeypatch.setattr(downloads, "registry", lambda: registry)
        monkeypatch.setenv("BNLAB_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield site
        served.shutdown()


@pytest.mark.parametrize("name", ["good.csv", "pack.zip"])
def test_a_file_is_downloaded_once(server, name):
    assert downloads.fetch(f"set/{name}").read_bytes() == CONTENT
    (server / name).unlink()
    assert downloads.fetch(f"set/{name}").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("changed.csv", "no longer holds"),
        ("gone.csv", r"gone.csv is missing.*save it as.*gone.csv"),
    ],
)
def test_a_failed_download_says_why_and_leaves_no_file(server, name, message):
    with pytest.raises(bnlab.BnlabError, match=message):
        downloads.fetch(f"set/{name}")
    assert not list(downloads.data_folder().glob("set/*"))


def test_an_edited_file_is_refused_and_not_overwritten(server):
    path = downloads.fetch("set/good.csv")
    path.write_bytes(b"my edits")
    with pytest.raises(bnlab.BnlabError, match="SHA-256"):
        downloads.fetch("set/good.csv")
    assert path.read_bytes() == b"my edits"
