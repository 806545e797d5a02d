"""Packs a Word file's parts with no time on them, so that the same report gives the same bytes.

python-docx's own `save` stamps them, and from Python 3.14 fails where SOURCE_DATE_EPOCH is before 1980.
"""

import io
import zipfile

from docx.document import Document as WordFile
from docx.opc.constants import CONTENT_TYPE, NAMESPACE


def packed(word: WordFile) -> bytes:
    package = word.part.package
    parts = list(package.iter_parts())
    kinds = "".join(f'<Override PartName="{part.partname}" ContentType="{part.content_type}"/>' for part in parts)
    members = {
        "[Content_Types].xml": (
            f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<Types xmlns="{NAMESPACE.OPC_CONTENT_TYPES}">'
            f'<Default Extension="rels" ContentType="{CONTENT_TYPE.OPC_RELATIONSHIPS}"/>'
            f'<Default Extension="xml" ContentType="{CONTENT_TYPE.XML}"/>{kinds}</Types>'
        ).encode(),
        "_rels/.rels": package.rels.xml,
    }
    for part in parts:
        members[part.partname.membername] = part.blob
        if part.rels:
            members[part.partname.rels_uri.membername] = part.rels.xml
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in members.items():
            packing = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, packing)
    return output.getvalue()
