import shlex

import pytest

from crosstrain.cli.main import main
from tests.campaign.playing import FILE, play
from tests.running import run


@pytest.fixture
def completed(monkeypatch, capsys):
    """What a shell is offered for the last of these words."""

    def complete(*words):
        with monkeypatch.context() as patch:
            patch.setenv("_CROSSTRAIN_COMPLETE", "bash_complete")
            patch.setenv("COMP_WORDS", shlex.join(["crosstrain", *words]))
            patch.setenv("COMP_CWORD", str(len(words)))
            with pytest.raises(SystemExit, match="0"):
                main([])
        out, err = capsys.readouterr()
        assert err == ""
        return [line.removeprefix("plain,") for line in out.splitlines() if line]

    return complete


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["ro"], ["roll"]),
        (["condition", ""], ["add", "remove"]),
        (["sheet", "--as", ""], ["Grendel", "Mara", "Odo"]),
        (["roll", "Stealth", "--assist", "o"], ["Odo"]),
        (["sheet", "--party", "demo", "--as", "tam"], ["Tamsin"]),
        (["roll", "stea"], ["Stealth"]),
        (["roll", "Fletching (Metalc"], ["Fletching (Metalcraft"]),
        (["roll", "--as", "Odo", "Wh"], ["Whittling"]),
        (["condition", "remove", "d"], ["darkness"]),
    ],
)
def test_commands_characters_skills_and_conditions_are_completed(d100, completed, words, offered):
    play("condition add darkness -20", "set Whittling 30 --as Odo")
    assert completed(*words) == offered


def test_completion_says_nothing_of_a_campaign_that_it_cannot_read(completed):
    FILE.write_text("not a campaign")
    assert completed("sheet", "--as", "") == []


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_script_is_for_the_shell_that_was_named(shell):
    assert f"_CROSSTRAIN_COMPLETE={shell}_complete" in run(f"completion {shell}").out
