"""How a field stands to a character: archetypal, General, or another archetype's."""

from msgspec import Struct

from crosstrain.core.wording import listed
from crosstrain.fields.character import Character
from crosstrain.fields.rulebook import GENERAL, Rulebook


class Standing(Struct, frozen=True):
    """`doubt` is a note for whenever this decides a cost, if the catalogue's entry is not the game's own word."""

    label: str
    archetypal: bool
    cheap: bool
    doubt: str = ""


def standing(character: Character, field: str, rulebook: Rulebook) -> Standing:
    if field == character.borrowed_field:
        return Standing("borrowed", archetypal=True, cheap=True)
    listing = rulebook.listing(field)
    if listing is None:
        doubt = f"{field} is not in the list, so it is priced as another archetype's. House rules can add it."
        return Standing("unlisted", archetypal=False, cheap=False, doubt=doubt)
    doubt = ""
    if not set(character.archetypes) <= set(listing.attested):
        who = "General" if GENERAL in listing.archetypes else _whose(listing.archetypes)
        doubt = f"{field} is listed as {who}. That is inferred, and house rules can change it."
    if set(character.archetypes) & set(listing.archetypes):
        return Standing("archetypal", archetypal=True, cheap=True, doubt=doubt)
    if GENERAL in listing.archetypes:
        return Standing(GENERAL, archetypal=False, cheap=True, doubt=doubt)
    return Standing("another archetype's", archetypal=False, cheap=False, doubt=doubt)


def _whose(archetypes: tuple[str, ...]) -> str:
    return listed((f"a {archetype}'s" for archetype in archetypes), "or") or "nobody's"
