"""Keeps passwords and user names out of everything that is shown or stored."""

import re
from typing import Any
from urllib.parse import quote, unquote

_USER_PASSWORD = re.compile(r"://[^:/]*:(.*)@", re.DOTALL)
_NAMED_PASSWORD = re.compile(r"(?:pass(?:word|wd)?|pwd|secret|token|key)(?:=|%3D)(.+?)(?=[&;]|%3B|$)", re.IGNORECASE)
_USER = re.compile(r"://([^:/]+)(?::.*)?@", re.DOTALL)
_NAMED_USER = re.compile(r"(?:user(?:name)?|uid)(?:=|%3D)(.+?)(?=[&;]|%3B|$)", re.IGNORECASE)
# The name may also have come from the environment, or from a driver's own files.
_QUOTED_USER = re.compile(r"""\b(user|role) (["']).*?\2""", re.IGNORECASE)


def public_url(url: str) -> str:
    """The URL without its user, password and options."""
    scheme, found, rest = url.partition("://")
    if not found:
        return url if re.fullmatch(r"\$\{\w+\}", url) else "(hidden)"
    login, _, place = rest.rpartition("@")
    # With ? or ; before the last @, there is no telling a password from a host.
    return f"{scheme}://{'(hidden)' if re.search('[?;]', login) else re.split('[?;]', place)[0]}"


def passwords_in(url: str) -> list[str]:
    return _USER_PASSWORD.findall(url) + _NAMED_PASSWORD.findall(url)


def scrubbed(message: str, url: str) -> str:
    """A driver's message without the password or the user's name."""
    passwords = passwords_in(url)
    # An unescaped @ makes a driver take the rest of the password for the host, and print it.
    parts = {part for password in passwords for part in (password, *password.split("@")) if part}
    forms = {form for part in parts for form in (part, unquote(part), quote(part, safe=""))}
    for form in sorted(forms, key=len, reverse=True):
        message = message.replace(form, "***")
    for user in _USER.findall(url) + _NAMED_USER.findall(url):
        for form in (user, unquote(user), unquote(user).partition("@")[0] or user):
            message = re.sub(rf"(?i)(?<!\w){re.escape(form)}(?!\w)", "***", message)
    return _QUOTED_USER.sub(r"\1 ***", message)


def public_values(values: Any, key: str = "") -> Any:
    """Config values that are safe to print."""
    if isinstance(values, dict):
        return {name: public_values(value, name) for name, value in values.items()}
    is_url = isinstance(values, str) and (key == "url" or (key in ("data", "path") and "://" in values))
    return public_url(values) if is_url else values
