#!/bin/sh
# Plugs in a USB disk of the given vendor and product, prints what udev makes of it, and pulls it out.
set -eu
modprobe -a dummy_hcd libcomposite usb_f_mass_storage
mountpoint -q /sys/kernel/config || mount -t configfs none /sys/kernel/config
gadget=/sys/kernel/config/usb_gadget/$1-$2
mkdir "$gadget"
cd "$gadget"
mkdir configs/c.1 functions/mass_storage.0
echo "0x$1" >idVendor
echo "0x$2" >idProduct
truncate --size=1M /run/gadget.img
echo /run/gadget.img >functions/mass_storage.0/lun.0/file
ln -s functions/mass_storage.0 configs/c.1
echo dummy_udc.0 >UDC
for _ in $(seq 60); do
    ls /dev/disk/by-id/usb-* >/dev/null 2>&1 && break
    sleep 1
done
udevadm settle
udevadm info /dev/disk/by-id/usb-*
echo >UDC
udevadm settle
