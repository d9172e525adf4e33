"""What the cache knows an image file by: its bytes and its decoders, never its size or date."""

from contextlib import suppress
from functools import cache, partial
from io import BytesIO

from PIL import Image, ImageFile, features

from workbench.data.naming import has_image_suffix
from workbench.data.read.files.containers import StoredFile
from workbench.images.grey import CHANNEL

_MOST_BYTES = 64 * 10**6
_CODECS = ("jpg", "libjpeg_turbo", "jpg_2000", "zlib", "libtiff", "webp", "avif")


def in_memory(file: StoredFile) -> tuple[StoredFile, bytes | None]:
    """The file, read once so that the bytes in a key are those that get decoded, and the bytes.

    They are None for a file that is not to be cached.
    """
    with suppress(OSError):
        if has_image_suffix(file.name) and file.size <= _MOST_BYTES:
            with file.open() as opened:
                content = opened.read()
            return StoredFile(file.name, file.size, partial(BytesIO, content)), content
    return file, None


def decoders() -> tuple[object, ...]:
    """All besides a file's name and bytes that decides how it is decoded."""
    return _versions(), CHANNEL.get(), ImageFile.LOAD_TRUNCATED_IMAGES, Image.MAX_IMAGE_PIXELS


@cache
def _versions() -> tuple[str | None, ...]:
    import pillow_heif  # slow to import, and small databases do without

    return (
        *map(features.version, _CODECS),
        pillow_heif.__version__,
        repr(pillow_heif.libheif_info()),
    )
