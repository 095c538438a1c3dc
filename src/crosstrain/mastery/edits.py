"""Writing on a d100 sheet by hand: `Fletching 62, weariness +10, Basketry none, Seamanship SB×4`."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.errors import Malformed, Refused, Unknown
from crosstrain.core.move import Edit, Outcome, SheetMove, Situation
from crosstrain.core.names import beginning, fold, proper, same, slips
from crosstrain.core.notation import Setting, Vocabulary, parse_ratings
from crosstrain.core.phrases import listed
from crosstrain.core.validation import LARGEST_NUMBER
from crosstrain.mastery.character import (
    ATTRIBUTES,
    FATIGUE_KINDS,
    ML_PER_SCORE,
    Character,
    Particular,
    Points,
    particular,
    typed_ml,
)
from crosstrain.mastery.rulebook import Rulebook
from crosstrain.mastery.sheet import new_skills
from crosstrain.mastery.skills import (
    CAP_MULTIPLE,
    name_to_write,
    needed_base,
    refuse_follower,
    tied_skill,
    trained_rating,
)

WORDED = ("NPC", "Fate", "Fate Points")  # What may have a word after it, or nothing, in place of a number.


class Written(Struct, frozen=True):
    """One thing written on a sheet. `typed` holds no figure but those that were typed, and `done` says the rest."""

    character: Character
    name: str
    typed: str
    done: str


class Absent(Unknown):
    """The sheet has not got what was to be changed or taken off."""

    def __init__(self, character: Character, name: str) -> None:
        near = listed(beginning(name, character.mls) or slips(name, character.mls), "or")
        super().__init__(f"{character.name} has no {name}." + (f" Did you mean {near}?" if near else ""))
        self.who, self.name = character.name, name


class Set(SheetMove, frozen=True):
    """A player may copy in their own ratings, in sight of the whole table."""

    rules: ClassVar = "mastery"
    kind: ClassVar = "set"
    what: ClassVar = "A sheet of ratings"
    roles: ClassVar = ("gm", "player")

    text: str

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        settings = _settings([self.text], at.characters, at.rulebook)
        edits, new = [], []
        absent: list[Absent] = []
        for before in at.characters:
            # What is for everyone passes over those who have not got the skill.
            writings = _write_all(before, settings, at.rulebook, at.by_gm, None if at.named else absent)
            if writings:
                edits.append(_edit(writings))
                new += [name for name in writings[-1].character.mls if name not in before.mls]
        if not edits:
            raise absent[0]
        return Outcome(edits, notes=[*new_skills(dict.fromkeys(new), at.rulebook), *_passed_over(absent)])


def from_paper(name: str, texts: Sequence[str], npc: bool, rulebook: Rulebook) -> tuple[Character, list[str]]:
    blank = Character(name=proper(name), npc=npc)
    writings = _write_all(blank, _settings(texts, [], rulebook), rulebook)
    character = writings[-1].character
    if npc and not character.npc:
        raise Malformed(f"{blank.name} is said both to be an NPC and not to be.")
    return character, [f"{', '.join(each.done for each in writings)}.", *new_skills(character.mls, rulebook)]


def _settings(texts: Sequence[str], characters: Sequence[Character], rulebook: Rulebook) -> list[Setting]:
    """Openings come last, so that they use the scores that are typed with them."""
    known = Vocabulary([*(name for each in characters for name in each.mls), *rulebook.skills])
    settings = (setting for text in texts for setting in parse_ratings(text, known, worded=WORDED))
    return sorted(settings, key=lambda setting: setting.form == "opening")


def _edit(writings: Sequence[Written]) -> Edit:
    after = writings[-1].character
    done, typed = (each.done for each in writings), (each.typed for each in writings)
    return Edit(after, f"{after.name}: {', '.join(done)}", f"{after.name}: {', '.join(typed)}")


def _write_all(
    character: Character,
    settings: Sequence[Setting],
    rulebook: Rulebook,
    by_gm: bool = True,
    absent: list[Absent] | None = None,
) -> list[Written]:
    """What the sheet has not got is put in `absent`, if that is given, and is otherwise an error."""
    writings: dict[str, Written] = {}
    for setting in settings:
        try:
            written = _write(character, setting, rulebook, by_gm)
        except Absent as error:
            if absent is None:
                raise
            absent.append(error)
            continue
        if writings.setdefault(fold(written.name), written) is not written:
            raise Malformed(f"{written.name} is given twice.")
        character = written.character
    return list(writings.values())


def _write(character: Character, setting: Setting, rulebook: Rulebook, by_gm: bool) -> Written:
    if setting.skills:
        raise Malformed(f'A speciality goes before the number, as in "{setting.name} ({setting.skills[0]}) 40".')
    # Before anything else, since an older sheet may hold Fate or Fatigue as a skill.
    if setting.form == "none" and (held := same(setting.name, character.mls)):
        return _skill(character, held, setting, rulebook)
    if found := particular(setting.name, lambda typed: tied_skill(typed, character, rulebook)):
        if not by_gm:
            raise Refused(f"Only the GM can change {found.name}.")
        return _particular(character, found, setting)
    name = name_to_write(setting.name, character, rulebook)
    if name.lower().startswith("npc ") and name not in character.mls:
        raise Malformed(f'Put a comma after NPC, or else "{name}" would be a skill.')
    return _attribute(character, name, setting) if name in ATTRIBUTES else _skill(character, name, setting, rulebook)


def _particular(character: Character, found: Particular, setting: Setting) -> Written:
    name, before, usual = str(found), found.of(character), found.of(Character(name=character.name))
    if setting.unit or setting.form == "opening" or (name == "NPC" and setting.form == "change"):
        raise Malformed(f"{name} is no rating, and cannot be written in that way.")
    value: Points
    if setting.form == "none":
        value = usual
    elif setting.form != "change":
        value = found.read(setting.words or str(setting.number if setting.form == "value" else _implied(name)))
    elif isinstance(before, str):
        raise Refused(f"{character.name}'s {name} is {before}, so there is nothing to add to or take from.")
    else:
        # Fatigue that is lifted from a whole party is seldom the same for each of them.
        change = max(setting.number, -before) if name in FATIGUE_KINDS else setting.number
        value = _changed(character, name, before, change)
    after = found.written(character, value)
    if name == "NPC":
        words = "a non-player character" if value else "a player character"
        return Written(after, name, words, words)
    return _reported(after, name, setting, None if before == usual and setting.form != "change" else before, value)


def _implied(name: str) -> str:
    """What a name that stands alone says."""
    if name != "NPC":
        raise Malformed(f'{name} needs a number, as in "{name} 3".')
    return "yes"


def _attribute(character: Character, name: str, setting: Setting) -> Written:
    before = character.scores.get(name)
    if setting.form == "opening":
        raise Malformed(f"{name} is an attribute, so it has a score and no Skill Base.")
    if setting.form != "value" and before is None:
        raise Absent(character, name)
    if setting.form == "none":
        scores = {each: score for each, score in character.scores.items() if each != name}
        return _reported(replace(character, scores=scores), name, setting, before, "none")
    score, odd = divmod(typed_ml(name, setting.number, setting.unit), ML_PER_SCORE)
    if odd:
        raise Malformed(f"{name} is kept as a score, so its ML must be a multiple of {ML_PER_SCORE}.")
    if setting.form == "change":
        score = _changed(character, name, before or 0, score)
    return _reported(replace(character, scores=character.scores | {name: score}), name, setting, before, score)


def _skill(character: Character, name: str, setting: Setting, rulebook: Rulebook) -> Written:
    before = character.mls.get(name)
    if setting.form == "none":
        if before is None:
            raise Absent(character, name)
        return _reported(character.without(name), name, setting, before, "none")
    if setting.form == "opening":
        ml = _opening(character, name, setting.number, rulebook)
    elif setting.form == "change":
        if not (before := trained_rating(character, name, rulebook).ml):
            raise Absent(character, name)
        ml = _changed(character, name, before, typed_ml(name, setting.number, setting.unit))
    else:
        ml = typed_ml(name, setting.number, setting.unit)
    if ml != before:
        refuse_follower(character, name)
    return _reported(character.with_ml(name, ml), name, setting, before, ml)


def _opening(character: Character, name: str, multiple: int, rulebook: Rulebook) -> int:
    if not 1 <= multiple <= CAP_MULTIPLE:
        raise Refused(f"A skill opens at SB × 1 to SB × {CAP_MULTIPLE}, and this is SB × {multiple}.")
    return _changed(character, name, 0, needed_base(character, name, rulebook) * multiple)


def _passed_over(absent: Sequence[Absent]) -> Iterator[str]:
    for name in dict.fromkeys(each.name for each in absent):
        yield f"Passed over, for having no {name}: {listed(each.who for each in absent if each.name == name)}."


def _changed(character: Character, name: str, before: int, change: int) -> int:
    if before + change < 0:
        raise Refused(f"{character.name}'s {name} is {before}, so {-change} cannot be taken from it.")
    if before + change > LARGEST_NUMBER:
        raise Malformed(f"A number on a sheet is limited to {LARGEST_NUMBER:,}, and {name} would pass that.")
    return before + change


def _reported(after: Character, name: str, setting: Setting, before: object, value: object) -> Written:
    if setting.form == "change":
        typed = f"{name} {setting.number:+d} {setting.unit}".rstrip()
    elif setting.form == "opening":
        typed = f"{name} SB × {setting.number}"
    else:
        typed = f"{name} {value}"
        return Written(after, name, typed, typed if before is None else f"{typed} (was {before})")
    return Written(after, name, typed, f"{typed} ({f'{before} to' if before is not None else 'opens at'} {value})")
