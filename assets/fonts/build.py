"""Builds the fonts here: the symbols that agents draw and the bundled JetBrains Mono lacks, each fitted to its cell.

    pip install fonttools brotli
    python assets/fonts/build.py

It fetches its sources with `npm pack`. Each font's licence stands beside it, and goes into it too.
"""

import io
import subprocess
import tarfile
import tempfile
import unicodedata
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

HERE = Path(__file__).parent
# Two files, since their sources' licences differ. The first source that has a character gives it.
FONTS = {
    "symbols": [
        ("@fontsource/dejavu-mono@5.3.0", "dejavu-mono-latin-400-normal"),
        ("@fontsource/dejavu-sans@5.3.0", "dejavu-sans-latin-400-normal"),
    ],
    "more-symbols": [
        ("@fontsource/noto-sans-symbols-2@5.3.0", "noto-sans-symbols-2-symbols-400-normal"),
        ("@fontsource-variable/noto-sans-symbols@5.3.0", "noto-sans-symbols-symbols-wght-normal"),
        ("@fontsource/noto-sans-math@5.3.0", "noto-sans-math-latin-400-normal"),
    ],
}
# From punctuation and arrows, through box drawing, shapes, dingbats and braille, to the last arrows.
RANGE = {code for code in range(0x2010, 0x2C00) if unicodedata.category(chr(code))[0] in "LNPS"}
# JetBrains Mono's metrics.
EM, CELL, ASCENT, DESCENT = 1000, 600, 1020, -300
# Box drawing and blocks must meet their neighbours above and below.
JOINING = range(0x2500, 0x25A0)


def fetch(package: str, name: str) -> TTFont:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["npm", "pack", "--silent", package], cwd=folder, text=True).strip()
        with tarfile.open(Path(folder, archive)) as tar:
            return TTFont(io.BytesIO(tar.extractfile(f"package/files/{name}.woff2").read()))


def bounds(glyphs, name: str):
    pen = BoundsPen(glyphs)
    glyphs[name].draw(pen)
    return pen.bounds or (0, 0, 0, 0)


def fitted(font: TTFont, glyphs, code: int, name: str):
    scale = EM / font["head"].unitsPerEm
    left, bottom, right, top = bounds(glyphs, name)
    advance = glyphs[name].width
    if code in JOINING:
        _, low, _, high = bounds(glyphs, font.getBestCmap()[ord("█")])
        stretch = (ASCENT - DESCENT) / (high - low)
        transform = (CELL / advance, 0, 0, stretch, 0, DESCENT - low * stretch)
    elif font["post"].isFixedPitch or 0x2800 <= code <= 0x28FF:
        transform = (CELL / (advance or CELL), 0, 0, scale, 0, 0)
    else:
        fit = min(scale, 0.95 * CELL / max(right - left, 1))
        transform = (fit, 0, 0, fit, CELL / 2 - fit * (left + right) / 2, (scale - fit) * (bottom + top) / 2)
    outline, pen = DecomposingRecordingPen(glyphs), TTGlyphPen(None)
    glyphs[name].draw(outline)
    outline.replay(TransformPen(pen, transform))
    return pen.glyph()


def build(name: str, sources: list[tuple[str, str]], covered: set[int]) -> None:
    outlines, characters = {".notdef": TTGlyphPen(None).glyph()}, {}
    for source in sources:
        font = fetch(*source)
        glyphs = font.getGlyphSet()
        for code, glyph in sorted(font.getBestCmap().items()):
            # The wide ones are emoji, which the system draws in colour.
            if code in RANGE and code not in covered and unicodedata.east_asian_width(chr(code)) != "W":
                covered.add(code)
                characters[code] = f"uni{code:04X}"
                outlines[characters[code]] = fitted(font, glyphs, code, glyph)

    builder = FontBuilder(EM)
    builder.setupGlyphOrder(list(outlines))
    builder.setupCharacterMap(characters)
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics({each: (CELL, getattr(outlines[each], "xMin", 0)) for each in outlines})
    builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    names = {"familyName": "Wheelhouse Symbols", "styleName": "Regular", "psName": f"WheelhouseSymbols-{name}"}
    builder.setupNameTable({**names, "licenseDescription": (HERE / f"{name}.LICENSE.txt").read_text()}, mac=False)
    builder.setupOS2(sTypoAscender=ASCENT, sTypoDescender=DESCENT, usWinAscent=ASCENT, usWinDescent=-DESCENT, fsType=0)
    builder.setupPost(isFixedPitch=1, keepGlyphNames=False)
    builder.font.flavor = "woff2"
    builder.save(HERE / f"{name}.woff2")


covered: set[int] = set()
for name, sources in FONTS.items():
    build(name, sources, covered)
