"""Deep, inverted and transparent images keep their meaning. The files are encoded here by hand."""

import struct
import zlib
from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.data.fixtures import encoded
from workbench.data.read.files.decoding import decode

RANDOM = np.random.default_rng(0)
COLOURS = RANDOM.integers(0, 4096, (12, 10, 3)).astype("u2")
GREYS = COLOURS[..., 0]


def encode_tiff(data, bit_count, photometric=1, channel_count=1, order="<", is_deflated=False):
    data = zlib.compress(data) if is_deflated else data
    tags = {256: 10, 257: 12, 258: bit_count, 259: 8 if is_deflated else 1, 262: photometric}
    tags |= {273: 8, 277: channel_count, 278: 12, 279: len(data)}
    entries = b"".join(
        struct.pack(f"{order}HHIHH", tag, 3, 1, value, 0) for tag, value in tags.items()
    )
    header = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8 + len(data))
    return header + data + struct.pack(f"{order}H", len(tags)) + entries + bytes(4)


def read_greys(content):
    return decode(BytesIO(content), "image").greys()


@pytest.mark.parametrize(
    "content",
    [
        cv2.imencode(".png", COLOURS[..., ::-1])[1].tobytes(),
        encode_tiff(COLOURS.astype("<u2").tobytes(), 16, 2, 3),
        encode_tiff(COLOURS.astype(">u2").tobytes(), 16, 2, 3, ">"),
        encode_tiff(COLOURS.astype(">u2").tobytes(), 16, 2, 3, ">", is_deflated=True),
    ],
    ids=range(4),
)
def test_colour_of_16_bits_keeps_its_depth(content):
    expected = COLOURS @ [0.299, 0.587, 0.114] * 255 / 65535
    np.testing.assert_allclose(read_greys(content), expected, atol=1e-3)


def test_tiffs_of_12_and_32_bits_and_white_is_zero():
    bits = "".join(f"{value:012b}" for value in GREYS.flat)
    twelve = encode_tiff(int(bits, 2).to_bytes(len(bits) // 8), 12)
    np.testing.assert_allclose(read_greys(twelve), GREYS * (255 / 4095), atol=1e-3)
    wide = encode_tiff((GREYS.astype("<u4") << 20).tobytes(), 32)
    np.testing.assert_allclose(read_greys(wide), GREYS * (255 / 4096), atol=1e-3)
    inverted = encode_tiff((GREYS.astype("<u2") << 4).tobytes(), 16, photometric=0)
    np.testing.assert_allclose(read_greys(inverted), 255 - GREYS * (16 * 255 / 65535), atol=1e-3)


@pytest.mark.parametrize("kind", ["LA", "RGBA", "deep", "palette"])
def test_what_lies_under_full_transparency_is_not_read(kind):
    def encode(hidden):
        greys, alpha = np.full((12, 10), 90, "u1"), np.full((12, 10), 255, "u1")
        greys[:3], alpha[:3] = hidden, 0
        if kind == "deep":
            return cv2.imencode(".png", np.dstack([greys] * 3 + [alpha]).astype("u2") * 257)[
                1
            ].tobytes()
        if kind == "palette":
            return encoded(Image.fromarray(greys).convert("P"), transparency=hidden)
        return encoded(Image.fromarray(np.dstack([greys, alpha])).convert(kind))

    first, second = read_greys(encode(20)), read_greys(encode(200))
    np.testing.assert_array_equal(first, second)
    np.testing.assert_allclose(first[3:], 90)
