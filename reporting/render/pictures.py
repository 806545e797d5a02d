"""Has matplotlib draw a chart, as SVG or PNG. It goes straight to the renderers, as an Axes takes ten times as long."""

import io
import re
import unicodedata
import warnings
from functools import cache

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from reporting.document.labels import FONT_SIZE
from reporting.render.canvas import INK, LAYERS, Drawing, Label, Pen

_PNG_DOTS_PER_POINT = 3
_PAGE_FONTS = "Liberation Sans, Arial, Helvetica, sans-serif"
# A PNG holds its letters, so it needs a font for each. Those that are installed are tried in turn.
_PNG_FONTS = ("Liberation Sans", "Arial", "DejaVu Sans", "Noto Sans CJK JP", "Noto Sans")
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_LEADING_SHARE = {"left": 0, "center": 0.5, "right": 1}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_PATH = re.compile(r'<path d="([^"]*)" style="([^"]*)"/>')


def svg_of(drawing: Drawing) -> str:
    """Text stays text, so that it can be searched and takes the page's fonts."""
    output = io.StringIO()
    renderer = RendererSVG(drawing.width, drawing.height, output, metadata=_NO_METADATA)
    renderer.writer.flush()
    start = output.tell()
    for pen in _from_the_back(drawing):
        _draw_shapes(renderer, pen, drawing, 1)
    for label in drawing.labels:
        _write_label(renderer, label, drawing.height)
    renderer.writer.flush()
    layers = iter(pen.layer for pen in _from_the_back(drawing))
    body = _PATH.sub(lambda path: _with_attributes(path, next(layers, "letters")), output.getvalue()[start:])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        f' viewBox="0 0 {drawing.width:g} {drawing.height:g}"'
        f' width="{drawing.width:g}pt" height="{drawing.height:g}pt" font-family="{_PAGE_FONTS}"'
        f' font-size="{FONT_SIZE}" fill="{INK}" stroke-linejoin="round">{body}</svg>'
    )


def png_of(drawing: Drawing) -> bytes:
    from matplotlib.backends.backend_agg import RendererAgg
    from PIL import Image

    scale = _PNG_DOTS_PER_POINT
    renderer = RendererAgg(round(drawing.width * scale), round(drawing.height * scale), 72 * scale)
    for pen in _from_the_back(drawing):
        _draw_shapes(renderer, pen, drawing, scale)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        for label in drawing.labels:
            _draw_letters(renderer, label, drawing.height, scale)
    drawn = Image.fromarray(np.asarray(renderer.buffer_rgba()))
    picture = Image.new("RGB", drawn.size, "white")
    picture.paste(drawn, mask=drawn)
    output = io.BytesIO()
    picture.save(output, "png", compress_level=3)
    return output.getvalue()


def _from_the_back(drawing: Drawing) -> list[Pen]:
    return sorted(drawing.shapes, key=lambda pen: LAYERS.index(pen.layer))


def _draw_shapes(renderer: RendererBase, pen: Pen, drawing: Drawing, scale: float) -> None:
    vertices = []
    codes = []
    for shape in drawing.shapes[pen]:
        vertices += [*shape, *shape[: bool(pen.fill)]]
        codes += [Path.MOVETO, *[Path.LINETO] * (len(shape) - 1), *[Path.CLOSEPOLY] * bool(pen.fill)]
    path = Path(np.round(vertices, 2), codes)
    path.should_simplify = False
    look = renderer.new_gc()
    look.set_foreground(pen.colour)
    look.set_linewidth(pen.width)
    look.set_dashes(0, pen.dashes or None)
    look.set_capstyle("round" if pen.is_round else "butt")
    look.set_snap(False)
    renderer.draw_path(look, path, Affine2D().scale(scale), to_rgba(pen.fill) if pen.fill else None)


def _with_attributes(path: re.Match[str], layer: str) -> str:
    """WeasyPrint reads attributes far faster than a style. This depends on how matplotlib writes SVG."""
    attributes = " ".join('{}="{}"'.format(*part.split(": ")) for part in path[2].split("; "))
    return f'<path class="{layer}" d="{" ".join(path[1].split())}" {attributes}/>'


def _write_label(renderer: RendererSVG, label: Label, height: float) -> None:
    # WeasyPrint sets SVG text one letter at a time, which reverses Arabic and Hebrew, so those become outlines.
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in label.text):
        _draw_letters(renderer, label, height, 1, as_outlines=True)
        return
    attributes = {"x": f"{label.x:g}", "y": f"{height - label.y:g}", "text-anchor": _ANCHORS[label.align]}
    attributes |= {"fill": label.colour} if label.colour != INK else {}
    attributes |= {"font-weight": "bold"} if label.is_bold else {}
    renderer.writer.element("text", label.text, attrib=attributes)


def _draw_letters(
    renderer: RendererBase, label: Label, height: float, scale: float, *, as_outlines: bool = False
) -> None:
    font = _font(label.is_bold)
    look = renderer.new_gc()
    look.set_foreground(label.colour)
    width = renderer.get_text_width_height_descent(label.text, font, False)[0]
    x = label.x * scale - width * _LEADING_SHARE[label.align]
    draw = RendererBase.draw_text if as_outlines else type(renderer).draw_text
    draw(renderer, look, x, (height - label.y) * scale, label.text, font, 0)


@cache
def _font(is_bold: bool) -> FontProperties:
    installed = {font.name for font in fontManager.ttflist}
    families = [name for name in _PNG_FONTS if name in installed]
    return FontProperties(family=families, size=FONT_SIZE, weight="bold" if is_bold else "normal")
