"""Limits on input, set above real use. Input past one is refused before the costly work starts."""

CONFIG_BYTES = 256 * 1024
CONFIG_DEPTH = 20
CONFIG_VALUES = 50_000  # Counted after aliases are expanded.
EXTENDS_DEPTH = 10
EXPRESSION_CHARACTERS = 20_000
LEVELS = 1_000
MODEL_COLUMNS = 2_000
EFFECTS = 5_000
SEGMENTS = 500
PERIODS = 600
GRADES = 100
UNPACKED_BYTES = 20 * 1024**3
UNPACKED_RATIO = 400  # Real extracts pack 3 to 50 times; a decompression bomb packs about 1,000 times.
UNPACKED_RATIO_FROM = 128 * 1024**2
GROUPS = 50  # Of one column under `fairness`.
NOTES = 50
NOTE_BYTES = 256 * 1024
