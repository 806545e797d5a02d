"""The XML elements that PMML is made of."""

import re
from xml.dom.minidom import Document, Element

from reporting.handover.steps import Type

DATA_TYPES: dict[Type, dict[str, str]] = {
    "number": {"optype": "continuous", "dataType": "double"},
    "text": {"optype": "categorical", "dataType": "string"},
}
_FACTORY = Document()


def element(tag: str, /, *children: Element, **attributes: str) -> Element:
    made = _FACTORY.createElement(tag)
    for name, value in attributes.items():
        made.setAttribute(name, value)
    for child in children:
        made.appendChild(child)
    return made


def with_text(tag: str, text: str, /, **attributes: str) -> Element:
    made = element(tag, **attributes)
    # pypmml drops whatever comes before an escaped character, a bracket or an emoji.
    needs_cdata = re.search(r'[&<>"\]\U00010000-\U0010ffff]', text) and "]]>" not in text
    made.appendChild(_FACTORY.createCDATASection(text) if needs_cdata else _FACTORY.createTextNode(text))
    return made


def constant(text: str, data_type: str = "string") -> Element:
    return with_text("Constant", text, dataType=data_type)


def apply(function: str, *arguments: Element) -> Element:
    return element("Apply", *arguments, function=function)
