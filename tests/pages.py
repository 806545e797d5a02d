"""A report's HTML as its reader meets it: lines of text, tables, and the marks on each chart."""

import re
from dataclasses import dataclass

import numpy as np
from bs4 import BeautifulSoup


def words(node):
    return " ".join(node.get_text().split())


def unnumbered(node):
    return re.sub(r"^(Table|Figure) \d+\. ", "", words(node))


def page_text(html):
    """One line for each heading, paragraph, caption and table row."""
    soup = BeautifulSoup(html.replace("<br>", " ").replace("</span>", " </span>"), "html.parser")
    lines = []
    for node in soup.body.find_all(["h1", "h2", "h3", "h4", "p", "li", "tr", "figcaption", "pre"]):
        if {"hashes", "versions"} & set(node.get("class", [])):
            continue
        if node.name == "tr":
            lines.append("| " + " | ".join(map(words, node.find_all(["th", "td"]))) + " |")
        elif node.name.startswith("h"):
            lines += ["", "#" * int(node.name[1]) + " " + words(node)]
        else:
            lines.append(words(node))
    return re.sub(r"Run [0-9a-f]{10}", "Run …", "\n".join(lines).strip()) + "\n"


def printed_table(html, title):
    """The rows under a table's title, each as a mapping from heading to text."""
    heading = next(
        node for node in BeautifulSoup(html, "html.parser").find_all("h4") if unnumbered(node).startswith(title)
    )
    head, *rows = ([words(cell) for cell in row.find_all(["th", "td"])] for row in heading.find_next("table")("tr"))
    return [dict(zip(head, row, strict=True)) for row in rows if len(row) == len(head)]


def printed_number(text):
    """The first number in a cell or tick label."""
    text = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")).replace("×10", "e")
    digits, suffix = re.search(r"(-?[\d.]+(?:e-?\d+)?)(%|k\b)?", text).groups()
    return float(digits) * {"%": 0.01, "k": 1000, None: 1}[suffix]


@dataclass
class Picture:
    """Positions are in points from the top left, as in the SVG."""

    labels: list  # Each is (text, x, y, anchor).
    lines: list  # Each is an array of points.
    marks: np.ndarray
    arrows: np.ndarray

    def x_values(self, positions, log=False):
        """Reads positions off the horizontal axis, as its tick labels tell a reader to."""
        ticks = [
            (x, printed_number(text)) for text, x, _, anchor in self.labels if anchor == "middle" and is_tick(text)
        ]
        return read_off(ticks, positions, log)

    def y_values(self, positions):
        # A tick's text sits a little below its line.
        ticks = [
            (y - 2.6, printed_number(text)) for text, _, y, anchor in self.labels if anchor == "end" and is_tick(text)
        ]
        return read_off(ticks, positions, False)

    def data(self, points):
        return np.column_stack([self.x_values(points[:, 0]), self.y_values(points[:, 1])])

    def label_beside(self, y):
        return min((label for label in self.labels if label[3] == "start"), key=lambda label: abs(label[2] - y))[0]


def is_tick(text):
    return re.fullmatch(r"−?[\d.,]+[%k]?", text)


def read_off(ticks, positions, log):
    places, values = np.array(ticks).T
    line = np.polyfit(places, np.log(values) if log else values, 1)
    return np.exp(np.polyval(line, positions)) if log else np.polyval(line, positions)


def picture(html, caption):
    figures = BeautifulSoup(html, "html.parser")("figure")
    svg = next(one for one in figures if unnumbered(one.figcaption).startswith(caption)).svg
    labels = [(text.text, float(text["x"]), float(text["y"]), text["text-anchor"]) for text in svg("text")]

    def points(text):
        return np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", text), dtype=float)

    def middles(kind):
        shapes = [shape for path in svg("path", class_=kind) for shape in path["d"].split("M")[1:]]
        return np.array([points(shape).mean(axis=0) for shape in shapes])

    lines = [points(shape) for path in svg("path", class_="line") for shape in path["d"].split("M")[1:]]
    return Picture(labels, lines, middles("marks"), middles("arrows"))
