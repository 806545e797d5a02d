"""The analyst's Markdown as blocks. It stays text: HTML is shown as typed, and no link or image is followed."""

from collections.abc import Iterator
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from reporting.document.blocks import LINE_BREAK, Block, Bullets, Heading, Listing, Paragraph, Role, Span
from reporting.document.table import Column, Table

_STYLES: dict[str, Literal["bold", "italic"]] = {"strong": "bold", "em": "italic"}
_DEEPEST_LIST = 2


def blocks_in(markdown: str) -> list[Block]:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return list(_blocks(SyntaxTreeNode(parser.parse(markdown)).children))


def _blocks(nodes: list[SyntaxTreeNode], role: Role = "", depth: int = 0) -> Iterator[Block]:
    for node in nodes:
        if node.type == "paragraph":
            yield Paragraph(*_spans(node), role=role)
        elif node.type == "heading":
            yield Heading(Paragraph(*_spans(node)).text)
        elif node.type in ("fence", "code_block"):
            yield Listing(node.content)
        elif node.type == "blockquote":
            yield from _blocks(node.children, "quote", depth)
        elif node.type in ("bullet_list", "ordered_list"):
            yield from _list(node, depth)
        elif node.type == "table":
            yield _table(node)


def _list(node: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    """Whatever an item holds after its first paragraph breaks the list, which then goes on."""
    number = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
    items: list[Paragraph] = []
    for item in node.children:
        inner = list(_blocks(item.children, depth=min(depth + 1, _DEEPEST_LIST)))
        first = inner.pop(0) if inner and isinstance(inner[0], Paragraph) else None
        items.append(first if isinstance(first, Paragraph) else Paragraph())
        if inner or item is node.children[-1]:
            yield Bullets(items, number, depth)
            yield from inner
            number = None if number is None else number + len(items)
            items = []


def _table(node: SyntaxTreeNode) -> Block:
    head, *rows = (
        [Paragraph(*_spans(cell)).text for cell in row.children] for part in node.children for row in part.children
    )
    if not rows:
        return Paragraph(", ".join(head))
    return Table("", list(map(Column, head)), rows, is_excerpt=True)


def _spans(node: SyntaxTreeNode, style: Literal["bold", "italic"] | None = None) -> Iterator[str | Span]:
    for child in node.children:
        if child.type == "text":
            yield Span(child.content, style) if style else child.content
        elif child.type == "code_inline":
            yield Span(child.content, "code")
        elif child.type in ("softbreak", "hardbreak"):
            yield " " if child.type == "softbreak" else LINE_BREAK
        else:
            yield from _spans(child, _STYLES.get(child.type, style))
            address = child.attrs.get("href") or child.attrs.get("src")
            if address and child.markup != "autolink":
                yield f" ({address})"
