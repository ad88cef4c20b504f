"""The tools in real Chromium. Each call runs on an event loop of its own, as turns may."""

import re

import pytest


def ref(result, label):
    found = re.search(rf"\[(e\d+) \w+ {label}", result.text)
    assert found, result.text
    return found[1]


def visit(gate, url):
    return gate.call("browser_navigate", url=url)


def test_a_page_reads_as_text_with_refs_and_absolute_links(gate, site):
    body = """<title>Shop</title><base href="/shop/"><h2>Tea</h2><p>See <a href="list">prices</a> today</p>
        <p hidden>unseen</p><table><tr><th>Kind<th>Yuan<tr><td>Green<td>12</table><ul><li>Fresh</ul>
        <details><summary>More</summary></details><iframe srcdoc="<button>Inner</button>"></iframe>"""
    url = site.serve(body, status=404)
    hint, *lines = re.sub(r"\[e\d+", "[e", visit(gate, url).text).splitlines()
    assert "browser_click(ref)" in hint
    assert lines == [
        *("Page: Shop", f"URL: {url}", "Note: The server answered with status 404.", "", "## Tea"),
        f"See [e link prices]({site.url('/shop/list')}) today",
        *("Kind | Yuan", "Green | 12", "- Fresh", "[e button More]", "Frame: [e button Inner]"),
    ]


def test_a_chinese_form_in_gbk_is_filled_in_and_submitted(gate, site):
    body = """<form action="/find" accept-charset="utf-8"><label>关键词<input name="q"></label>
        <select name="c" aria-label="城市"><option>北京<option>上海</select></form>"""
    page = visit(gate, site.serve(body, charset="gbk"))
    assert "上海 (selected)" in gate.call("browser_type", ref=ref(page, "城市"), text="上海").text
    result = gate.call("browser_type", ref=ref(page, "关键词"), text="温故知新", submit=True)
    assert "Arrived" in result.text
    assert "/find?q=温故知新&c=上海" in site.seen


def test_a_click_shows_what_it_fetched_and_stale_refs_are_refused(gate, site):
    script = "fetch('/data').then(r => r.text()).then(text => this.outerHTML = text)"
    url = site.serve(f'<button onclick="{script}">Load</button>')
    earlier = ref(visit(gate, url), "Load")
    current = ref(visit(gate, url), "Load")
    assert "newest snapshot" in gate.call("browser_click", ref=earlier).text
    assert "Arrived" in gate.call("browser_click", ref=f"[{current}]").text
    assert gate.call("browser_click", ref=current).is_error


def test_a_page_nested_past_the_limit_is_cut_and_does_not_seem_frozen(gate, site):
    page = visit(gate, site.serve("<h1>Top</h1>" + "<blockquote>a" * 400))
    assert all(words in page.text for words in ("# Top", "(nested too deeply)")), page.text


def test_typing_needs_a_field(gate, site):
    page = visit(gate, site.serve("<button>Go</button><div contenteditable>Draft</div>"))
    assert "not an <input>" in gate.call("browser_type", ref=ref(page, "Go"), text="x").text
    assert "= Final]" in gate.call("browser_type", ref=ref(page, "= Draft"), text="Final").text


def test_a_confirmation_is_cancelled_unless_the_click_accepts_it(gate, site):
    script = "if (confirm('Really?')) document.title = 'Deleted'"
    page = visit(gate, site.serve(f'<script>alert("Hi")</script><button onclick="{script}">Delete</button>'))
    assert "Accepted a dialog: Hi" in page.text
    cancelled = gate.call("browser_click", ref=ref(page, "Delete")).text
    assert "confirm=true): Really?" in cancelled
    assert "Page: Deleted" not in cancelled
    assert "Page: Deleted" in gate.call("browser_click", ref=ref(page, "Delete"), confirm=True).text


def test_a_new_tab_is_followed_until_it_closes(gate, site):
    popup = site.serve('<button onclick="window.close()">Done</button>')
    page = visit(gate, site.serve(f'<a href="{popup}" target="_blank">Open</a>'))
    opened = gate.call("browser_click", ref=ref(page, "Open"))
    assert "A new tab opened" in opened.text
    assert "link Open" in gate.call("browser_click", ref=ref(opened, "Done")).text


def test_only_the_newest_eight_tabs_are_kept(gate, site):
    url = site.serve('<title>Tab 9</title><button onclick="window.close()">Done</button>')
    for number in range(8, 0, -1):
        url = site.serve(
            f"""<title>Tab {number}</title><button onclick="window.close()">Done</button>
            <button onclick="window.open('{url}')">Open</button>"""
        )
    page = visit(gate, url)
    for _ in range(8):
        page = gate.call("browser_click", ref=ref(page, "Open"))

    for number in range(9, 1, -1):
        assert f"Page: Tab {number}" in page.text
        page = gate.call("browser_click", ref=ref(page, "Done"))
    assert "Tab 1" not in page.text


def test_a_download_is_reported_and_not_saved(gate, site):
    url = site.serve("a,b", content_disposition="attachment; filename=data.csv")
    assert f"use web_extract: {url}" in visit(gate, url).text
    assert not list(gate.workspace.rglob("*.csv"))


def test_a_screenshot_is_saved_as_its_name_says(gate, site):
    visit(gate, site.serve("Hello"))
    gate.call("browser_screenshot", path="图/页面.PNG")
    assert (gate.workspace / "图/页面.PNG").read_bytes().startswith(b"\x89PNG")
    assert gate.call("browser_screenshot", path="notes.txt").is_error


@pytest.mark.parametrize(
    ("host", "arrives"), [("friend.test", True), ("inner.test", False), ("127.0.0.1", False)]
)
def test_every_kind_of_request_passes_the_guard(gate, site, host, arrives):
    base = site.url(f"/{host}", host)
    worker = site.serve(
        f"oninstall = e => e.waitUntil(fetch('{base}/worker', {{mode: 'no-cors'}}).catch(() => 0))",
        content_type="text/javascript",
    )
    url = site.serve(f"""<img src="{base}/image"><iframe src="{base}/frame"></iframe><script>
        Promise.allSettled([
            fetch("{base}/fetch", {{mode: "no-cors"}}),
            new Promise(done => new WebSocket("ws{base[4:]}/socket").onclose = done),
            navigator.serviceWorker.register("/{worker.split("/")[-1]}", {{scope: "/{host}"}})
                .then(({{installing}}) => new Promise(done => installing.onstatechange = done)),
        ]).then(() => document.title = "Finished")</script>""")
    first = visit(gate, url.replace("site.test", "app.localhost"))  # service workers need a secure origin
    assert any("Finished" in gate.call("browser_snapshot").text for _ in range(500))
    redirected = visit(gate, site.serve(status=302, location=f"{base}/redirect"))

    reached = {path.split("/")[-1] for path in site.seen if path.startswith(f"/{host}/")}
    assert reached == ({"image", "frame", "fetch", "socket", "worker", "redirect"} if arrives else set())
    assert ("web.allow" in first.text) == ("web.allow" in redirected.text) == (not arrives)


def test_local_files_are_out_of_reach(gate, site, tmp_path):
    (file := tmp_path / "diary.html").write_text("Dear reader")
    for url in (file.as_uri(), f"view-source:{file.as_uri()}", "data:text/html,hi", "javascript:void(0)"):
        assert "Refused" in visit(gate, url).text
    page = visit(gate, site.serve(f'<iframe src="{file.as_uri()}"></iframe><a href="{file.as_uri()}">Go</a>'))
    assert "Dear reader" not in page.text + gate.call("browser_click", ref=ref(page, "Go")).text
    assert visit(gate, site.serve(status=302, location=file.as_uri())).is_error


def test_the_gate_is_told_where_each_call_sends_data(gate, site):
    visit(gate, site.serve("<input>"))
    traits = {name: tool.traits for name, tool in gate.tools.items() if name.startswith("browser_")}
    assert traits["browser_navigate"].destination({"url": "site.test/a"}) == "https://site.test/a"
    assert traits["browser_type"].destination({}) == site.url("")
    assert traits["browser_click"].destination is None
    assert all(each.untrusted for each in traits.values())
