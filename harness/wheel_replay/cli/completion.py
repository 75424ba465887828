import click
from click.shell_completion import get_completion_class

from wheel_replay.cli import PROGRAM
from wheel_replay.cli.group import COMPLETION_VARIABLE, group


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def command(shell: str) -> None:
    """Print the script for a shell's tab completion.

    \b
    In ~/.bashrc:  eval "$(wheel-replay completion bash)"
    """
    completion = get_completion_class(shell)
    assert completion
    click.echo(completion(group, {}, PROGRAM, COMPLETION_VARIABLE).source())
