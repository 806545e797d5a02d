"""Where the report came from, and who signs it."""

from collections.abc import Iterator

from reporting.config.writing import yaml_text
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
from reporting.results.base import Report

_MOST_FILES_LISTED = 40


@section(Report, "data", "Data", place=70)
def data(results: Report, exhibits: Exhibits) -> Iterator[Block]:
    yield from exhibits.any_of("rows")


@section(Report, "methods", "Methods", place=100)
def methods(results: Report, exhibits: Exhibits) -> Iterator[Block]:
    for heading, text in results.methods.items():
        yield Paragraph(bold(f"{heading}."), f" {text}")


@section(Report, "provenance", "Provenance", place=110)
def provenance(results: Report, exhibits: Exhibits) -> Iterator[Block]:
    origin = results.provenance
    yield Listing(yaml_text(origin.config))
    hashes: list[str | Span] = []
    for source in origin.data[:_MOST_FILES_LISTED]:
        hashes += [f"{source.name}: ", Span(source.sha256, "code"), LINE_BREAK]
    if len(origin.data) > _MOST_FILES_LISTED:
        hashes += [f"{len(origin.data) - _MOST_FILES_LISTED} more files are listed in results.json.", LINE_BREAK]
    yield Paragraph(*hashes, "config: ", Span(origin.config_sha256, "code"), role="hashes")
    versions = ", ".join(f"{name} {version}" for name, version in origin.versions.items())
    yield Paragraph(
        f"Hashes are SHA-256, and the run's is the start of that of results.json. Made with {versions}.",
        role="note versions",
    )


@section(Report, "signoff", "Sign-off", place=120)
def signoff(results: Report, exhibits: Exhibits) -> Iterator[Block]:
    for role in ("Prepared by", "Reviewed by", "Approved by"):
        yield Signature(role, ("Name", "Signature", "Date"))
