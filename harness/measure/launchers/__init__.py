"""A launcher only opens a URL. All else is the probe's work, and the collector's."""

from contextlib import AbstractAsyncContextManager
from typing import Protocol

import psutil
from playwright.async_api import Page

from harness.measure.collector import Collector


class Launcher(Protocol):
    port: int  # 0 if each run may have a new one; else the browser stays there between runs
    patience_s: float  # for the browser to come
    flags: list[str]
    version: str | None  # if it knows more than the user agent says

    async def start(self) -> None:
        """It does nothing while the browser runs."""

    def opened(self, collector: Collector) -> AbstractAsyncContextManager[Page | None]:
        """Opens the collector's entrance. It gives the page, if it has control of one."""

    async def stop(self) -> None: ...

    def processes(self) -> list[psutil.Process]: ...
