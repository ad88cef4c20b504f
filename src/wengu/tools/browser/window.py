"""One running Chromium, and what can be done in it."""

from contextlib import AsyncExitStack, suppress

from playwright.async_api import Error, Locator, Page
from playwright.async_api import TimeoutError as PageTimeout

from wengu.core.errors import ToolError
from wengu.home.sections.browser import BrowserSettings
from wengu.tools.browser.chromium import cause, launch
from wengu.tools.browser.proxy import Check, VettingProxy
from wengu.tools.browser.snapshot import MAX_DEPTH, Node, Refs, render
from wengu.tools.browser.tabs import Tabs

_ACTION_SECONDS = 5
_FRAME_SECONDS = 3

# The accessibility tree shows these two kinds of control as plain text unless they have a role.
_SURVEY = """() => {
    const roles = {"[contenteditable]:read-write": "textbox", "summary": "button"};
    for (const [selector, role] of Object.entries(roles))
        for (const element of document.querySelectorAll(`${selector}:not([role])`)) element.role = role;
    const facts = [performance.timeOrigin, document.baseURI, document.title].map(String);
    return [...facts, !!document.querySelector("[contenteditable]")];
}"""


class Window:
    def __init__(self, tabs: Tabs, refs: Refs, timeout: float) -> None:
        self.tabs, self._refs = tabs, refs
        self._shown: Page | None = None
        """The tab of the newest snapshot, to which the refs belong."""
        self.shown_url = ""
        tabs.context.set_default_timeout(timeout * 1000)
        self._action_timeout = min(timeout, _ACTION_SECONDS) * 1000

    @classmethod
    async def open(
        cls, settings: BrowserSettings, check: Check, refs: Refs, closing: AsyncExitStack
    ) -> "Window":
        proxy = VettingProxy(check)
        address = await proxy.start()
        closing.push_async_callback(proxy.close)
        browser = await launch(settings, address, closing)
        tabs = Tabs(
            await browser.new_context(accept_downloads=False), await browser.new_browser_cdp_session(), proxy
        )
        await tabs.current()
        return cls(tabs, refs, settings.timeout)

    async def is_alive(self) -> bool:
        try:
            await self.tabs.context.cookies("http://localhost")  # a round trip to the driver and Chromium
        except Error:
            return False
        return not self.tabs.has_crashed

    async def navigate(self, url: str) -> str:
        page = await self.tabs.current()
        try:
            response = await page.goto(url, wait_until="commit")
        except PageTimeout as error:
            await page.close()  # or it might still arrive, in the middle of a later action
            raise ToolError(f"{url} did not answer in time, so its tab was closed.") from error
        except Error as error:
            if "Download is starting" not in error.message:
                await self.tabs.settle()  # for the proxy's reason
                await page.close()  # Chromium's error page comes late, and would cut off the next one
                self.tabs.take_notes()
                raise ToolError(f"Cannot open {url}: {self.tabs.failure or cause(error)}") from error
        else:
            if response and response.status >= 400:
                self.tabs.note(f"The server answered with status {response.status}.")
        return await self._outcome()

    async def click(self, ref: str, confirm: bool) -> str:
        element = await self._element(ref)
        self.tabs.accepts_dialogs = confirm
        try:
            await element.click(timeout=self._action_timeout, no_wait_after=True)
        except PageTimeout as error:
            raise ToolError(
                f"{ref} cannot be clicked: it is disabled or covered, or the page is busy."
            ) from error
        return await self._outcome()

    async def type(self, ref: str, text: str, submit: bool) -> str:
        element = await self._element(ref)
        try:
            if await element.evaluate("element => element.localName") == "select":
                await element.select_option(label=text, timeout=self._action_timeout)
            else:
                await element.fill(text, timeout=self._action_timeout)
        except PageTimeout as error:
            raise ToolError(f"{ref} is read-only or hidden, or is a list without that option.") from error
        if submit:
            await element.page.keyboard.press("Enter")
        return await self._outcome()

    async def screenshot(self, jpeg: bool) -> bytes:
        return await (await self.tabs.current()).screenshot(type="jpeg" if jpeg else "png")

    async def snapshot(self) -> str:
        try:
            return await self._read()
        except Error:
            await self.tabs.settle()  # a page that moves on while it is read gets one more try
            return await self._read()

    async def _outcome(self) -> str:
        await self.tabs.settle()
        return await self.snapshot()

    async def _read(self) -> str:
        page = await self.tabs.current()
        with suppress(PageTimeout):
            await page.wait_for_load_state("domcontentloaded", timeout=self._action_timeout)
        born, base, title, has_editor = await page.evaluate(_SURVEY)
        # A frame that never loads, such as a lazy one, would hold the snapshot for the whole time allowed.
        is_held = any(not frame.url for frame in page.frames)
        timeout = _FRAME_SECONDS * 1000 if is_held else None
        # Chromium never hands over a tree that is much deeper, and the page would seem frozen.
        tree = await page.aria_snapshot_json(mode="ai", depth=MAX_DEPTH + 1, timeout=timeout)
        if has_editor:
            await _read_editors(page, tree)
        self._shown, self.shown_url = page, page.url
        self._refs.start((id(page), born))
        notes = [f"Note: {note}" for note in self.tabs.take_notes()]
        heading = [f"Page: {title[:200]}".rstrip(), f"URL: {page.url[:2000]}", *notes]
        return "\n".join([*heading, "", render(tree, base, self._refs)])

    async def _element(self, ref: str) -> Locator:
        selector = self._refs.selector(ref)
        with suppress(Error):  # its tab or frame has gone
            if self._shown and await (element := self._shown.locator(selector)).count():
                return element
        raise ToolError(f"{ref} is no longer on the page. Call browser_snapshot for the new refs.")


async def _read_editors(page: Page, tree: list[Node]) -> None:
    """The tree has the text of an `<input>`, but not that of a rich-text editor."""
    waiting = list(tree)
    while waiting:
        if isinstance(node := waiting.pop(), str):
            continue
        waiting += node.get("children", [])
        if node["role"] == "textbox" and "ref" in node and not node.get("text"):
            node["text"] = await page.locator(f"aria-ref={node['ref']}").inner_text()
