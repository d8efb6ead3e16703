"""For --script: drags across the page for as long as the run lasts."""

import itertools
import math


async def setup(page):
    """Before the run starts. Log in here."""
    await page.wait_for_selector("canvas")


async def run(page):
    await page.mouse.move(400, 300)
    await page.mouse.down()
    for step in itertools.count():
        await page.mouse.move(400 + 200 * math.sin(step / 20), 300)
