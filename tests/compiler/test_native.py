import sys

import pytest

from harness.compiler import native
from harness.core.scale import clamp


@pytest.mark.parametrize("share_kept", [0, 0.5])
@pytest.mark.parametrize("suffix", [".py", ".nbi", ".nbc"])
def test_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch, suffix, share_kept):
    def as_a_new_process():
        monkeypatch.setattr(native, "_compiled", {})
        for name, module in list(sys.modules.items()):
            if name.startswith("tempo_") and module.__file__.startswith(str(tmp_path)):
                del sys.modules[name]
        return native.compiled(clamp)(7.0, 1.0, 3.0)

    monkeypatch.setattr(native, "cache_folder", lambda: tmp_path)
    as_a_new_process()
    [file] = tmp_path.rglob(f"*{suffix}")
    kept = file.read_bytes()[: int(share_kept * file.stat().st_size)]
    file.write_bytes(kept)
    assert as_a_new_process() == 3
    assert file.stat().st_size > len(kept)
