"""The house logo as a picture that every version of Word shows."""

import base64
import io

from PIL import Image

from reporting.core.errors import InputError

_WIDEST = 125
_TALLEST = 34
_DOTS_PER_POINT = 4


def logo_picture(data_url: str) -> tuple[bytes, float]:
    """A PNG, since Word takes only some kinds of JPEG, and its width in points."""
    content = (
        _rasterised(data_url) if data_url.startswith("data:image/svg") else base64.b64decode(data_url.partition(",")[2])
    )
    output = io.BytesIO()
    try:
        with Image.open(io.BytesIO(content)) as image:
            image.convert("RGBA").save(output, "png")
    except OSError:
        raise InputError("the logo is damaged.", ("report", "logo")) from None
    return output.getvalue(), min(_WIDEST, _TALLEST * image.width / image.height)


def _rasterised(data_url: str) -> bytes:
    """By way of a PDF, so that it looks as it does there, and opens nothing that it names."""
    import pypdfium2
    from PIL import ImageChops

    from reporting.render.writers.pdf import pdf_of

    page = f"@page {{ size: {_WIDEST}pt {_TALLEST}pt; margin: 0 }} body {{ margin: 0 }}"
    fitted = f"display: block; width: {_WIDEST}pt; height: {_TALLEST}pt; object-fit: contain"
    pdf = pypdfium2.PdfDocument(
        pdf_of(f'<html lang="en"><style>{page}</style><img alt="Logo" style="{fitted}" src="{data_url}">')
    )
    image = pdf[0].render(scale=_DOTS_PER_POINT).to_pil().convert("RGB")
    pdf.close()
    output = io.BytesIO()
    image.crop(ImageChops.invert(image).getbbox()).save(output, "png")
    return output.getvalue()
