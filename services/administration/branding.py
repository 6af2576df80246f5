"""The name, colour and logo that candidates see."""

import base64
from collections.abc import Iterator
from io import BytesIO

from PIL import Image, ImageColor, ImageOps
from sqlalchemy import select
from sqlalchemy.orm import Session

from services.administration.dto import Branding, EditBranding, PreparedBranding
from services.identity.dto import Company
from services.identity.service import CompanyRow
from services.kernel.command import command
from services.kernel.context import Caller, Context, Runtime
from services.kernel.dto import Undone
from services.kernel.errors import Invalid
from services.kernel.permissions import Permission

_MOST_PIXELS = 25_000_000
_LOGO_FITS = (640, 160)
_READABLE = 4.5
"""WCAG's least contrast for text."""

Rgb = tuple[int, ...]
_WHITE, _BLACK, _PALE, _DARK = (255, 255, 255), (0, 0, 0), (236, 236, 240), (41, 42, 48)


def read_logo(caller: Caller, args: EditBranding) -> PreparedBranding:
    """It is drawn again, so that only its pixels are ever served."""
    prepared = PreparedBranding(**args.model_dump(exclude={"files"}))
    for file in args.files:
        try:
            image = Image.open(BytesIO(file.content), formats=["PNG", "JPEG", "WEBP"])
            if image.width * image.height > _MOST_PIXELS:
                raise Image.DecompressionBombError
            logo = ImageOps.exif_transpose(image).convert("RGBA")
        except Image.DecompressionBombError:
            raise Invalid("files", f"A logo may have up to {_MOST_PIXELS:,} pixels.") from None
        except (OSError, SyntaxError, ValueError):
            raise Invalid("files", f"{file.filename} is not a PNG, JPEG or WebP picture.") from None
        logo.thumbnail(_LOGO_FITS)
        logo.save(png := BytesIO(), "PNG")
        prepared.logo = base64.b64encode(png.getvalue()).decode()
    return prepared


@command(Permission.MANAGE_SETTINGS)
def edit_branding(ctx: Context, args: PreparedBranding) -> Company:
    """Change the company's name, or the colour and logo on the pages that candidates see."""
    row = ctx.lock(CompanyRow, 1)
    before = Branding(name=row.name, colour=row.colour, logo=base64.b64encode(row.logo).decode() if row.logo else None)
    colour = _hex(ImageColor.getrgb("#" + args.colour.lstrip("#"))) if args.colour else before.colour
    after = Branding(
        name=args.name or before.name,
        colour=None if args.usual_colour else colour,
        logo=None if args.remove_logo else args.logo or before.logo,
    )
    if after == before:
        raise Invalid("name", "That is how it is now. Give another name, a colour such as #0f766e, or a logo.")
    ctx.undo_with(before)
    return _write(row, after)


@command(Permission.MANAGE_SETTINGS)
def restore_branding(ctx: Context, args: Branding) -> Undone:
    return Undone(summary=f"The branding of {_write(ctx.lock(CompanyRow, 1), args).name} is as it was.")


def logo_of(runtime: Runtime) -> bytes | None:
    with Session(runtime.engine) as session:
        return session.scalar(select(CompanyRow.logo))


def shades_of(colour: str) -> tuple[str, str]:
    """The nearest to it that can be read on a light page, or under white text, and the nearest for a dark page."""
    rgb = ImageColor.getrgb(colour)
    on_light = next(each for each in _towards(rgb, _BLACK) if contrast(each, _PALE) >= _READABLE)
    on_dark = next(each for each in _towards(rgb, _WHITE) if contrast(each, _DARK) >= _READABLE)
    return _hex(on_light), _hex(on_dark)


def contrast(one: Rgb, other: Rgb) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _write(row: CompanyRow, branding: Branding) -> Company:
    row.name, row.colour = branding.name, branding.colour
    row.logo = base64.b64decode(branding.logo) if branding.logo else None
    return Company(name=row.name, is_demo=row.is_demo, colour=row.colour, has_logo=bool(row.logo))


def _towards(start: Rgb, end: Rgb) -> Iterator[Rgb]:
    for step in range(51):
        yield tuple(round(a + (b - a) * step / 50) for a, b in zip(start, end, strict=True))


def _luminance(rgb: Rgb) -> float:
    linear = (part / 3294.6 if part <= 10 else float(((part / 255 + 0.055) / 1.055) ** 2.4) for part in rgb)
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def _hex(rgb: Rgb) -> str:
    return "#" + bytes(rgb).hex()
