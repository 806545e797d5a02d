"""Results in, sections of headings, paragraphs, tables and charts out."""
