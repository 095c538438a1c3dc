"""From text to a `Test`, or to an error that points at the place."""

from collections.abc import Iterator
from functools import cache

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedToken
from lark.lexer import Lexer

from crosstrain.core.errors import Misworded
from crosstrain.core.notation.shape import Modifier, Rated, Secondary, Side, Test
from crosstrain.core.notation.words import Quoted, Vocabulary, difficulty_in, normalised, tokens
from crosstrain.core.overlay import packaged
from crosstrain.core.validation import LARGEST_NUMBER
from crosstrain.core.wording import listed

Node = Tree[Token]

EXPECTED = {
    "_CLOSE": '")"',
    "NAME": "a name",
    "PERSON": "a character",
    "NUMBER": "a number",
    "_COMMA": '","',
    "_OPEN": '"("',
    "SV": '"SV"',
    "SR": '"SR"',
    "_OR": '"or"',
    "_BY": '"by"',
    "WEIGHT": '"major", "minor"',
    "DIFFICULTY": "a difficulty such as very easy",
    "SIGNED": "a modifier such as -20",
    "_VS": '"vs"',
    "$END": "the end",
}
# What an error never offers, by whether the game has difficulties: the other game's words.
NOT_OFFERED = {True: {"SV", "SR"}, False: {"DIFFICULTY", "WEIGHT"}}


def parse(text: str, vocabulary: Vocabulary | None = None) -> Test:
    reader = _Reader(text, vocabulary)
    return Test(tuple(map(reader.side, _nodes(reader.tree("test"), "side"))))


def parse_ratings(text: str, vocabulary: Vocabulary | None = None) -> list[Rated]:
    """`Fletching 62, Dexterity 14`, with commas, semicolons or new lines between."""
    reader = _Reader(text.replace(";", ",").replace("=", " "), vocabulary)
    return [reader.rated(node) for node in _nodes(reader.tree("ratings"), "rating")]


class _Fed(Lexer):
    """Stands where lark wants a lexer; the tokens are fed to the parser one by one."""

    def __init__(self, configuration: object) -> None: ...

    def lex(self, lexer_state: object, parser_state: object = None) -> Iterator[Token]:
        return iter(())


@cache
def _grammar() -> Lark:
    return Lark(packaged(__package__, "grammar.lark"), parser="lalr", lexer=_Fed, start=["test", "ratings"])


class _Reader:
    def __init__(self, text: str, vocabulary: Vocabulary | None) -> None:
        self.text = normalised(text)
        self.vocabulary = vocabulary or Vocabulary()

    def tree(self, start: str) -> Node:
        parser = _grammar().parse_interactive("", start=start)
        try:
            for word in tokens(self.text, self.vocabulary):
                parser.feed_token(Token(word.kind, word.text, word.start, end_pos=word.end))
            tree: Node = parser.feed_token(Token("$END", "", len(self.text)))
        except UnexpectedToken as error:
            raise self.unexpected(error.token, parser.accepts()) from None  # type: ignore[no-untyped-call]
        return tree

    def unexpected(self, token: Token, accepted: set[str]) -> Misworded:
        offered = accepted - NOT_OFFERED[self.vocabulary.difficulties]
        expected = listed((words for kind, words in EXPECTED.items() if kind in offered), "or")
        if not token:
            return self.fault(f"The text stops short: expected {expected}.", token)
        cause = f'"{token[:30]}" cannot stand here: expected {expected}.'
        if not self.vocabulary.difficulties and difficulty_in(token):
            cause += " Difficulties belong to the fields (d20) rules."
        return self.fault(cause, token)

    def fault(self, cause: str, token: Token) -> Misworded:
        return Misworded(cause, self.text, token.start_pos or 0)

    def side(self, node: Node) -> Side:
        groups = _nodes(node, "secondaries")
        difficulties = [token for part in node.iter_subtrees() for token in _tokens(part, "DIFFICULTY")]
        difficulties.sort(key=lambda token: token.start_pos or 0)
        return Side(
            tested=self.rated(node),
            sv=bool(self.single(_tokens(node, "SV"), "SV")),
            secondaries=tuple(self.secondary(item) for group in groups for item in _nodes(group, "secondary")),
            difficulty=str(self.single(difficulties, "difficulty") or ""),
            modifiers=tuple(map(self.modifier, _nodes(node, "modifier"))),
        )

    def secondary(self, node: Node) -> Secondary:
        options = _nodes(node, "option")
        marks = [token for option in options for token in _tokens(option, "SR", "SV_BONUS", "WEIGHT")]
        roll = any(mark.type == "SR" for mark in marks)
        reward = self.single([mark for mark in marks if mark.type == "SV_BONUS"], "reward")
        weight = self.single([mark for mark in marks if mark.type == "WEIGHT"], "major or minor")
        if reward and not roll:
            raise self.fault('Only a Secondary Roll can win SV: write "SR" before this.', reward)
        return Secondary(
            tuple(map(self.rated, options)),
            roll,
            self.number(reward) if reward else 0,
            (weight or "").lower(),
        )

    def rated(self, node: Node) -> Rated:
        name: str = _tokens(node, "NAME")[0].value
        for speciality in _nodes(node, "speciality"):
            detail = _tokens(speciality, "NAME")[0].value
            joined = f"{name}: {detail}"
            name = Quoted(joined) if Quoted in (type(name), type(detail)) else joined
        numbers, bys = _nodes(node, "number"), _nodes(node, "by")
        number = self.single([_tokens(item, "NUMBER")[0] for item in numbers], "number")
        self.single([_tokens(by, "PERSON")[0] for by in bys], '"by"')
        units = [unit.lower().replace("ml", "ML") for item in numbers for unit in _tokens(item, "UNIT")]
        people = tuple(person.value for by in bys for person in _tokens(by, "PERSON"))
        return Rated(name, self.number(number) if number else None, "".join(units), people)

    def modifier(self, node: Node) -> Modifier:
        amount, *reason = _tokens(node, "SIGNED", "SV_BONUS", "REASON")
        return Modifier(
            self.number(amount), reason[0].value if reason else "", "SV" if amount.type == "SV_BONUS" else ""
        )

    def number(self, token: Token) -> int:
        whole, _, decimals = token.replace(" ", "").removesuffix("%").partition(".")
        if decimals.strip("0"):
            raise self.fault("A number in a test must be whole.", token)
        if abs(int(whole)) > LARGEST_NUMBER:
            raise self.fault(f"A number is limited to {LARGEST_NUMBER:,}.", token)
        return int(whole)

    def single(self, found: list[Token], what: str) -> Token | None:
        if len(found) > 1:
            raise self.fault(f"Only one {what} can stand here, and this is a second.", found[1])
        return found[0] if found else None


def _nodes(node: Node, rule: str) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree) and child.data == rule]


def _tokens(node: Node, *kinds: str) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token) and child.type in kinds]
