"""Programs with a window, each on an X server of its own."""
import contextlib
import os
import shutil
import subprocess
import time

import numpy as np
import pytest
from drawing import VALIDATED
from PIL import ImageGrab


class Window:
    def __init__(self, command, folder, display):
        self.display = display
        self.env = {**os.environ, **VALIDATED, "DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
        self.log = folder / "log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, env=self.env,
                                            stdout=subprocess.PIPE, stderr=log)

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True, timeout=60)

    def grab(self):
        """Without the status line."""
        return np.asarray(ImageGrab.grab(xdisplay=self.display).convert("RGB")).astype(int)[:-16]

    def until(self, holds):
        deadline = time.monotonic() + 120
        while not holds():
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.05)

    def shows(self, picture, first_row=0):
        self.until(lambda: np.abs(self.grab() - picture[:-16])[first_row:].mean() < 0.5)

    def says(self, text):
        self.until(lambda: text in self.log.read_text())

    def is_red(self):
        return (self.grab()[0] == (160, 24, 24)).all()


@contextlib.contextmanager
def open_window(command, folder, size):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x{size}x24",
                           "-nolisten", "tcp", "-noreset"], stdout=subprocess.PIPE) as server:
        opened = Window(command, folder, f":{int(server.stdout.readline())}")
        try:
            yield opened
        finally:
            opened.process.kill()
            opened.process.wait()
            server.terminate()
