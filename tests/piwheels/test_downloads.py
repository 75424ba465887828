import zipfile

import pytest

from support.projects import build, quick_sdist, verify

pytestmark = pytest.mark.replay

URLS = ("http://downloads.example/table.txt", "https://downloads.example:8443/model.bin?v=2")
DOWNLOAD = f"""
from urllib.request import urlopen
for number, url in enumerate({URLS}):
    members["data%d" % number] = urlopen(url).read()
"""


def test_a_download_is_named_until_it_is_provided(tmp_path):
    contents = (b"a table", bytes(range(256)) * 8192)
    provide = []
    for number, (url, data) in enumerate(zip(URLS, contents, strict=True)):
        (tmp_path / f"file{number}").write_bytes(data)
        provide.append(f"--provide={url}={tmp_path}/file{number}")
    sdist = quick_sdist(tmp_path, DOWNLOAD)

    refused = build(sdist, tmp_path / "out")
    assert refused.code == 3
    assert f"tried to download {URLS[0]}," in refused.err

    report = build(sdist, tmp_path / "out", "--json", *provide).json
    with zipfile.ZipFile(report["wheel"]["path"]) as wheel:
        assert (wheel.read("data0"), wheel.read("data1")) == contents

    code, result = verify(report["log"], provide[0])
    assert (code, result["verdict"]) == (3, "inconclusive")
    assert URLS[1] in result["reason"]
    assert "--provide" in result["remedy"]
    assert verify(report["log"], *provide)[1]["verdict"] == "identical"


@pytest.mark.slow
def test_curl_and_wget_get_a_provided_file_too(tmp_path):
    (tmp_path / "file").write_text("provided")
    code = f"""
    members["curl"] = subprocess.check_output(["curl", "-fsS", "{URLS[1]}"])
    members["wget"] = subprocess.check_output(["wget", "-O-", "{URLS[1]}"])
    """
    report = build(quick_sdist(tmp_path, code), tmp_path / "out", "--json", f"--provide={URLS[1]}={tmp_path}/file").json
    assert report["environment"]["added_packages"] == ["curl", "wget"]
    with zipfile.ZipFile(report["wheel"]["path"]) as wheel:
        assert wheel.read("curl") == wheel.read("wget") == b"provided"
