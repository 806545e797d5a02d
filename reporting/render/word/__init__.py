"""The parts of a Word file. python-docx has no fields, bookmarks or quick tables, so those are written as XML."""
