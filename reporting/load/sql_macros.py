"""Macros that stand in for DuckDB's functions of the same names, so that every function keeps the manual's rules."""

# DuckDB's case-blind collation skips some functions, and lowers only the text, not the pattern, in others.
_AS_WRITTEN = 'cast(text as varchar) collate "binary"'
_ANY_CASE = "'(?i)' || pattern"
_WITH_OPTIONS = "'i' || options"  # A later 'c' asks for the exact case.


def _replaced(replacement: str) -> str:
    literal = rf"system.main.replace({replacement}, '\', '\\')"
    found = f"system.main.regexp_replace(text, regexp_escape(part), {literal}, 'gi')"
    return f"case when part = '' then text else {found} end"


def _matching(name: str) -> dict[str, str]:
    return {
        "text, pattern": f"system.main.{name}({_AS_WRITTEN}, {_ANY_CASE})",
        "text, pattern, options": f"system.main.{name}({_AS_WRITTEN}, pattern, {_WITH_OPTIONS})",
    }


def _extracting(arguments: str) -> str:
    return f"system.main.regexp_extract({_AS_WRITTEN}, {arguments}) collate nocase"


def _trimming(name: str) -> dict[str, str]:
    return {
        "text": f"system.main.{name}(text)",
        "text, letters": f"system.main.{name}(text, lower(letters) || upper(letters))",
    }


def _blank_where_undefined(name: str, *signatures: str) -> dict[str, str]:
    """NaN would exceed every number, and escape `coalesce`."""
    return {own: f"nullif(try(system.main.\"{name}\"({own})), 'nan'::double)" for own in signatures}


_BODIES: dict[str, dict[str, str]] = {
    "ends_with": {"text, part": "system.main.ends_with(lower(text), lower(part))"},
    "replace": {"text, part, replacement": _replaced("replacement")},
    "split_part": {"text, part, place": f"system.main.split_part({_replaced('part')}, part, place)"},
    "regexp_extract": {
        "text, pattern": _extracting(_ANY_CASE),
        "text, pattern, place": _extracting(f"{_ANY_CASE}, place"),
        "text, pattern, place, options": _extracting(f"pattern, place, {_WITH_OPTIONS}"),
    },
    "regexp_replace": {
        "text, pattern, replacement": f"system.main.regexp_replace(text, {_ANY_CASE}, replacement)",
        "text, pattern, replacement, options": (
            f"system.main.regexp_replace(text, pattern, replacement, {_WITH_OPTIONS})"
        ),
    },
    **{name: _matching(name) for name in ("regexp_matches", "regexp_full_match")},
    **{name: _trimming(name) for name in ("trim", "ltrim", "rtrim")},
    **{name: _blank_where_undefined(name, "x") for name in ("ln", "log10", "log2", "sqrt")},
    **{name: _blank_where_undefined(name, "x, y") for name in ("pow", "power", "**", "^")},
    "log": _blank_where_undefined("log", "x", "base, x"),
}

MACROS = ";".join(
    f'create macro "{name}"' + ", ".join(f"({parameters}) as {body}" for parameters, body in bodies.items())
    for name, bodies in _BODIES.items()
)
