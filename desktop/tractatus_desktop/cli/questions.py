import typer

from tractatus_desktop.cli.common import AsJson, running_client, say, say_json

commands = typer.Typer()


@commands.command()
def pending(as_json: AsJson = False) -> None:
    """List the questions that wait for you, and give the pop-up the keyboard."""
    client = running_client()
    questions = client.get("/v1/pending")
    if as_json:
        say_json(questions)
        return
    for question in questions:
        say(f"{question['id']}  {question['state']}  {question['agent']}  {question['worktree']}".rstrip())
        say(f"    {question['detail']}")
    if not questions:
        say("Nothing is waiting for you.")
    elif client.get("/v1/status")["desktop"]:
        client.post("/v1/desktop/pending")
