"""The step in which the board is given away, and must get online with no SSH."""

import json
import re
from pathlib import Path
from urllib.parse import quote, urlencode

from pegboard.tools.doctor.network import HOTSPOT_ADDRESS
from tests.appliance import radios
from tests.appliance.board import BOARD, GAME
from tests.appliance.host import expect, wait_until
from tests.appliance.machine import Machine
from tests.appliance.radios import Network, Phone
from tests.appliance.session import Session

_HOME = Network("Gran's café", "tea; and 2 cakes")
_FORM = f"http://{HOTSPOT_ADDRESS}"
_COMITUP = "com.github.davesteele.comitup"
_ASK_COMITUP = f"busctl call {_COMITUP} /com/github/davesteele/comitup {_COMITUP} state"


def _read_the_label(machine: Machine) -> Network:
    label = machine.run("cat /etc/pegboard/label.html")
    return Network(*re.findall(r"(?:Network|Password) <code>(.*?)</code>", label))


def _switch_on_at_home(session: Session, image: Path | None = None) -> Phone:
    session.boot(image, radios=True)
    radios.start_router(session.machine, _HOME)
    return Phone(session.machine, "gran")


def _join_the_hotspot(session: Session, phone: Phone, label: Network) -> None:
    """Waits for the hotspot, and then for its form."""
    wait_until(lambda: radios.address_of_the_pi(session.machine) == HOTSPOT_ADDRESS, "the hotspot")
    phone.join(label)
    wait_until(lambda: phone.open(_FORM).status == 200, "the hotspot's form")


def _give_home_network(session: Session, phone: Phone, password: str) -> None:
    fields = urlencode({"ssid": quote(_HOME.name), "password": password})
    expect(phone.open(f"{_FORM}/connect", "--data", fields).status == 200, "the form to be accepted")
    wait_until(lambda: radios.address_of_the_pi(session.machine) != HOTSPOT_ADDRESS, "the hotspot to end")


def _address_at_home(session: Session, phone: Phone) -> str:
    """Waits for the board to be on the home network, and puts the phone there too."""
    wait_until(lambda: radios.address_of_the_pi(session.machine).startswith("192.168."), "the home network")
    phone.join(_HOME)
    return radios.address_of_the_pi(session.machine)


def _nobody_else_can_move_the_board(session: Session, label: Network) -> None:
    machine = session.machine
    expect(Phone(machine, "guest").is_turned_away(label._replace(password="not the label's")), "a password")
    wired = machine.attempt("curl -s -m10 http://10.0.2.15")
    expect(wired.returncode != 0, "the form to be closed to a wired network", wired)
    expect("HOTSPOT" in machine.sudo(_ASK_COMITUP), "comitup to answer root")
    refusal = machine.sudo(f"runuser -u pegboard -- {_ASK_COMITUP} 2>&1 || true")
    expect("Access denied" in refusal, "comitup to refuse the service's user", refusal)


def _pair_at_the_board(session: Session, phone: Phone) -> None:
    def status(path: str, body: object = None) -> int:
        return phone.ask_board(HOTSPOT_ADDRESS, path, body).status

    closed = [status("/"), status("/api/history"), status("/api/press", {"button": "menu"})]
    expect(closed == [401, 401, 401], "an unpaired phone to be refused", closed)
    expect(status("/api/pair", {"holes": BOARD.holes[:5]}) == 409, "no offer until the menu makes one")
    session.choose_in_menu("pair")
    offer = wait_until(
        lambda: json.loads(phone.ask_board(HOTSPOT_ADDRESS, "/api/pair").text).get("count"), "an offer", 60
    )
    wait_until(lambda: len(session.board.lights) == offer, "the holes to light", 30)
    lit = list(session.board.lights)
    # However the board is turned, its centre stays where it is. So this pattern is wrong from every side.
    wrong = BOARD.holes[:offer] if "d4" in lit else ["d4", *lit[1:]]
    tries = [status("/api/pair", {"holes": holes}) for holes in (wrong, lit)]
    expect(tries == [403, 200], "the lit holes alone to pair the phone", tries)
    expect([status("/"), status("/api/history")] == [200, 200], "the page to work over the hotspot")


def hotspot(session: Session) -> str:
    """In a new house, the board offers its hotspot, pairs a phone, and joins the Wi-Fi at the second try."""
    session.board.set_pegs(GAME.start)
    phone = _switch_on_at_home(session, session.files.installed)
    label = _read_the_label(session.machine)
    session.set_up()
    session.play(0, 1)
    daemon = session.unit("MainPID")

    _join_the_hotspot(session, phone, label)
    _nobody_else_can_move_the_board(session, label)
    _join_the_hotspot(session, phone, label)
    expect(
        HOTSPOT_ADDRESS in phone.look_up("pegboard.local").partition("Name:")[2], "the label's name to work"
    )
    wait_until(lambda: quote(_HOME.name) in phone.open(_FORM).text, "the form to list the home network", 120)
    _pair_at_the_board(session, phone)
    channel = session.machine.run(f"nmcli -g 802-11-wireless.channel connection show {label.name}-0000")
    expect(channel.strip() == "6", "a channel that every country allows", channel)

    _give_home_network(session, phone, "a wrong password")
    session.play(1, 2)
    _join_the_hotspot(session, phone, label)
    _give_home_network(session, phone, _HOME.password)
    session.play(2, 3)
    address = _address_at_home(session, phone)
    expect(phone.ask_board(address, "/api/state").status == 200, "the phone to be paired at home too")
    expect(session.unit("MainPID") == daemon, "no restart")

    session.power_off()
    phone = _switch_on_at_home(session)
    wait_until(lambda: "CONNECTED" in session.machine.sudo(f"{_ASK_COMITUP} || true"), "comitup to settle")
    address = _address_at_home(session, phone)
    session.until_played(3)
    statuses = [
        one.ask_board(address, "/api/state").status for one in (phone, Phone(session.machine, "guest"))
    ]
    expect(statuses == [200, 401], "only the paired phone to be let in after a reboot", statuses)
    expect(phone.open(f"http://{address}").status == 0, "no form on the home network")
    expect("Power save: off" in session.machine.run("/sbin/iw dev wlan0 get power_save"), "no power saving")
    report = session.machine.run("pegboard doctor")
    expect(
        "offered whenever" in report and label.name not in report, "`doctor` to know of the hotspot", report
    )
    return (
        f"{label.name} came back after a wrong password; the home network and the pairing outlasted a reboot"
    )
