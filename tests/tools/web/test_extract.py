import gzip
import ssl
import sys
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.web_server import Site
from wengu.core.errors import ToolError
from wengu.tools.web.charsets import page_text
from wengu.tools.web.fetching import MAX_BYTES, MAX_REDIRECTS

CHINESE = "温故而知新，可以为师矣。朱镕基说，学习需要反复练习。"
PROSE = "Tea was first drunk in the south-west, and it spread along the rivers over centuries. " * 4


@pytest.fixture
def extract(gate, site):
    opened = gate(web={"allow": [site.host]})
    return lambda url: opened.call("web_extract", url=url)


def test_a_page_is_markdown_with_links_that_can_be_followed(site, extract):
    page = f"""<html><head><title>Tea</title><script>track()</script></head><body><article><h1>History</h1>
    <p>{PROSE} See <a href="green.html?a=1">green tea</a>.</p></article></body></html>"""
    text = extract(site.serve("/wiki/tea.html", page, kind="text/html")).text
    assert "Title: Tea" in text
    assert "# History" in text
    assert f"[green tea]({site.url}/wiki/green.html?a=1)" in text
    assert "track()" not in text


def test_an_index_page_keeps_its_links(site, extract):
    items = "".join(f'<li><a href="p{n}">Post {n}</a></li>' for n in range(4))
    url = site.serve("/blog/", f"<html><body><h1>Index</h1><ul>{items}</ul></body></html>", kind="text/html")
    assert f"[Post 3]({url}p3)" in extract(url).text


def test_a_pdf_is_read_whatever_its_stated_type(site, extract):
    content = b"BT /F1 12 Tf (Quarterly tea report) Tj ET"
    pdf = b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R
/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length %d>> stream\n%b\nendstream endobj
trailer <</Root 1 0 R>>\nstartxref\n1\n%%%%EOF""" % (len(content), content)
    assert "Quarterly tea report" in extract(site.serve("/", pdf)).text
    assert "the download: it is damaged" in extract(site.serve("/", pdf[:40])).text


@pytest.mark.parametrize(
    ("encoding", "header", "meta"),
    [
        ("gbk", "; charset=GB2312", ""),
        ("gbk", "", "<meta charset=gbk>"),
        ("gbk", "; charset=ISO-8859-1", '<meta content="text/html; charset=gb2312">'),
        ("gbk", "; charset=utf-8", ""),
        ("gbk", "", ""),
        ("utf-8", "; charset=gbk", ""),
        ("utf-8", "; charset=punycode", ""),
        ("utf-16", "; charset=utf-8", ""),
    ],
)
def test_a_page_reads_correctly_however_it_is_labelled(site, extract, encoding, header, meta):
    page = f"<html><head>{meta}</head><body><p>{CHINESE}</p></body></html>".encode(encoding)
    assert CHINESE in extract(site.serve("/", page, kind=f"text/html{header}")).text


@given(st.binary(), st.sampled_from(["", "utf-8", "gbk", "hex", "utf-7", "latin1", "iso-2022-jp", "none"]))
def test_any_bytes_give_valid_text_or_a_refusal(body, label):
    with suppress(ToolError):
        assert "\ud800" not in page_text(body, f"text/html; charset={label}").encode().decode()


@pytest.mark.parametrize(
    ("body", "kind"),
    [("a <b> c", "text/plain"), ('{"a": "<p>"}', "application/json"), ("Short", "text/html")],
)
def test_text_json_and_bare_fragments_come_through(site, extract, body, kind):
    assert body in extract(site.serve("/", body, kind=kind)).text


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ({"body": b"\x89PNG\0\1", "kind": "image/png"}, "not text"),
        ({"body": b"\0\1\2\3\xff", "kind": "application/octet-stream"}, "not text"),
        ({"body": "<html><body><script>a()</script></body></html>", "kind": "text/html"}, "JavaScript"),
        ({"body": "gone", "status": 410}, "HTTP 410"),
        ({"body": "no gzip", "content_encoding": "gzip"}, "failed"),
        ({"status": 302, "location": "file:///a"}, "not a valid http"),
    ],
)
def test_what_cannot_be_read_is_an_error_that_says_why(site, extract, page, message):
    result = extract(site.serve("/", **page))
    assert result.is_error
    assert message in result.text


def test_a_private_site_is_not_contacted_unless_allowed(gate, site, extract):
    url = site.serve("/", "inside")
    assert "web.allow" in gate().call("web_extract", url=url).text
    assert not site.requests
    assert "inside" in extract(url).text


def test_a_redirect_is_vetted_like_the_first_address(gate, site, other, extract):
    url = site.serve("/", status=302, location=other.serve("/", "inside"))
    assert "web.allow" in extract(url).text
    assert not other.requests
    assert "inside" in gate(web={"allow": [site.host, other.host]}).call("web_extract", url=url).text


def test_the_vetted_address_is_dialled_with_no_second_look_up(site, names, extract):
    names["once.test"] = iter([["127.0.0.1"]]).__next__
    site.serve("/", "pinned")
    assert "pinned" in extract(f"http://once.test:{site.port}/").text
    assert site.requests[0].headers["Host"] == f"once.test:{site.port}"


def test_the_certificate_must_be_for_the_name_that_was_asked_for(gate, names, tmp_path, monkeypatch):
    pem = tmp_path / "site.pem"
    pem.write_bytes(self_signed("right.test"))
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    names["right.test"] = names["wrong.test"] = ["127.0.0.1"]
    with Site(tls) as secure:
        secure.serve("/", "secure")
        call = gate(web={"allow": [secure.host]}).call
        assert "secure" in call("web_extract", url=f"right.test:{secure.port}").text
        assert "certificate" in call("web_extract", url=f"https://wrong.test:{secure.port}").text


def self_signed(host):
    x509 = pytest.importorskip("cryptography.x509")
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={host}")
    dates = datetime(2020, 1, 1, tzinfo=UTC), datetime(2099, 1, 1, tzinfo=UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + builder.sign(key, hashes.SHA256()).public_bytes(pem)


def test_a_proxy_is_given_only_names_that_passed_the_guard(site, other, names, extract, monkeypatch):
    monkeypatch.setenv("http_proxy", other.url)
    other.serve("*", "by proxy")
    names.update({"public.test": ["8.8.8.8"], "inside.test": ["10.0.0.5"]})
    assert "by proxy" in extract("http://public.test/a").text
    assert "web.allow" in extract("http://inside.test/a").text
    assert "Cannot find" in extract("http://unknown.test/a").text
    assert "direct" in extract(site.serve("/", "direct")).text
    assert [request.path for request in other.requests] == ["http://public.test/a"]


def test_size_is_limited_after_decompression(site, extract):
    assert "small" in extract(site.serve("/", gzip.compress(b"small"), content_encoding="gzip")).text
    bomb = gzip.compress(bytes(MAX_BYTES + 1), 1)
    assert "20 MiB" in extract(site.serve("/", bomb, content_encoding="gzip")).text


def test_a_pages_elements_and_a_urls_length_are_limited(site, extract):
    assert "100,000 elements" in extract(site.serve("/", "<p>a" * 100_000, kind="text/html")).text
    assert "65,536 characters" in extract(f"{site.url}/".ljust(65_537, "a")).text


def test_a_redirect_loop_ends(site, extract):
    assert "redirected more than" in extract(site.serve("/", status=301, location="/")).text
    assert len(site.requests) == MAX_REDIRECTS + 1


def test_a_missing_library_names_the_extra(site, extract, monkeypatch):
    monkeypatch.setitem(sys.modules, "trafilatura", None)
    assert "wengu[web]" in extract(site.serve("/", "<p>a</p>", kind="text/html")).text
