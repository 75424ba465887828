import pytest

from support.apt_repo import MIRROR, apt_server, make_deb
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.sources.debian import apt_settings, load_recipes

OURS = "http://debian.example/debian"
KEY = "/usr/share/keyrings/debian-archive-keyring.gpg"


@pytest.fixture
def apt(tmp_path, monkeypatch):
    def write(name, text):
        (tmp_path / "apt" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "apt" / name).write_text(text)
        return tmp_path / "apt" / name

    monkeypatch.setattr(apt_settings, "APT_FOLDER", tmp_path / "apt")
    return write


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (f"deb {OURS}/ bookworm main contrib # ours", OURS),
        (f"deb [arch=amd64 signed-by={KEY}] http://cache.example/apt stable main", "http://cache.example/apt"),
        (
            f"deb http://db.example/debian bookworm main\ndeb {OURS} bookworm main\ndeb {OURS} bookworm-updates main",
            OURS,
        ),
        (f"# deb {OURS} bookworm main\ndeb-src {OURS} bookworm main", None),
        (f"deb {OURS}-security bookworm-security main\ndeb {OURS}-security buster/updates main", None),
        ("deb http://ubuntu.example/ubuntu noble main\ndeb http://ubuntu.example/ubuntu noble-updates main", None),
        ("deb [signed-by=/etc/apt/keyrings/vendor.gpg] http://vendor.example/debian bookworm main", None),
        ("deb http://vendor.example/apt stable main\ndeb http://vendor.example/debian bookworm stable", None),
        ("deb http://raspberrypi.example/debian bookworm main", None),
        ("deb cdrom:[Debian]/ bookworm main\ndeb file:/srv/debian bookworm main", None),
    ],
)
def test_the_one_line_format(apt, lines, expected):
    apt("sources.list", lines)
    assert apt_settings.mirror(["buster", "bookworm"]) == expected


def test_the_format_of_paragraphs(apt):
    def paragraph(uri, suites, more=f"Signed-By: {KEY}"):
        return f"Types: deb deb-src\n# a comment\nURIs: {uri}\nSuites: {suites}\nComponents: main\n{more}\n\n"

    others = paragraph(f"{OURS}-security", "bookworm-security")
    others += paragraph("http://off.example/debian", "bookworm bookworm-updates", f"Signed-By: {KEY}\nEnabled: no")
    others += paragraph("http://vendor.example/debian", "bookworm", "Signed-By:\n -----BEGIN PGP\n .\n abc")
    apt("sources.list.d/a.sources", others)
    apt("sources.list.d/b.sources.disabled", paragraph(OURS, "bookworm"))
    assert apt_settings.mirror(["bookworm"]) is None

    listed = apt("mirrors/debian.list", f"# nearest first\n{OURS}/\tpriority:1\nhttp://far.example/debian\n")
    apt("sources.list.d/b.sources", paragraph(f"mirror+file://{listed}", "bookworm bookworm-updates"))
    assert apt_settings.mirror(["bookworm"]) == OURS


def test_a_machine_without_apt(apt):
    assert (apt_settings.mirror(["bookworm"]), apt_settings.proxy(OURS)) == (None, None)


@pytest.mark.parametrize(
    ("text", "address", "expected"),
    [
        ('Acquire::http::Proxy "http://proxy.example:3142";', OURS, "http://proxy.example:3142"),
        ('Acquire { Retries "2"; HTTP { Proxy "http://a"; }; };\nAPT::X "1";', OURS, "http://a"),
        ('Acquire::http::Proxy "http://a";\nAcquire::http::Proxy::debian.example "DIRECT";', OURS, ""),
        ('Acquire::http::Proxy "http://a";', "https://debian.example", "http://a"),
        ('Acquire::https::Proxy "http://a";', OURS, None),
        ('// Acquire::http::Proxy "http://a";\n/* Acquire::http::Proxy\n"http://b"; */', OURS, None),
    ],
)
def test_proxies(apt, text, address, expected):
    apt("apt.conf.d/01proxy", text)
    assert apt_settings.proxy(address) == expected


def test_a_file_that_apt_ignores_sets_no_proxy(apt):
    apt("apt.conf.d/01proxy.disabled", 'Acquire::http::Proxy "http://a";')
    assert apt_settings.proxy(OURS) is None


def test_apts_mirror_is_reached_through_apts_proxy(apt, tmp_path):
    with apt_server(tmp_path) as mirror, apt_server(tmp_path) as proxy:
        proxy.publish(MIRROR, "bookworm", [make_deb("gcc")])
        (deb,) = proxy.debian().resolve(load_recipes()["bookworm"], ["gcc"])
        apt("sources.list", f"deb {mirror.address}/{MIRROR} bookworm main")
        apt("apt.conf", f'Acquire::http::Proxy "{proxy.address}";')

        assert Sources(Settings(cache=tmp_path / "empty", sources="configured")).fetch(deb).is_file()
        assert (mirror.requests, proxy.requests[-1]) == ([], f"{mirror.address}/{MIRROR}/{deb.path}")
