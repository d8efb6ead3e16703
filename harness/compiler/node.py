"""Runs JavaScript in the Node that Playwright brings, so that users need none of their own."""

import subprocess
import tempfile


def run_in_node(script: str, timeout_s: float) -> subprocess.CompletedProcess[str]:
    """The script is an ES module. It runs in an empty folder, so it finds nothing to import."""
    from playwright._impl._driver import compute_driver_executable

    command = [compute_driver_executable()[0], "--input-type=module"]
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(
            command,
            input=script,
            capture_output=True,
            cwd=folder,
            encoding="utf-8",
            errors="replace",
            timeout=timeout_s,
        )
