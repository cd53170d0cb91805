import subprocess

from tests.support.installation import PROGRAM


def test_schemathesis_finds_no_server_error(installation, tmp_path, request):
    installation.start("serve")
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"query.wait" = 0\n')  # or it waits for a person
    examples = "40" if request.config.getoption("--everything") else "3"
    command = [
        *(PROGRAM.with_name("schemathesis"), "run", f"{installation.client.status()['url']}/openapi.json"),
        *("--header", f"Authorization: Bearer {installation.home.access_token.read_text().strip()}"),
        *("--checks", "not_a_server_error", "--phases", "fuzzing", "--max-examples", examples, "--seed", "1"),
        *("--suppress-health-check", "all", "--generation-database", "none"),
    ]
    done = subprocess.run(command, cwd=tmp_path, env=installation.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-8_000:]
