"""The `crosstrain` command."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from crosstrain.cli import framework, terminal
from crosstrain.cli.sources import Sources
from crosstrain.core.errors import Malformed
from crosstrain.core.names import suggestion

INTERRUPTED = 130

# Under each heading of the help, each command and the module that holds it.
COMMANDS = {
    "Play": {"roll": "play", "craft": "crafting", "serve": "serving"}
    | dict.fromkeys(["fate", "bid", "amend", "undo"], "revising")
    | {"condition": "keeping", "rest": "advancing"},
    "Plan": dict.fromkeys(["odds", "who", "cost"], "planning"),
    "Characters": dict.fromkeys(["sheet", "check", "template", "list", "add"], "characters"),
    "Campaign": dict.fromkeys(["init", "import", "export", "backup", "set", "remove", "house"], "keeping")
    | dict.fromkeys(["award", "buy", "move-language", "flag", "develop"], "advancing")
    | dict.fromkeys(["log", "ledger"], "history"),
    "Shell": {"completion": "shell"},
}
MODULES = {name: module for commands in COMMANDS.values() for name, module in commands.items()}


class Commands(click.Group):
    """Imports a command only when it is run, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (name := cmd_name.lower()) not in MODULES:
            if ctx.resilient_parsing or name.startswith("-"):
                return None
            raise click.UsageError(f'There is no command "{cmd_name}". {suggestion(name, MODULES)}', ctx)
        module = vars(import_module(f"{__package__}.{MODULES[name]}"))
        attribute = name.replace("-", "_")
        command: click.Command = module.get(f"{attribute}_") or module[attribute]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in COMMANDS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{name:13}", each.get_short_help_str(70)) for name, each in commands.items() if each]
                )


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog='\b\nExample:\n  crosstrain roll "Fletching SV (Metalcraft by Borin)" --as Tamsin --party demo',
)
@click.version_option(package_name="crosstrain", message="crosstrain %(version)s")
def crosstrain() -> None:
    """Resolve skill tests in which more than one skill matters, with every number explained."""


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    terminal.prepare_streams()
    try:
        # On Windows click would expand `*` and `%NAME%` inside a test.
        crosstrain.main(
            arguments or ["--help"], "crosstrain", standalone_mode=False, windows_expand_args=False, obj=arguments
        )
        sys.stdout.flush()
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f"See: {context.command_path} --help" if context else ""
        framework.fail(Malformed(error.format_message(), hint=hint), Sources(json="--json" in arguments))
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # Python would flush once more on the way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
