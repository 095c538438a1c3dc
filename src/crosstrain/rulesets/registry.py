"""The rule sets that there are, and house rules shared out among them."""

from functools import cached_property

from crosstrain import fields, mastery
from crosstrain.core.errors import Faults, Faulty
from crosstrain.core.names import pick, same, suggestion
from crosstrain.core.ruleset import RuleSet
from crosstrain.core.validation import Document

PreparedTest = mastery.Prepared | mastery.PreparedContest | fields.Prepared | fields.PreparedContest
Prepared = PreparedTest | mastery.PreparedCraft | mastery.PreparedDays
Side = mastery.Result | fields.Result
Contest = mastery.Contest | fields.Contest
Result = Side | Contest | mastery.Crafted | mastery.Worked

KINDS: dict[str, type[RuleSet[PreparedTest]]] = {"mastery": mastery.Mastery, "fields": fields.Fields}
DEFAULT = "mastery"


def find_rules(typed: str) -> str:
    return pick(typed, KINDS, "rule set")


class RuleSets:
    """Both rule sets under one set of house rules. Each is built when it is first needed."""

    def __init__(self, house: Document | None = None) -> None:
        self.house = house or {}

    @cached_property
    def mastery(self) -> mastery.Mastery:
        return mastery.Mastery(self._share(mastery.Mastery.house_keys))

    @cached_property
    def fields(self) -> fields.Fields:
        return fields.Fields(self._share(fields.Fields.house_keys))

    def __getitem__(self, name: str) -> RuleSet[PreparedTest]:
        ruleset: RuleSet[PreparedTest] = getattr(self, find_rules(name))
        return ruleset

    def checked(self) -> "RuleSets":
        """Raises every fault of the house rules, whichever game they are for."""
        keys = [key for kind in KINDS.values() for key in kind.house_keys]
        faults = Faults(
            f'"{key[:40]}" is not a known key. {suggestion(key, keys)}' for key in self.house if not same(key, keys)
        )
        for name in KINDS:
            try:
                self[name]
            except Faulty as error:
                faults.extend(error.faults)
        faults.raise_any()
        return self

    def _share(self, keys: tuple[str, ...]) -> Document:
        return {key: value for typed, value in self.house.items() if (key := same(typed, keys))}
