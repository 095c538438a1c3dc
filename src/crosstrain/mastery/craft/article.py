"""The articles that can be made."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from crosstrain.core import overlay
from crosstrain.core.catalogue import Catalogue
from crosstrain.core.errors import Faults
from crosstrain.core.validation import LARGEST_NUMBER
from crosstrain.core.wording import figure
from crosstrain.mastery.names import standard_test
from crosstrain.mastery.rulebook import PACKAGE, Rulebook

ArticleKind = Literal["weapon", "bow", "projectile"]


class Article(Struct, frozen=True):
    test: str
    hours: Annotated[float, Meta(gt=0, le=LARGEST_NUMBER)]
    kind: ArticleKind = "weapon"
    cost: Annotated[float, Meta(ge=0, le=LARGEST_NUMBER)] = 0
    cap: Annotated[int, Meta(ge=0, le=5)] = 5


def articles(rulebook: Rulebook) -> dict[str, Article]:
    """With the house's laid over them, or else every fault of those."""
    house = rulebook.house.get("articles", {})
    found = overlay.catalogue("articles", overlay.own_data(PACKAGE, "articles"), house, Article)
    faults = Faults()
    for name, article in found.items() if house else ():
        with faults.gathering(f"articles.{name}.test"):
            found[name] = replace(article, test=standard_test(article.test, rulebook, sv=True))
    faults.raise_any()
    return found


def list_articles(rulebook: Rulebook) -> Catalogue:
    rows = [(name, a.test, figure(a.cost), figure(a.hours), a.cap) for name, a in articles(rulebook).items()]
    return Catalogue(("Name", "Test", "Pence", "Hours", "Cap"), rows)
