"""Writes docs/articles.md from the catalogue of articles: python scripts/list_articles.py"""

from collections.abc import Iterator
from pathlib import Path

from crosstrain.core.phrases import figure
from crosstrain.game import RuleSets
from crosstrain.mastery.craft import Article, Articles

PAGE = Path(__file__).parents[1] / "docs" / "articles.md"
HEADER = ("Article", "Kind", "Test", "Materials", "Hours", "Cap", "Price", "Also called", "Note")
OPENING = """\
# Articles

These are the articles that can be [crafted](crafting.md), by trade. Materials and prices are in pence. The cap is the
most masterwork successes that count. Projectiles are made by the dozen. The Craft page and `crosstrain list articles`
also show any articles from your house rules.

<!-- Made by scripts/list_articles.py. To change it, edit src/crosstrain/mastery/data/articles.toml and run that. -->
"""


def page() -> str:
    articles = Articles(RuleSets()["mastery"].rulebook)
    return "\n".join([OPENING, *(line for trade in articles.trades for line in section(trade, articles))])


def section(trade: str, articles: Articles) -> Iterator[str]:
    yield f"## {trade}\n"
    yield row(*HEADER)
    yield "|---" * len(HEADER) + "|"
    yield from (row(name, *cells(each)) for name, each in sorted(articles.rows.items()) if each.trade == trade)
    yield ""


def cells(article: Article) -> tuple[str, ...]:
    price = "" if article.price is None else figure(article.price)
    figures = figure(article.cost), figure(article.hours), str(article.cap), price
    return article.kind, article.test, *figures, "; ".join(article.aliases), article.note


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
