"""The list of formats: the module NAME writes report.NAME, with `write(document, house) -> bytes`."""
