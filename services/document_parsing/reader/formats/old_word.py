"""DOC, as Word 97 to 2003 wrote it. It is converted to DOCX."""

import tempfile
from pathlib import Path
from zipfile import ZipFile

from services.document_parsing.reader.document import Document, OtherFormat, Unreadable
from services.document_parsing.reader.formats.word import read_word

_LOCKED = "The Office file is protected by a password. Ask for a copy without one."


def read_old_word(content: bytes) -> Document:
    import doc2docx
    from doc2docx.errors import EncryptedDocumentError, UnsupportedFeatureError

    if "EncryptedPackage".encode("utf-16-le") in content:
        raise Unreadable(_LOCKED)
    if "WordDocument".encode("utf-16-le") not in content:
        raise OtherFormat("an Office file that is not a Word document, such as XLS, PPT or MSG")
    with tempfile.TemporaryDirectory() as folder:
        source, converted = Path(folder, "cv.doc"), Path(folder, "cv.docx")
        source.write_bytes(content)
        try:
            doc2docx.convert(source, converted)
        except EncryptedDocumentError as error:
            raise Unreadable(_LOCKED) from error
        except UnsupportedFeatureError as error:
            raise OtherFormat("a kind of Word file that is too old or too unusual") from error
        with ZipFile(converted) as archive:
            return read_word(archive)
