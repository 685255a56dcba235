#!/bin/sh
# Gives the x86 guest what Raspberry Pi OS has: the header, its groups, lgpio, and a revision for gpiozero.
set -eu
here=$(dirname "$0")

groupadd --system --force gpio
groupadd --system --force spi
usermod --append --groups gpio,spi scoreboard
mkdir -p /run/udev/rules.d /run/systemd/system/scoreboard.service.d
cp "$here/99-header.rules" /run/udev/rules.d
udevadm control --reload
insmod "$here/header.ko"
udevadm settle

libraries=$(python3 -c 'import site; print(site.getsitepackages()[0])')
mkdir -p "$libraries"
cp -r "$here"/../lgpio/. "$libraries"

# A Pi 4. The service has a /proc of its own, and so needs its own mount.
echo 'Revision : c03114' >/run/cpuinfo
mount --bind /run/cpuinfo /proc/cpuinfo
cat >/run/systemd/system/scoreboard.service.d/header.conf <<END
[Service]
BindReadOnlyPaths=/run/cpuinfo:/proc/cpuinfo
END
systemctl daemon-reload
