"""A real desktop: X server, window manager, tray, session bus and keyring."""

import os
import subprocess

from tests.support.installation import wait_for

PROGRAMS = ("Xvfb", "openbox", "trayer", "xdotool", "dbus-daemon", "dbus-send", "gnome-keyring-daemon")
POPUP_TITLE = "^Tractatus needs your decision$"


class Screen:
    def __init__(self, user_home, runtime_folder):
        self.env = {"HOME": str(user_home), "PATH": os.environ["PATH"], "XDG_RUNTIME_DIR": str(runtime_folder)}
        self._processes = []

    def start(self):
        display = self.launch("Xvfb", "-noreset", "-displayfd", "1", "-screen", "0", "1280x800x24").stdout.readline()
        self.env["DISPLAY"] = f":{display.strip()}"
        address = f"--address=unix:path={self.env['XDG_RUNTIME_DIR']}/bus"
        bus = self.launch("dbus-daemon", "--session", "--print-address", address).stdout.readline()
        self.env["DBUS_SESSION_BUS_ADDRESS"] = bus.strip()
        keyring = self.launch("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
        keyring.stdin.write("made-up password")
        keyring.stdin.close()
        self.launch("openbox")
        wait_for(lambda: self.xdotool("get_num_desktops"))
        self.start_panel()
        names = ["dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"]
        wait_for(lambda: "org.freedesktop.secrets" in self._output(*names))

    def start_panel(self):
        self.panel = self.launch("trayer", "--edge", "top", "--align", "right", "--widthtype", "request")
        wait_for(lambda: self.xdotool("search", "--class", "trayer"))

    def stop(self):
        for process in reversed(self._processes):
            process.terminate()
            process.wait(30)

    def launch(self, *command):
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, env=self.env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
        self._processes.append(process)
        return process

    def xdotool(self, *arguments):
        return self._output("xdotool", *map(str, arguments))

    def window(self, title):
        return next(iter(self.xdotool("search", "--onlyvisible", "--name", title).split()), None)

    def size_of(self, window):
        geometry = dict(line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", window).split())
        return int(geometry.get("WIDTH", 0)), int(geometry.get("HEIGHT", 0))

    def click_popup(self, side):
        """Click the left or right button of the pop-up's bottom row until it goes: it ignores early clicks."""
        window = wait_for(lambda: self.window(POPUP_TITLE))

        def answered():
            if self.window(POPUP_TITLE) != window:
                return True
            width, height = self.size_of(window)
            x = width * (1 if side == "left" else 7) // 8
            self.xdotool("mousemove", "--window", window, x, max(height - 50, 0), "click", 1, "sleep", 0.3)
            return False

        wait_for(answered)

    def _output(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=30).stdout.strip()
