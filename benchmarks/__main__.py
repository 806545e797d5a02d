"""Prints the tables of docs/benchmarks.md: python -m benchmarks [NAME...]."""

import compileall
import sys

from benchmarks import kills, scorecards, selection, shapes, simulation, sources, targets, thin_data, verdicts
from benchmarks.measure import ROOT

SUITES = {
    "reports": targets.reports,
    "batches": targets.batches,
    "sources": sources.sources,
    "options": shapes.options,
    "jobs": shapes.jobs,
    "shapes": shapes.shapes,
    "scorecards": scorecards.scorecards,
    "selection": selection.selection,
    "coverage": simulation.coverage,
    "findings": simulation.findings,
    "verdicts": verdicts.verdicts,
    "noise": thin_data.noise,
    "traps": thin_data.traps,
    "kills": lambda: kills.main(200),
}

if unknown := set(sys.argv[1:]) - set(SUITES):
    sys.exit(f"No suite {', '.join(unknown)}. Choose from {', '.join(SUITES)}.")
compileall.compile_dir(ROOT / "reporting", quiet=1)
for name in sys.argv[1:] or SUITES:
    SUITES[name]()
