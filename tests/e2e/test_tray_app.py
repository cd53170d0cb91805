"""The tray app on a real desktop."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.support.installation import decision_in, tool_call, wait_for
from tests.support.screen import POPUP_TITLE


def test_the_tray_takes_over_from_serve_and_a_second_launch_opens_its_window(screen, installation):
    server = installation.start("serve")
    tray = installation.start("--in-background")
    assert server.wait(30) == 0
    assert not screen.window("^Tractatus$")

    assert installation.cli().returncode == 0

    wait_for(lambda: screen.window("^Tractatus$"))
    assert installation.client.status()["pid"] == tray.pid


def test_pending_gives_the_popup_the_keyboard(screen, installation, project):
    installation.start("--in-background")
    installation.cli("connect", "claude-code")
    with ThreadPoolExecutor() as pool:
        hook = pool.submit(installation.hook, tool_call(project, "Bash", command="git push"))
        wait_for(lambda: screen.window(POPUP_TITLE))

        assert "git push" in installation.cli("pending").stdout
        wait_for(lambda: screen.xdotool("getwindowfocus") == screen.window(POPUP_TITLE))
        screen.xdotool("sleep", 1, "key", "space", "Return", "sleep", 0.3)
        assert not hook.done()
        screen.xdotool("key", "Escape")

        decision, reason = decision_in(json.loads(hook.result().stdout))
    assert decision == "deny"
    assert "A person said no" in reason


def test_a_rule_from_the_command_line_waits_for_a_click(screen, installation, project):
    installation.start("--in-background")
    with ThreadPoolExecutor() as pool:
        adding = pool.submit(installation.cli, "rules", "add", "Never run `make deploy`.", cwd=project)
        screen.click_popup("right")
        assert adding.result().returncode == 0
    assert installation.cli("check", "make deploy", cwd=project).stdout.startswith("refuse")


def test_a_dead_display_leaves_a_server_without_a_tray(installation):
    installation.env["DISPLAY"] = ":987"
    installation.start()
    assert installation.client.status()["desktop"] is False


def test_four_rounds_and_an_override_by_keyboard_alone(screen, installation, project):
    installation.start("--in-background")
    installation.cli("connect", "claude-code")
    call = tool_call(project, "Write", file_path=str(project / "db.js"), content="mongodb://localhost:27017\n")
    installation.hook(call)
    with ThreadPoolExecutor() as pool:
        # An earlier question, so that the pop-up has had the keyboard and given it up before.
        earlier = pool.submit(installation.hook, tool_call(project, "Bash", command="git push"))
        wait_for(lambda: screen.window(POPUP_TITLE))
        installation.cli("pending")
        wait_for(lambda: screen.xdotool("key", "Escape", "sleep", 0.5) or earlier.done())
        wait_for(lambda: not screen.window(POPUP_TITLE))

        hook = pool.submit(installation.hook, call)
        wait_for(lambda: screen.window(POPUP_TITLE))
        assert screen.xdotool("getwindowfocus") != screen.window(POPUP_TITLE)
        installation.cli("pending")
        wait_for(lambda: screen.xdotool("getwindowfocus") == screen.window(POPUP_TITLE))

        def press(key, then):
            screen.xdotool("key", key)
            wait_for(lambda: deliberation()["round"] == then)

        def deliberation():
            return installation.client.get("/v1/pending")[0]["deliberation"]

        press("ctrl+t", "positions")
        press("ctrl+Return", "values")
        press("ctrl+Return", "options")
        press(f"ctrl+{[option['id'] for option in deliberation()['options']].index('allow') + 1}", "outcome")
        screen.xdotool("sleep", 1, "key", "Tab", "type", "The old server is back")
        wait_for(lambda: screen.xdotool("key", "ctrl+Return", "sleep", 0.5) or hook.done())

        assert decision_in(json.loads(hook.result().stdout))[0] == "allow"
    assert installation.client.get("/v1/outcomes")[0]["reason"] == "The old server is back"


def test_two_launches_at_once_leave_one_tray(screen, installation, project):
    launches = [installation.spawn("--in-background") for _ in range(2)]
    (ended,) = wait_for(lambda: [launch for launch in launches if launch.poll() is not None])
    launches.remove(ended)
    status = installation.client.status()
    assert (ended.returncode, status["pid"], status["desktop"]) == (0, launches[0].pid, True)


def test_questions_come_while_the_panel_is_gone_and_the_icon_returns_with_it(screen, installation, project):
    def icon():
        return screen.xdotool("search", "--onlyvisible", "--pid", tray.pid)

    tray = installation.start("--in-background")
    installation.cli("connect", "claude-code")
    wait_for(icon)
    screen.panel.kill()
    screen.panel.wait()
    with ThreadPoolExecutor() as pool:
        hook = pool.submit(installation.hook, tool_call(project, "Bash", command="git push"))
        screen.click_popup("left")
        assert "A person" in decision_in(json.loads(hook.result().stdout))[1]
    wait_for(lambda: not icon())
    screen.start_panel()
    wait_for(icon)
