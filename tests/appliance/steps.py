"""The steps that each guest takes, in order."""

from tests.appliance.by_shell import ByShell
from tests.appliance.evening import Evening
from tests.appliance.no_shell import NoShell
from tests.appliance.second_card import SecondCard
from tests.appliance.wired import Wired


def _of(group, names):
    return dict.fromkeys(names.split(), group)


X86 = {
    **_of(ByShell, "boot install"),
    **_of(Evening, "service frame drop fat_stick roster other_sticks own_disk"),
    **_of(Evening, "power_cut hang config_error doctor"),
    **_of(ByShell, "install_again upgrade phones"),
    **_of(Wired, "keys direct oled small_oled five_rows buzzer beams"),
    **_of(Wired, "busy_pin retried_start dead_thread udev_rules"),
    **_of(ByShell, "uninstall"),
}

ARM = {
    **_of(NoShell, "first_boot welcome"),
    **_of(Evening, "service frame drop fat_stick roster power_cut doctor"),
    **_of(NoShell, "bad_bundle cut_while_building stick_upgrade cut_at_change_over card_files last_download"),
    **_of(SecondCard, "blank_card oled_welcome restore phone page_upgrade camera"),
    **_of(Wired, "keys oled beams"),
}
