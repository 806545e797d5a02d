"""A report's HTML as its reader meets it: lines of text, tables, and the marks on each chart."""

import base64
import re
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
from bs4 import BeautifulSoup

SVG = "{http://www.w3.org/2000/svg}"


def words(node):
    return " ".join(node.get_text().split())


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
            lines.append(("Figure: " if node.name == "figcaption" else "") + words(node))
    return "\n".join(lines).strip() + "\n"


def printed_table(html, title):
    """The rows under a table's title, each as a mapping from heading to text."""
    heading = next(node for node in BeautifulSoup(html, "html.parser").find_all("h4") if words(node).startswith(title))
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
    figure = next(one for one in BeautifulSoup(html, "html.parser")("figure") if words(one).startswith(caption))
    root = ElementTree.fromstring(base64.b64decode(figure.img["src"].partition(",")[2]))
    labels = []
    for text in root.iter(f"{SVG}text"):
        anchor = re.search(r"text-anchor: (\w+)", text.get("style", ""))
        labels.append((text.text, float(text.get("x")), float(text.get("y")), text.get("text-anchor") or anchor[1]))
    lines = [
        np.array(re.findall(r"[ML] ?(-?[\d.]+) (-?[\d.]+)", path.get("d")), dtype=float)
        for path in root.iter(f"{SVG}path")
        if not path.get("id")
    ]
    marks = np.array([(float(mark.get("x")), float(mark.get("y"))) for mark in root.iter(f"{SVG}use")])
    return Picture(labels, lines, marks)
