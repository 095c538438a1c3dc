"""Files that a page can save. None holds a link's token."""

import io
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from crosstrain.campaign import history
from crosstrain.campaign.visibility import ALL_PLAYERS
from crosstrain.files import toml
from crosstrain.files.saving import save
from crosstrain.web.evening import this_evening
from crosstrain.web.site import Visit


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def recap(visit: Visit) -> bytes:
    views = (seen for _, seen in history.seen(this_evening(visit.campaign), ALL_PLAYERS))
    return _text(history.recap(visit.campaign.name, views))


def log(visit: Visit) -> bytes:
    return _text(history.spreadsheet((seen for _, seen in history.read(visit.campaign, ALL_PLAYERS)), numbered=False))


def house_rules(visit: Visit) -> bytes:
    return toml.written(visit.game.rulesets.house).encode()


def sheets(visit: Visit) -> bytes:
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in save(visit.game.party.values(), Path(folder)):
            archive.write(path, path.name)
    return packed.getvalue()


DOWNLOADS: dict[str, tuple[str, Callable[[Visit], bytes]]] = {
    "recap.md": ("text/markdown", recap),
    "log.csv": ("text/csv", log),
    "house-rules.toml": ("application/toml", house_rules),
    "sheets.zip": ("application/zip", sheets),
}
