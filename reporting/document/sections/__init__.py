"""A report's sections. Each is a function under `@section`, in any module of this package."""

import importlib
import pkgutil

from reporting.document.sections.section import MAKERS, Exhibits, Section

__all__ = ["MAKERS", "Exhibits", "Section"]

for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{module.name}")
