"""Keeps secrets out of everything that is shown or stored. Any part of a URL is one, unless known to be harmless."""

import re
from typing import Any
from urllib.parse import quote, unquote, unquote_plus

_HIDDEN = "(hidden)"
_SCHEME = r"[\w+.-]+"
_PLACEHOLDER = r"\$\{\w+\}|\{as_of(?::[^{}]*)?\}"
_NAME = rf"(?:{_PLACEHOLDER}|[\w .$\\~-])*"
_PORT = rf"[:,](?:\d+|{_PLACEHOLDER})"
_PLACE = re.compile(rf"(?:\[[\da-fA-F:.]+\]|{_NAME})(?:{_PORT})?(?:/{_NAME})*")
_SQLITE = re.compile(r"(sqlite(?:\+\w+)?:///)([^?]*)")
_HARMLESS_OPTIONS = {
    "application_name", "charset", "client_encoding", "connect_timeout", "database", "dbname", "driver", "encrypt",
    "host", "port", "schema", "service_name", "sslmode", "sslrootcert", "timeout", "trusted_connection",
    "trustservercertificate", "unix_socket", "warehouse",
}  # fmt: skip
_HARMLESS_VALUE = re.compile(r"[\w .+/-]*")
_VARIABLE = re.compile(r"\$\{\w+\}")
_USER_PASSWORD = re.compile(r"://[^:/]*:(.*)@", re.DOTALL)
_USER = re.compile(r"://([^:/]+)(?::.*)?@", re.DOTALL)
# The name may also have come from the environment, or from a driver's own files.
_QUOTED_USER = re.compile(r"""\b(user|role) (["']).*?\2""", re.IGNORECASE)


def sqlite_file(url: str) -> tuple[str, str] | None:
    """What comes before the file's path, and that path. Options are left off, since the reader sets its own."""
    found = _SQLITE.match(url)
    return (found[1], found[2]) if found else None


def public_url(url: str) -> str:
    """Only the scheme, host, port and database."""
    if file := sqlite_file(url):
        return "".join(file)
    scheme, found, rest = url.partition("://")
    if not found or not re.fullmatch(_SCHEME, scheme):
        return url if _VARIABLE.fullmatch(url) else _HIDDEN
    login, _, place = rest.rpartition("@")
    place = re.split("[?;]", place)[0]
    # With ? or ; before the last @, there is no telling a password from a host.
    return f"{scheme}://{place if _PLACE.fullmatch(place) and not re.search('[?;]', login) else _HIDDEN}"


def storable_url(url: str, variable: str = "DATABASE_URL") -> str:
    """For a config that oddsreport writes. Without one of its parts a URL would not connect, so it is all or none."""
    return url if _is_harmless(url) else f"${{{variable}}}"


def scrubbed(message: str, url: str) -> str:
    """A driver's message without the password, the user's name or any option that may be a secret."""
    # An unescaped @ makes a driver take the rest of the password for the host, and print it.
    parts = {part for password in _USER_PASSWORD.findall(url) for part in (password, *password.split("@")) if part}
    forms = {form for part in parts for form in (part, unquote(part), quote(part, safe=""))}
    for form in sorted(forms, key=len, reverse=True):
        message = message.replace(form, "***")
    words = {*_USER.findall(url), *_doubtful_values(url)}
    forms = {form for word in words for form in (word, unquote(word), unquote_plus(word), unquote(word).split("@")[0])}
    for form in sorted(filter(None, forms), key=len, reverse=True):
        message = re.sub(rf"(?i)(?<!\w){re.escape(form)}(?!\w)", "***", message)
    return _QUOTED_USER.sub(r"\1 ***", message)


def public_values(values: Any, key: str = "") -> Any:
    """Config values that are safe to print."""
    if isinstance(values, dict):
        return {name: public_values(value, name) for name, value in values.items()}
    is_url = isinstance(values, str) and (key == "url" or (key in ("data", "path", "baseline") and "://" in values))
    return public_url(values) if is_url else values


def _is_harmless(url: str) -> bool:
    address, _, options = url.partition("?")
    without_variables = re.sub(rf"://{_VARIABLE.pattern}(:{_VARIABLE.pattern})?@", "://", address, count=1)
    return public_url(without_variables) == without_variables and all(
        _is_harmless_option(option) for option in options.split("&") if option
    )


def _is_harmless_option(option: str) -> bool:
    name, _, value = option.partition("=")
    if _VARIABLE.fullmatch(value):
        return name.isidentifier()
    return name.lower() in _HARMLESS_OPTIONS and bool(_HARMLESS_VALUE.fullmatch(unquote(value)))


def _doubtful_values(url: str) -> list[str]:
    """An option may hold a whole connection string, with options of its own."""
    options = [option for option in re.split("(?i)[?;&]|%3B", url)[1:] if not _is_harmless_option(option)]
    return [option[sign.end() :] for option in options for sign in re.finditer("(?i)=|%3D", option)]
