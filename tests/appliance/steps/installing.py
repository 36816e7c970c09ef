"""Steps that run the installer."""

import re
import shlex

from tests.appliance import radios
from tests.appliance.board import GAME
from tests.appliance.host import expect, wait_until
from tests.appliance.machine import Machine
from tests.appliance.radios import Network
from tests.appliance.session import Session

#: The last release, which `upgrade` starts from.
RELEASE = "68e24b1"
_CONFIG = "/etc/pegboard/config.toml"
_WORKSHOP = Network("Workshop", "sawdust and glue")


def _first_install(session: Session, commit: str | None, options: str, port: str) -> str:
    """From a blank card to a board on USB, as the manual has it. Returns what the installer printed."""
    session.copy_checkout(commit)
    said = session.installer(options)
    wanted = ("Installing python3-venv", "?token=", "Pegboard is installed", "A reboot is needed")
    expect(all(words in said for words in wanted) and "was not built" not in said, "a whole install", said)
    on_usb = f's|^#port = ""|port = "{port}"|'
    session.machine.sudo(f"systemctl stop pegboard; sed -i '{on_usb}' {_CONFIG}")
    session.compile_modules()
    return said


def install_release(session: Session) -> None:
    """Makes `files.released`, which is kept from run to run."""
    session.boot(session.files.base, plugged=False)
    _first_install(session, RELEASE, "--web", "auto")
    session.save(session.files.released)


def _is_kept(before: dict, after: dict) -> bool:
    """The clock of a game in play runs on during the upgrade, and a new version may say more of a game."""
    same = all(after[key] == value for key, value in before.items() if key != "seconds")
    return same and after["seconds"] >= before["seconds"]


def upgrade(session: Session) -> str:
    """The installer runs over the last release in mid-game. Games, config and pairing are kept."""
    if not session.files.released.exists():
        install_release(session)
    session.board.set_pegs(GAME.start)
    session.boot(session.files.released)
    for count in (2, 3):
        session.set_up()
        session.play(0, count)
    games, config = session.history(), session.machine.run(f"cat {_CONFIG}")
    session.copy_checkout()
    said = session.installer("")
    expect("No reboot is needed" in said and "not started" not in said, "an upgrade in place", said)
    session.compile_modules()
    session.until_played(3)
    expect("say" in session.api("state")["view"], "the new version, with its voice")
    new_config = session.machine.run(f"cat {_CONFIG}")
    unnamed = re.sub(r'port = "/dev/serial/by-[^"]*"', 'port = "auto"', new_config)
    expect(new_config != config and unnamed == config, "the same config, with the port named", new_config)
    after = session.history()
    kept = len(after) == len(games) == 2 and all(map(_is_kept, games, after))
    expect(kept, "the same two games", (games, after))
    session.play(3, 4)
    session.cut_power()
    return f"from {RELEASE}: both games, the config and the token were kept, and the game went on"


def _join_the_workshop(machine: Machine) -> None:
    """As Raspberry Pi Imager would have arranged it."""
    radios.fit_radios(machine)
    radios.start_router(machine, _WORKSHOP)
    name, password = map(shlex.quote, _WORKSHOP)
    machine.sudo(
        f"nmcli connection add type wifi ssid {name} wifi-sec.key-mgmt wpa-psk wifi-sec.psk {password}"
    )
    wait_until(lambda: radios.address_of_the_pi(machine), "the workshop's Wi-Fi")


def _wifi_changes(machine: Machine) -> str:
    """Each time since the boot that the Pi's Wi-Fi has come or gone."""
    return machine.run("journalctl -b -u NetworkManager | grep 'device (wlan0): state change'")


def install(session: Session) -> str:
    """The installer runs on a new system, whose Wi-Fi never drops. After a reboot the unit is up."""
    # If this fails, later steps must not pass on an older program.
    session.files.installed.unlink(missing_ok=True)
    session.board.set_pegs(GAME.start)
    session.boot(session.files.base, plugged=False, radios=True)
    _join_the_workshop(session.machine)
    changes = _wifi_changes(session.machine)
    said = _first_install(session, None, "--hotspot", "/dev/ttyUSB0")
    expect("Installing comitup" in said and "label.html" in said, "the hotspot and its label", said)
    expect(_wifi_changes(session.machine) == changes, "the Wi-Fi to stay up", _wifi_changes(session.machine))
    expect(
        not session.machine.run("systemctl show -P ExecMainStartTimestamp comitup").strip(), "comitup to wait"
    )
    session.save(session.files.installed)
    session.boot(session.files.installed)
    session.until_played(0)
    state = [session.unit(name) for name in ("ActiveState", "NRestarts", "WatchdogUSec")]
    expect(state == ["active", "0", "20s"], "the unit to start at the first try", state)
    status = session.machine.run(f"cat /proc/{session.unit('MainPID')}/status")
    confined = ("Seccomp:\t2", "NoNewPrivs:\t1", "CapBnd:\t0000000000000000")
    expect(all(line in status for line in confined), "a daemon in its sandbox", status)
    return session.machine.run("systemd-analyze security pegboard | tail -n1").strip("→ \n")


def uninstall(session: Session) -> str:
    """Uninstalling leaves no process, unit or program, and keeps the games and the config."""
    session.set_up()
    session.copy_checkout()
    addresses = session.machine.run("hostname -I")
    session.installer("--uninstall")
    expect(session.machine.run("hostname -I") == addresses, "the network to stay up")
    left = session.machine.run(
        "pgrep -au pegboard; systemctl list-units --all --no-legend 'pegboard*'; "
        "find /etc/systemd /etc/udev /etc/dbus-1 /etc/NetworkManager/conf.d /opt /usr/local /run/ /var/cache "
        "-maxdepth 3 -name '*pegboard*' 2>&-; "
        "grep pegboard /boot/firmware/config.txt; pgrep -a comitup; ls /usr/sbin/comitup 2>&-; true"
    )
    expect(not left and not session.board.lights, "nothing to be left", left)
    session.machine.run(f"test -s {_CONFIG} -a -s /var/lib/pegboard/games.db")
    session.cut_power()
    return "nothing is left but the games and the config"
