"""Where the report came from, and who signs it."""

from collections.abc import Iterator
from typing import Any

import yaml

from reporting.document.blocks import (
    LINE_BREAK,
    Block,
    Listing,
    Paragraph,
    Signature,
    Span,
    bold,
)
from reporting.document.sections.section import Exhibits, section
from reporting.results.base import Provenance, Report

_MOST_FILES_LISTED = 40


@section(Report, "data", "Data", place=70)
def data(results: Report, exhibits: Exhibits) -> Iterator[Block]:
    yield from exhibits.any_of("rows", "odds_ratios")


@section(Report, "methods", "Methods", place=100)
def methods(results: Report, exhibits: Exhibits) -> Iterator[Block]:
    for heading, text in results.methods.items():
        yield Paragraph(bold(f"{heading}."), f" {text}")


@section(Report, "provenance", "Provenance", place=110)
def provenance(results: Report, exhibits: Exhibits) -> Iterator[Block]:
    origin = results.provenance
    yield Listing(config_text(origin))
    hashes: list[str | Span] = []
    for source in origin.data[:_MOST_FILES_LISTED]:
        hashes += [f"{source.name}: ", Span(source.sha256, "code"), LINE_BREAK]
    if len(origin.data) > _MOST_FILES_LISTED:
        hashes += [f"{len(origin.data) - _MOST_FILES_LISTED} more files are listed in results.json.", LINE_BREAK]
    yield Paragraph(*hashes, "config: ", Span(origin.config_sha256, "code"), role="hashes")
    versions = ", ".join(f"{name} {version}" for name, version in origin.versions.items())
    yield Paragraph(f"Fingerprints are SHA-256. Made with {versions}.", role="note versions")


@section(Report, "signoff", "Sign-off", place=120)
def signoff(results: Report, exhibits: Exhibits) -> Iterator[Block]:
    for role in ("Prepared by", "Reviewed by", "Approved by"):
        yield Signature(role, ("Name", "Signature", "Date"))


class _AsWritten(yaml.SafeDumper):
    """Config values are all text, and need no quotes to stay so."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return super().resolve(kind, value, implicit if value == "null" else (False, False))


def config_text(origin: Provenance) -> str:
    return yaml.dump(
        origin.config, Dumper=_AsWritten, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
    )
