"""The items in which a being keeps its ratings, and all else that bears on them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.errors import CrosstrainError, Faults, Malformed, located
from crosstrain.core.names import LONGEST_NAME, fold, proper, same, tidy
from crosstrain.core.phrases import listed
from crosstrain.core.validation import (
    LARGEST_NUMBER,
    Number,
    Signed,
    as_list,
    as_table,
    as_text,
    scalar,
    whole_number,
)
from crosstrain.mastery.character import (
    ATTRIBUTE_BY_CODE,
    ATTRIBUTES,
    GENERAL_FATE,
    UNLIMITED,
    Character,
    FatigueKind,
    is_particular,
)
from crosstrain.mastery.rulebook import Rulebook, base_of
from crosstrain.mastery.sheet import new_skills
from crosstrain.mastery.skills import CAP_MULTIPLE, HELD_MANY_TIMES, SPECIALITY, filed_name, groups, skill_base

RATING_KINDS = ("attribute", "trait", "skill", "mysticalability")
STATE_KINDS = ("mystery", "trauma", "affliction", "injury")
READ_KINDS = ("", "corpus", *RATING_KINDS, *STATE_KINDS)
GEAR = "gear"  # How the name of each kind of gear ends.
IDLE_KIND = "affiliation"
HEADGEAR = re.compile("helm|cowl", re.IGNORECASE)
INCANTATIONS = ("arcaneincantation", "divineincantation")
NAMED_BY_SPECIALITY = (*HELD_MANY_TIMES, "Ritual", "Talent")
MOST_ADDITIONS = 1000
GROUP_BY_SUBTYPE = {"combattechnique": "technique"}
# `sb(attr.agl, attr.end)`, or in older actors `@agl, @end`.
FORMULA = re.compile(r"(?:sb\()?((?:(?:attr\.|@)[a-z]+,?)+)\)?")

K = TypeVar("K")


class Item(Struct, frozen=True):
    kind: str
    code: str
    name: str
    system: dict[str, Any]
    effects: object = None

    def __str__(self) -> str:
        return f'{self.kind.replace("lability", "l ability")} "{self.name or self.code}"'

    @property
    def subtype(self) -> str:
        return fold(self.text("subType"))

    @property
    def group(self) -> str:
        return GROUP_BY_SUBTYPE.get(self.subtype, self.subtype)

    @property
    def spell_level(self) -> int:
        """Only an incantation is harder for its level."""
        return (self.number("levelBase") or 0) if self.subtype in INCANTATIONS else 0

    def text(self, key: str) -> str:
        return tidy(as_text(self.system.get(fold(key)), key))

    def says(self, key: str) -> bool:
        return fold(self.text(key)) in ("true", "yes", "1")

    def number(self, key: str) -> int | None:
        return whole_number(written) if (written := self.text(key)) else None


def items_of(entries: object, attributes: object = None) -> list[Item]:
    """`attributes` is the table of scores that older notes keep apart from their items."""
    faults, items = Faults(), []
    for at, entry in enumerate(as_list(entries, "items"), 1):
        with faults.gathering():
            items.append(_item(entry, f"item {at}"))
    faults.raise_any()
    if sum(map(_additions, items)) > MOST_ADDITIONS:
        raise Malformed(f"A being is limited to {MOST_ADDITIONS:,} spells, mysteries, traumas and effects in all.")
    scores = as_table(attributes, "attributes").items()
    return items + [Item("attribute", code, "", {"scorebase": score}) for code, score in scores]


def _item(entry: object, place: str) -> Item:
    item = as_table(entry, place)
    # Later notes give the kind and the code as one address, such as `sohl-sohl-skill-awar`.
    address, _, model_code = as_text(item.get("model"), f"{place}'s model").rpartition("-")
    kind = fold(as_text(item.get("type"), f"{place}'s type") or address.rpartition("-")[2])
    if kind not in READ_KINDS:
        # Such as gear, which is only ever reported, so that no fault in it need stop the rest.
        label = item.get("name") or item.get("shortcode") or model_code
        return Item(kind, "", tidy(label[:LONGEST_NAME]) if isinstance(label, str) else "", {}, item.get("effects"))
    system = as_table(item.get("system") or item.get("data"), f"{place}'s system")
    if not kind and system.keys() & {"masterylevelbase", "scorebase"}:
        raise Malformed(f"{place} has a rating but no type.")
    written = item.get("shortcode") or system.get("shortcode") or system.get("abbrev")
    code = tidy(as_text(written, f"{place}'s shortcode") or model_code)
    name = tidy(as_text(item.get("name"), f"{place}'s name"))
    if kind in RATING_KINDS:
        proper(name or code, f"name of {place}")
    return Item(kind, code, name, system, item.get("effects"))


def _additions(item: Item) -> int:
    """Each of these makes the sheet anew, or a remark."""
    rests_on_others = item.kind in ("mysticalability", *STATE_KINDS) or item.says("adoptParentMasteryLevel")
    return rests_on_others + len(as_list(item.effects, "effects"))


def effects_left_out(effects: object) -> Iterator[str]:
    for entry in as_list(effects, "effects"):
        effect = as_table(entry, "An effect") if isinstance(entry, dict) else {"name": entry}
        if fold(as_text(effect.get("disabled"), "disabled")) != "true":
            name = tidy(as_text(effect.get("name") or effect.get("label"), "An effect's name"))
            yield f'The active effect "{name}" is left out. If it affects a test, add it as a condition.'


def with_items(blank: Character, items: list[Item], rulebook: Rulebook) -> tuple[Character, list[str]]:
    """Scores first, then the skills that rest on them, then all that bears on those."""
    remarks: list[str] = []
    skills = _Skills(replace(blank, scores=_scores(items, rulebook, remarks)), items, rulebook, remarks)
    character = skills.character
    for item in items:
        try:
            character = _with_state(character, item, skills) if item.kind in STATE_KINDS else character
        except CrosstrainError as error:
            remarks.append(f"The {item} is left out. {error}")
        remarks += effects_left_out(item.effects)
    remarks += _unread(items)
    if not character.scores and not character.mls:
        remarks.append("It has no attributes or skills.")
    return character, remarks + new_skills(skills.names, rulebook)


def _unread(items: list[Item]) -> Iterator[str]:
    if gear := [item.name for item in items if item.kind.endswith(GEAR)]:
        headgear = listed((name for name in gear if HEADGEAR.search(name)), most=4)
        among = f", {headgear} among it" if headgear else ""
        yield f"Its gear is left out{among}. If a helm, a cowl or a heavy load affects a test, add it as a condition."
    kinds = sorted({item.kind for item in items}.difference(READ_KINDS, [IDLE_KIND]))
    if strange := [kind for kind in kinds if not kind.endswith(GEAR)]:
        yield f"Items of these types are left out: {listed(strange)}."


def _scores(items: list[Item], rulebook: Rulebook, remarks: list[str]) -> dict[str, int]:
    found, faults = [], Faults()
    for item in items:
        if item.kind != "attribute" and (item.kind != "trait" or fold(item.text("intensity")) != "attribute"):
            continue
        name = ATTRIBUTE_BY_CODE.get(fold(item.code)) or filed_name(item.name or item.code, rulebook)
        with faults.gathering(f"{item.kind} {name}"):
            if name not in ATTRIBUTES:
                remarks.append(f'"{name}" is not one of the attributes, and is left out.')
            elif (score := item.number("textValue" if item.kind == "trait" else "scoreBase")) is None:
                remarks.append(f"{name} has no score, and is left out.")
            else:
                found.append((name, score))
    faults.raise_any()
    return _highest(found, remarks)


def _highest(numbers: list[tuple[str, int]], remarks: list[str]) -> dict[str, int]:
    times = Counter(name for name, _ in numbers)
    remarks += [f"{name} is listed {count} times; the highest is kept." for name, count in times.items() if count > 1]
    return dict.fromkeys(times, 0) | dict(sorted(numbers, key=lambda pair: pair[1]))


class _Skills:
    """A being's skills and spells, written on its sheet, and found again by the codes that its file uses."""

    def __init__(self, character: Character, items: list[Item], rulebook: Rulebook, remarks: list[str]) -> None:
        self.character, self.rulebook, self.remarks = character, rulebook, remarks
        spells = [item for item in items if item.kind == "mysticalability" and item.text("assocSkillCode")]
        self._named = self._name([item for item in items if self._has_own_ml(item)])
        self._by_code: dict[str, set[str]] = defaultdict(set)
        self._groups = groups(rulebook)
        self._strays: dict[str, list[str]] = defaultdict(list)  # By group, those that only their item puts in it.
        for name, item in self._named:
            self._by_code[fold(item.code)].add(name)
            if item.group != rulebook.skill(name).group:
                self._strays[item.group].append(name)
        self.character = replace(character, built_on=dict(self._own_bases()))
        self._write_mls()
        for name, item in self._named:
            self._write_marks(name, item)
        flagged = {name for name, item in self._named if item.says("improveFlag") and self.character.mls[name]}
        self.character = replace(self.character, flagged=frozenset(flagged - self.character.follows.keys()))
        for item in spells:
            self._write_spell(item)

    @property
    def names(self) -> list[str]:
        """Of the skills, and not the spells."""
        return list(dict.fromkeys(name for name, item in self._named if item.kind == "skill"))

    def coded(self, code: str) -> str | None:
        """The skill that another item means. Specialities that share a code stand for their skill."""
        held = self._by_code.get(fold(code), set())
        if len(held) == 1:
            return min(held)
        name = filed_name(code, self.rulebook)
        return name if name in self.rulebook.skills or name in self.character.mls else None

    def reached_by(self, aptitude: str) -> list[str]:
        """Its key is a skill's code, or `subtype` and a group."""
        if not aptitude.startswith("subtype"):
            return [skill] if (skill := self.coded(aptitude)) else []
        group = GROUP_BY_SUBTYPE.get(subtype := aptitude.removeprefix("subtype"), subtype)
        return [f"{group} group"] * (group in self._groups) + self._strays[group]

    def meant_by(self, item: Item) -> str:
        code = item.text("assocSkillCode")
        if not code or (skill := self.coded(code)) is None:
            raise Malformed(f'No one skill has the code "{code}".')
        return skill

    def _has_own_ml(self, item: Item) -> bool:
        if item.kind != "mysticalability" or item.text("assocSkillCode"):
            return item.kind == "skill"
        if item.text("masteryLevelBase") and not is_particular(item.name or item.code):
            return True
        self.remarks.append(f"The {item} is no skill with an ML, and is left out.")
        return False

    def _name(self, items: list[Item]) -> list[tuple[str, Item]]:
        sharing = Counter(code for code, _ in {(fold(item.code), fold(item.name)) for item in items})
        names = [_skill_name(item, sharing[fold(item.code)] > 1, self.rulebook) for item in items]
        for skill in HELD_MANY_TIMES:
            if len(bare := [at for at, name in enumerate(names) if name == skill]) > 1:
                for order, at in enumerate(bare):
                    names[at] = f"{skill}: {ascii_uppercase[order % 26]}{order // 26 + 1 if order >= 26 else ''}"
        spellings = {fold(name): name for name in reversed(names)}
        named = [(spellings[fold(name)], item) for name, item in zip(names, items, strict=True)]
        if renamed := [f"{item.name} as {name}" for name, item in named if fold(item.name) not in fold(name)]:
            self.remarks.append(f"Skills are known by their codes, so these are read: {listed(renamed, most=100)}.")
        return named

    def _write_mls(self) -> None:
        stored, opened, faults = [], {}, Faults()
        for name, item in self._named:
            with faults.gathering(f"{item.kind} {item.name or item.code}"):
                if (ml := item.number("masteryLevelBase")) is None:
                    opened[name] = self._opening(name, item)
                else:
                    stored.append((name, ml))
        faults.raise_any()
        self.character = replace(self.character, mls=opened | _highest(stored, self.remarks))

    def _own_bases(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """The attributes of each skill whose own formula is not the catalogue's."""
        strange = []
        for name, item in self._named:
            if not (formula := item.text("skillBaseFormula")):
                continue
            match = FORMULA.fullmatch("".join(formula.lower().split()))
            codes = re.findall(r"[.@]([a-z]+)", match[1]) if match else []
            attributes = tuple(ATTRIBUTE_BY_CODE[code] for code in codes if code in ATTRIBUTE_BY_CODE)
            if not codes or len(attributes) < len(codes):
                strange.append(name)
            elif attributes != self.rulebook.skill(name).attributes:
                yield name, attributes
        if strange:
            self.remarks.append(f"The Skill Base of {listed(strange)} cannot be worked out, so any usual one is used.")

    def _opening(self, name: str, item: Item) -> int:
        """At the item's own multiple, or else the catalogue's."""
        multiple = item.number("initSkillMult")
        multiple = min(self.rulebook.skill(name).multiple if multiple is None else multiple, CAP_MULTIPLE)
        return min((skill_base(self.character, name, self.rulebook) or 0) * multiple, LARGEST_NUMBER)

    def _write_marks(self, name: str, item: Item) -> None:
        if (item.kind == "mysticalability" or item.group == "mystical") and base_of(name) not in self.rulebook.skills:
            self.character = replace(self.character, spells=self.character.spells | {name: item.spell_level})
        parent = item.text("parentSkillCode")
        if parent and item.says("adoptParentMasteryLevel") and not self._follow(name, parent):
            self.remarks.append(f'{name} keeps its own ML, since its parent skill "{parent}" is not there.')

    def _write_spell(self, item: Item) -> None:
        name, code = filed_name(item.name or item.code, self.rulebook), item.text("assocSkillCode")
        is_mundane = fold(name) in self.rulebook.names and self.rulebook.skill(name).group != "mystical"
        if is_mundane or is_particular(name) or same(name, self.character.mls):
            name = f"{name[: LONGEST_NAME - 6]} spell"  # It must not pass for the skill of that name.
        if same(name, self.character.mls) or not self._follow(name, code):
            self.remarks.append(f'The {item} is left out: it is listed twice, or there is no skill "{code}".')
            return
        with located(f"{item.kind} {name}"):
            self.character = replace(self.character, spells=self.character.spells | {name: item.spell_level})

    def _follow(self, name: str, code: str) -> bool:
        """Gives `name` the ML of the skill that has `code`, if there is one."""
        sheet = self.character
        leader = sheet.lineage(self.coded(code) or name)[-1]
        if leader == name or leader not in sheet.mls:
            return False
        follows = {each: leader if was == name else was for each, was in sheet.follows.items()} | {name: leader}
        self.character = replace(sheet, follows=follows).with_ml(leader, sheet.mls[leader])
        return True


def _skill_name(item: Item, shares_code: bool, rulebook: Rulebook) -> str:
    """The code says which skill it is. The name may be translated, and tells only specialities apart."""
    name, skill = filed_name(item.name or item.code, rulebook), filed_name(item.code, rulebook)
    if skill not in rulebook.skills:
        # A skill's number is an ML, and must not pass for a score.
        return f"{name}: {item.kind}" if name in ATTRIBUTES else name
    has_specialities = shares_code or skill in NAMED_BY_SPECIALITY
    if base_of(name) == skill or (has_specialities and base_of(name) in rulebook.skills):
        return name
    if match := SPECIALITY.fullmatch(item.name):
        name = (match["after"] or match["within"]).strip()
    return f"{skill}: {name}"[:LONGEST_NAME].strip() if (match or has_specialities) and name != skill else skill


def _with_state(character: Character, item: Item, skills: _Skills) -> Character:
    """Raises why an item cannot be counted."""
    is_mystery = item.kind == "mystery"
    if aptitudes := as_table(item.system.get("skillaptitudes"), "skillAptitudes") if is_mystery else {}:
        character = replace(character, aptitudes=_best_aptitudes(character.aptitudes, aptitudes, skills))
    if is_mystery and item.subtype == "fate":
        return _with_fate(character, item, skills)
    if is_mystery and item.subtype == "boon":
        skill = skills.meant_by(item)
        return replace(character, boons=_added(character.boons, skill, scalar(item.text("levelBase"), Signed)))
    if not is_mystery and item.subtype == "fatigue":
        kind = scalar(item.text("category").lower(), FatigueKind)
        return replace(character, fatigue=_added(character.fatigue, kind, whole_number(item.text("levelBase"))))
    if not aptitudes or item.subtype == "boost":
        raise Malformed("The file does not say exactly what it does. If it affects a test, add it as a condition.")
    return character


def _added(amounts: dict[K, int], key: K, amount: int) -> dict[K, int]:
    total = amounts.get(key, 0) + amount
    return {each: value for each, value in (amounts | {key: scalar(total, Signed)}).items() if value}


def _with_fate(character: Character, item: Item, skills: _Skills) -> Character:
    charges = as_table(item.system.get("charges"), "charges")
    if "value" not in charges:
        raise Malformed("The file does not say how many Fate Points it holds.")
    source = skills.meant_by(item) if item.text("assocSkillCode") else GENERAL_FATE
    held, written = character.fate.get(source, 0), as_text(charges["value"], "charges.value")
    if not written or isinstance(held, str):
        return character.with_fate_points(source, UNLIMITED)
    return character.with_fate_points(source, scalar(held + whole_number(written), Number))


def _best_aptitudes(held: dict[str, int], given: dict[str, object], skills: _Skills) -> dict[str, int]:
    best = dict(held)
    for key, written in given.items():
        amount = scalar(as_text(written, "An aptitude"), Signed)
        if not (reached := skills.reached_by(key)):
            skills.remarks.append(f'The aptitude for "{tidy(key[:40])}" reaches no skill, and is left out.')
        best |= {each: max(amount, best.get(each, amount)) for each in reached}
    return best
