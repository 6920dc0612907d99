"""What may be attached as evidence: reports and pictures, but never a table of people."""

from io import BytesIO
from pathlib import PurePath

from PIL import Image, ImageFile, ImageOps

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.unfolding import READERS

MOST_BYTES = 10 * 2**20
_MOST_PIXELS = 50_000_000
#: A file name's ending, and how such a file begins.
_KINDS = {
    ".pdf": b"%PDF-",
    ".docx": b"PK\x03\x04",
    ".odt": b"PK\x03\x04",
    ".png": b"\x89PNG",
    ".jpg": b"\xff\xd8\xff",
    ".jpeg": b"\xff\xd8\xff",
}
ACCEPTED = ",".join(_KINDS)


def is_picture(name: str) -> bool:
    return name.lower().endswith((".png", ".jpg", ".jpeg"))


def check(name: str, data: bytes) -> None:
    ending = PurePath(name).suffix.lower()
    if ending not in _KINDS:
        raise InputError(
            _(
                "“{name}” cannot be attached. Give a PDF, DOCX, ODT, PNG or JPEG file. "
                "Tables are not accepted, because documents hold no raw rows."
            ).format(name=name),
            field="file",
        )
    if len(data) > MOST_BYTES:
        raise InputError(
            _("“{name}” is larger than 10 MB. Compress it, or attach an extract.").format(name=name),
            field="file",
        )
    if not data.startswith(_KINDS[ending]):
        raise InputError(
            _("“{name}” is not a {kind} file. Export it again.").format(name=name, kind=ending[1:].upper()),
            field="file",
        )
    if is_picture(name):
        # Importing WeasyPrint makes Pillow accept half a picture.
        lenient, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, False
        try:
            with READERS.turn():
                picture(data)
        except InputError:
            raise
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            raise InputError(
                _("“{name}” is damaged, or has more than 50 million pixels. Export it again.").format(
                    name=name
                ),
                field="file",
            ) from error
        finally:
            ImageFile.LOAD_TRUNCATED_IMAGES = lenient


def picture(data: bytes) -> bytes:
    """An upright RGB copy of a size for printing. PDF/A would refuse a picture in a printer's colours."""
    with Image.open(BytesIO(data), formats=["PNG", "JPEG"]) as original:
        if original.width * original.height > _MOST_PIXELS:
            raise ValueError("Too many pixels")
        image = ImageOps.exif_transpose(original)
        image.thumbnail((1600, 1600))
        flat, image = Image.new("RGB", image.size, "white"), image.convert("RGBA")
        flat.paste(image, mask=image)
    written = BytesIO()
    flat.save(written, "JPEG", quality=88)
    return written.getvalue()
