"""YAML as plain text values, with the file and line of each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from reporting.core import limits
from reporting.core.errors import InputError, Key, Problem, Problems

PLACEHOLDER = re.compile(r"\$\{(?P<name>\w+)\}|\{as_of(?::(?P<format>[^{}\n]*))?\}")
# Braces would end a {...} mapping, so placeholders cross the parser in private-use characters.
_HIDE = str.maketrans("{}:", "\ue000\ue001\ue002")
_SHOW = str.maketrans("\ue000\ue001\ue002", "{}:")


@dataclass
class Tree:
    values: dict[str, Any] = field(default_factory=dict)
    origins: dict[Key, tuple[Path, int]] = field(default_factory=dict)
    problems: Problems = field(default_factory=Problems)

    def origin(self, key: Key) -> tuple[Path, int] | None:
        """Where the key is written, or else the nearest section that holds it."""
        return next((self.origins[key[:n]] for n in range(len(key), -1, -1) if key[:n] in self.origins), None)

    def folder(self, key: Key) -> Path:
        origin = self.origin(key)
        return origin[0].parent if origin else Path()

    def located(self, problem: Problem) -> Problem:
        origin = None if problem.key is None else self.origin(problem.key)
        if not (origin and problem.key is not None):
            return problem
        place = f"{origin[0]}, line {origin[1]}"
        written = tuple(part for depth, part in enumerate(problem.key, 1) if problem.key[:depth] in self.origins)
        return Problem(f"{place}: {problem.message}", public=f"{place}: {problem.in_public(written)}")

    def over(self, base: "Tree") -> "Tree":
        values = _merged(base.values, self.values)
        return Tree(values, base.origins | self.origins, Problems(base.problems + self.problems))


def _merged(base: Any, new: Any) -> Any:
    if isinstance(base, dict) and isinstance(new, dict):
        return base | {key: _merged(base.get(key), value) for key, value in new.items()}
    return new


def from_mapping(config: Mapping[str, Any]) -> Tree:
    def as_text(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): as_text(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [as_text(item) for item in value]
        return None if value is None else str(value)

    return Tree(as_text(config))


def from_file(path: Path) -> Tree:
    try:
        if path.stat().st_size > limits.CONFIG_BYTES:
            raise InputError(f"{path} is over the limit of {limits.CONFIG_BYTES // 1024} KB for a config.")
        raw = path.read_bytes()
        text = raw.decode(yaml.reader.Reader(raw).encoding or "utf-8")
        root = yaml.compose(PLACEHOLDER.sub(lambda found: found[0].translate(_HIDE), text), yaml.BaseLoader)
    except OSError as error:
        raise InputError(f"Cannot read the config {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_message(path, error)) from None
    except yaml.YAMLError:
        raise InputError(f"{path} is not UTF-8 text. Save the config as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path} is nested deeper than the limit of {limits.CONFIG_DEPTH}.") from None
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{path} is not a config. It needs the lines `data:`, `outcome:` and `predictors:`.")
    walk = _Walk(path)
    walk.tree.values = walk.value(root, ())
    return walk.tree


def _syntax_message(path: Path, error: yaml.MarkedYAMLError) -> str:
    # The parser's own text quotes the line, which may hold a password.
    mark = error.context_mark or error.problem_mark
    tabbed = r"\t" in str(error.problem)
    advice = (
        "Indent with spaces, not tabs." if tabbed else "Check indents and brackets, and quote text with : # ? or %."
    )
    return f"{path}, line {mark.line + 1 if mark else 1}: this is not valid YAML ({error.problem}). {advice}"


class _Walk:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.tree = Tree(origins={(): (path, 1)})
        self.visited = 0

    def value(self, node: yaml.Node, key: Key, depth: int = 0) -> Any:
        self.visited += 1
        if depth > limits.CONFIG_DEPTH:
            raise InputError(f"{self.path} is nested deeper than the limit of {limits.CONFIG_DEPTH}.")
        if self.visited > limits.CONFIG_VALUES:
            raise InputError(f"{self.path} and its aliases expand past the limit of {limits.CONFIG_VALUES:,} values.")
        if isinstance(node, yaml.ScalarNode):
            return node.value.translate(_SHOW) if node.value or node.style else None
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, key, depth)
        items = []
        for index, child in enumerate(node.value):
            items.append(self.value(child, key if key == ("predictors",) else (*key, index), depth + 1))
            for name in (index, items[-1]) if isinstance(items[-1], str) else (index,):
                self.tree.origins[(*key, name)] = (self.path, child.start_mark.line + 1)
        return items

    def mapping(self, node: yaml.MappingNode, key: Key, depth: int) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for name_node, child in node.value:
            name = self.value(name_node, key, depth + 1)
            line = name_node.start_mark.line + 1
            if name == "<<" and isinstance(child, yaml.MappingNode):
                inherited |= self.value(child, key, depth + 1)
            elif not isinstance(name, str):
                self.tree.problems.append(Problem(f"{self.path}, line {line}: a key must be plain text."))
            elif name in own:
                first = self.tree.origins[(*key, name)][1]
                message = f"{self.path}, line {line}: '{name}' is repeated from line {first}. Keep one of them."
                self.tree.problems.append(Problem(message))
            else:
                own[name] = self.value(child, (*key, name), depth + 1)
                self.tree.origins[(*key, name)] = (self.path, line)
        return inherited | own
