"""The review app in a process of its own, and a real Chromium to use it with."""

import http.client
import re
import shutil
import signal
from contextlib import closing, contextmanager
from urllib.parse import urlencode

from mockportal import UNTHROTTLED
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class App:
    def __init__(self, url):
        self.url, self.host = url, url.split("/")[2]

    def request(self, method, path, body=None, headers=None):
        """The status, the text and the headers of the answer. A dict is sent as a form."""
        headers = dict(headers or {})
        if isinstance(body, dict):
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            body = urlencode(body, doseq=True)
        with closing(http.client.HTTPConnection(self.host, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers

    @property
    def portal(self):
        """The path under which the only portal's pages lie."""
        return self.request("GET", "/")[2]["Location"]


@contextmanager
def reviewing(run, *options):
    process = run.start("ontocrawl", "review", "--port", 0, *UNTHROTTLED, *options)
    try:
        first = process.stdout.readline()
        address = re.search(r"http://\S+", first)
        assert address, first
        yield App(address[0])
    finally:
        process.send_signal(signal.SIGINT)
        output = run.finish(process).output
    assert (process.returncode, output) == (0, "")


@contextmanager
def browsing():
    """A page that fails the test if it meets a script error or asks another host for anything."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page, faults = browser.new_page(), []
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
        yield page
        browser.close()
    assert faults == []
