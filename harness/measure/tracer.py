"""Records Chromium's own trace of a run."""

import asyncio
import base64
from typing import Any

from playwright.async_api import Page

# What DevTools' Performance panel needs for its main track, its frames and its flame chart.
CATEGORIES = [
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-v8.cpu_profiler",
    "v8.execute",
    "gpu",  # for the calls that wait for it
]
CHUNK_BYTES = 2**22


async def record_trace(page: Page, started: asyncio.Event, ended: asyncio.Future[Any]) -> bytes:
    """Gzipped JSON, from the one moment to the other."""
    devtools = await page.context.new_cdp_session(page)
    complete: asyncio.Future[str] = asyncio.get_running_loop().create_future()
    devtools.on("Tracing.tracingComplete", lambda event: complete.set_result(event["stream"]))
    await started.wait()
    await devtools.send(
        "Tracing.start",
        {
            "traceConfig": {"includedCategories": CATEGORIES, "excludedCategories": ["*"]},
            "transferMode": "ReturnAsStream",
            "streamCompression": "gzip",
        },
    )
    await asyncio.wait([ended])
    await devtools.send("Tracing.end")
    stream, chunks = await complete, []
    while True:
        chunk = await devtools.send("IO.read", {"handle": stream, "size": CHUNK_BYTES})
        chunks.append(base64.b64decode(chunk["data"]))
        if chunk["eof"]:
            return b"".join(chunks)
