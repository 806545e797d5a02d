"""Numbers in, sentences out. All wording and number formats live here."""
