import subprocess

STORY_RULES = "# Shop\n\nUse MongoDB on port 27027.\n\nAsk before pushing.\n"


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def make_project(folder, files=None):
    write_files(folder, files or {"CLAUDE.md": STORY_RULES})
    git(folder, "init", "--quiet", "--template=", "--initial-branch=work")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=Start")
    return folder
