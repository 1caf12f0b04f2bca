"""The page and the server agree on names. `tsc` checks the scripts, and these tests the rest."""

import json
import re
from inspect import signature

from message_types import ALL_COMMANDS, TARGET, declarations

from lifegame.app.session.status import Status
from lifegame.util.static import static_files

HTML = static_files()["app.html"]


def test_the_pages_types_are_up_to_date():
    assert TARGET.read_text("utf-8") == declarations(), "run python tests/app/web/message_types.py"


def test_the_html_binds_only_to_fields_of_the_status():
    kinds = "text|wrapped|shown|enabled|pressed|running|value"
    fields = set(re.findall(rf'data-(?:{kinds})="!?(\w+)', HTML))
    assert len(fields) > 15
    assert fields <= set(Status.__annotations__)


def test_the_htmls_buttons_name_real_commands_and_arguments():
    buttons = re.findall(r"""data-do="(\w+)"(?: data-with='(.*?)')?""", HTML)
    assert len(buttons) > 25
    for name, arguments in buttons:
        signature(ALL_COMMANDS[name]).bind("session", **json.loads(arguments or "{}"))
