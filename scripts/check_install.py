"""Installs Crosstrain into a fresh environment outside the checkout, and uses it there.

With no argument it installs a wheel built from the checkout. Or give it anything that pip takes, such as a git URL.
"""

import re
import subprocess
import sys
import tempfile
import urllib.request
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]


def require(found: str, wanted: str) -> None:
    if wanted not in found:
        sys.exit(f"Expected {wanted!r} in:\n{found}")


def install(folder: Path, source: str | None) -> Path:
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    if source is None:
        subprocess.run([programs / "python", *PIP, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT], check=True)
        source = str(next(folder.glob("*.whl")))
    subprocess.run([programs / "python", *PIP, "install", source], check=True)
    return programs / "crosstrain"


def use_commands(crosstrain: Path, folder: Path) -> None:
    def output(*arguments: str) -> str:
        return subprocess.check_output([crosstrain, *arguments], cwd=folder, text=True)

    rolled = output("roll", "Fletching (Metalcraft by Borin)", "--as", "Tamsin", "--party", "demo", "--dice", "35")
    require(rolled, "Critical Success")
    for rules in ("mastery", "fields"):
        (folder / "sheet.toml").write_text(output("template", rules), encoding="utf-8")
        require(output("check", "sheet.toml"), "Legal")


def use_table(crosstrain: Path, folder: Path) -> None:
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({}))
    command = [crosstrain, "serve", "--demo", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
            page = browser.open(link, timeout=30).read().decode()
            require(page, "Tamsin Reed")
            for asset in re.findall(r'"(/static/[^"]+)"', page):
                browser.open(link.partition("/join")[0] + asset, timeout=30)  # Raises unless it is there.
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        installed = install(Path(scratch), sys.argv[1] if len(sys.argv) > 1 else None)
        use_commands(installed, Path(scratch))
        use_table(installed, Path(scratch))
    print("The installed package rolls, checks and serves.")
