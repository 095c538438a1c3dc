"""Files from the GM's computer: characters, and house rules."""

import base64
import binascii

from crosstrain.campaign import conditions, roster
from crosstrain.core.errors import Malformed, located
from crosstrain.core.names import tidy
from crosstrain.files import toml
from crosstrain.files.loading import Loader
from crosstrain.files.source import Source
from crosstrain.web.actions.registry import action, told
from crosstrain.web.forms import Form, Reply
from crosstrain.web.rendering import fragment
from crosstrain.web.site import Visit


def _uploads(form: Form) -> list[Source]:
    names, contents = form.fields.get("file", []), form.fields.get("content", [])
    if not names or len(names) != len(contents):
        raise Malformed("Choose a file first.")
    sources = []
    for name, content in zip(map(tidy, names), contents, strict=True):
        with located(name):
            try:
                sources.append(Source(name, base64.b64decode(content, validate=True)))
            except (binascii.Error, ValueError):
                raise Malformed("It did not arrive whole. Try again.") from None
    return sources


@action("gm", effect="upload")
def import_(visit: Visit, form: Form) -> Reply:
    loader, uploads = Loader(visit.game.rulesets), _uploads(form)
    for source in uploads:
        loader.add_source(source, asked=len(uploads) == 1)
    receipt = roster.import_(visit.campaign, loader, npc=form.flag("npc"), replace=form.flag("replace"))
    # What was skipped, and why, takes longer to read than a flash lasts.
    return Reply(regions={"imported": fragment("parts", "report", receipt.entry.summary, receipt.notes)})


@action("gm", effect="upload")
def house(visit: Visit, form: Form) -> Reply:
    source = _uploads(form)[0]
    with located(source.name):
        rulesets = toml.read_house(source)
    return told(visit, conditions.set_house(visit.campaign, rulesets))
