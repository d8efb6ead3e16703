"""Users' names in plots: how wide they are, where they break, and which fonts can draw them."""

import functools
import re
import unicodedata
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

FONT = "DejaVu Sans"  # it comes with matplotlib, and few fonts of browsers are wider
WIDE_EM = 1.05  # for a character that it lacks
_PIECE = re.compile(r"[!-~]*?[ /:,_-]+|[!-~]+|.", flags=re.DOTALL)


def width_em(text: str) -> float:
    """Of its longest line."""
    return max(sum(map(_advance_em, line)) for line in text.split("\n"))


def wrapped(text: str, most_em: float) -> str:
    """Nothing is left out. Lines end after a separator where they can."""
    lines = [""]
    for piece in _PIECE.findall(text):
        for part in piece if width_em(piece) > most_em else [piece]:
            if lines[-1] and width_em(lines[-1] + part.rstrip()) > most_em:
                lines.append("")
            lines[-1] += part
    return "\n".join(lines)


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """The font families that draw this text, and the characters that no installed font has."""
    families = [FONT]
    lacking = {c for c in text if c != "\n" and not _usual_font().get_char_index(ord(c))}
    for path in sorted(font_manager.findSystemFonts()) if lacking else []:
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):
            continue
        found = {c for c in lacking if font.get_char_index(ord(c))}
        if found and font.scalable and not font.num_fixed_sizes:
            font_manager.fontManager.addfont(Path(path))
            families.append(font.family_name)
            lacking -= found
        if not lacking:
            break
    return families, lacking


def spelled_out(text: str, lacking: set[str]) -> str:
    """A code point tells two names apart, where a row of boxes does not."""
    return "".join(f"[U+{ord(c):04X}]" if c in lacking else c for c in text)


@functools.cache
def _usual_font() -> FT2Font:
    font = FT2Font(font_manager.findfont(FONT))
    font.set_size(100, 72)
    return font


@functools.cache
def _advance_em(character: str) -> float:
    if unicodedata.combining(character):
        return 0.0
    if not _usual_font().get_char_index(ord(character)):
        return WIDE_EM
    return _usual_font().load_char(ord(character)).linearHoriAdvance / 65536 / 100
