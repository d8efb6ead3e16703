import sys

import pytest

from harness.compiler import native
from harness.core.scale import clamp
from harness.files import import_file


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


def test_programs_share_a_function_only_if_all_that_it_uses_is_the_same(tmp_path, monkeypatch):
    source = """STEP = {}
def step() -> int: return STEP
def twice() -> int: return 2 * step()
def f() -> int: return twice()
"""
    monkeypatch.setattr(native, "cache_folder", lambda: tmp_path)
    for step in (1, 5):
        (tmp_path / f"by{step}.py").write_text(source.format(step))
        assert native.compiled(import_file(tmp_path / f"by{step}.py").f)() == 2 * step
