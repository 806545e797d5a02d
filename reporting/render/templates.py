"""The Jinja environment: sandboxed, escaping everything, and house files first."""

import traceback
from functools import lru_cache
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from reporting.core.errors import InputError
from reporting.document.column_widths import column_widths, is_wide
from reporting.interpret import formats
from reporting.render.house import House, built_in, section_templates
from reporting.render.text import printable

_FILTERS = ("auc", "capital", "count", "fixed", "p_value", "percent", "ratio", "significant")
_SECTION_TEMPLATE = (
    '{% import "parts.html" as parts %}{{ parts.blocks(document.blocks_of("NAME"), chart_source, medium) }}'
)


def filled(name: str, house: House, context: dict[str, Any]) -> str:
    try:
        return printable(environment(tuple(house.files.items())).get_template(name).render(context))
    except Exception as error:
        if not house.files:
            raise
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in house.files]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else "a template"
        raise InputError(
            f"{place}, in the templates folder: {type(error).__name__}: {error}", ("report", "templates")
        ) from None


@lru_cache(4)
def environment(house_files: tuple[tuple[str, bytes], ...] = ()) -> jinja2.Environment:
    own = dict(house_files)

    def source(name: str) -> tuple[str, str, None] | None:
        original = _original(name.removeprefix("oddsreport/"))
        text = own[name].decode("utf-8-sig") if name in own else original
        return None if text is None else (text, name, None)

    jinja = ImmutableSandboxedEnvironment(
        loader=jinja2.FunctionLoader(source),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {f"as_{name}": getattr(formats, name) for name in _FILTERS}
    jinja.globals |= {"column_widths": column_widths, "is_wide": is_wide}
    return jinja


def _original(name: str) -> str | None:
    """A section has no file of its own: its template lays out its blocks."""
    if name in built_in() or name not in section_templates():
        return built_in().get(name)
    return _SECTION_TEMPLATE.replace("NAME", name.removesuffix(".html"))
