"""Image files decode to the right greys."""

import bz2
import gzip

import numpy as np
import pytest
from PIL import Image

from tests.data.fixtures import encoded, noise, opened, write_files
from workbench.data.photos import read_photo
from workbench.support.errors import InputError

GREY = noise(1)[0]
COLOUR = noise(1, (12, 10, 3))[0]
LUMA = COLOUR @ [0.299, 0.587, 0.114]


@pytest.fixture
def decoded(tmp_path):
    def read(content, name="face.pgm"):
        (tmp_path / name).write_bytes(content)
        return read_photo(tmp_path / name)

    return read


def ascii_netpbm(kind, values, white=255):
    return f"{kind}\n# made by hand\n10 12\n{white}\n{' '.join(map(str, values.flat))}\n".encode()


@pytest.mark.parametrize("kind", ["PNG", "GIF", "BMP", "TIFF", "PPM", "SGI", "JPEG2000"])
def test_content_tells_the_format(decoded, kind):
    np.testing.assert_array_equal(decoded(encoded(GREY, kind), "subject01.happy"), GREY)


@pytest.mark.parametrize(
    "content",
    [
        encoded(COLOUR),
        encoded(COLOUR, "PPM"),
        encoded(np.dstack([COLOUR, GREY | 1])),
        ascii_netpbm("P3", COLOUR),
        bz2.compress(encoded(COLOUR, "PPM")),
        gzip.compress(encoded(COLOUR)),
    ],
    ids=["png", "ppm", "alpha", "ascii", "bz2", "gz"],
)
def test_colour_becomes_luma(decoded, content):
    grey = decoded(content)
    assert grey.dtype == np.uint8
    np.testing.assert_allclose(grey, LUMA, atol=0.51)


def test_a_palette_gives_its_colours_and_not_its_indices(decoded):
    picture = Image.fromarray(GREY)
    picture.putpalette([255 - index for index in range(256) for _ in range(3)])
    np.testing.assert_array_equal(decoded(encoded(picture, transparency=b"\x80\x10")), 255 - GREY)


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "PPM"])
def test_sixteen_bits_are_scaled_and_not_clipped(decoded, kind):
    deep = np.random.default_rng(0).integers(0, 65536, (12, 10), dtype=np.uint16)
    np.testing.assert_allclose(decoded(encoded(deep, kind)), deep / 257, rtol=1e-6)
    assert decoded(encoded(GREY.astype(np.uint16) * 257, kind)).dtype == np.uint8


def test_floats_from_zero_to_one_are_scaled(decoded):
    content = encoded((GREY / 255).astype(np.float32), "TIFF")
    np.testing.assert_allclose(decoded(content), GREY, atol=1e-4)


@pytest.mark.parametrize("white", [15, 156, 255, 1023])
def test_the_stated_maximum_is_white(decoded, white):
    values = GREY.astype(int) * white // 255
    np.testing.assert_allclose(
        decoded(ascii_netpbm("P2", values, white)), values * 255 / white, atol=0.501
    )


@pytest.mark.parametrize("white", [1, 200, 255, 256, 1023, 65535])
@pytest.mark.parametrize(("text", "binary", "values"), [("P2", b"P5", GREY), ("P3", b"P6", COLOUR)])
def test_binary_files_give_the_greys_of_text_files(decoded, white, text, binary, values):
    values = values.astype(int) * white // 255
    body = values.astype("u1" if white < 256 else ">u2").tobytes()
    np.testing.assert_array_equal(
        decoded(b"%b 10 12 %d\n%b and more" % (binary, white, body)),
        decoded(ascii_netpbm(text, values, white)),
        strict=True,
    )


def test_exif_rotation_is_applied(decoded):
    exif = Image.Exif()
    exif[0x0112] = 6
    np.testing.assert_array_equal(decoded(encoded(np.rot90(GREY), exif=exif)), GREY)


def test_a_line_end_conversion_is_undone(decoded):
    pixels = np.where(GREY == 13, 10, GREY)
    pixels[0, 0] = pixels[5, 5] = 10
    np.testing.assert_array_equal(decoded(encoded(pixels, "PPM").replace(b"\n", b"\r\n")), pixels)


def test_a_carriage_return_lost_in_undoing_is_put_back(decoded):
    pixels = np.tile(np.arange(20, 220, 20, dtype=np.uint8), (12, 1))
    pixels[2, 0], pixels[7, 0], pixels[7, 1] = 10, 13, 10
    converted = encoded(pixels, "PPM").replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    np.testing.assert_array_equal(decoded(converted), pixels)


def test_a_header_alone_may_have_windows_line_ends(decoded):
    pixels = GREY.copy()
    pixels[0, :4] = 10, 13, 10, 7
    np.testing.assert_array_equal(decoded(b"P5\r\n10 12\r\n255\r\n" + pixels.tobytes()), pixels)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (encoded(GREY, "PPM")[:-1], "cut off"),
        (encoded(noise(1, (64, 64))[0], "JPEG")[:-500], "cut off"),
        (b"P5 100000 100000 255 ", "pixels"),
        (b"P5 0 0 255 ", "empty"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "format that is not read"),
        (b"", "empty"),
    ],
    ids=["pgm", "jpeg", "huge", "no pixels", "eps", "empty"],
)
def test_an_unusable_photo_is_named_with_its_cause(decoded, content, cause):
    with pytest.raises(InputError, match=rf"face\.pgm.*{cause}"):
        decoded(content)


@pytest.mark.parametrize(("white", "factors"), [(1, [1, 1.03, 0.5, 1.2]), (255, [1, 0.003, 1, 1])])
def test_files_of_floats_share_one_scale(tmp_path, white, factors):
    greys = noise(4) * np.array(factors)[:, None, None]
    files = zip(["a/1.tif", "a/2.tif", "b/1.tif", "b/2.tif"], greys * white / 255, strict=True)
    write_files(tmp_path, {name: encoded(values.astype("f4"), "TIFF") for name, values in files})
    np.testing.assert_allclose(opened(tmp_path).images, greys, rtol=1e-5)
