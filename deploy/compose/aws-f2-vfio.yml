# Add this after aws-f2.yml when the card is bound to vfio-pci, to give it a ring in host memory:
#   VFIO_MAJOR=$(awk '$2 == "vfio" {print $1}' /proc/devices)

services:
  pairingd:
    # Loading an image makes the group's device node again, so `devices` would go stale.
    volumes: [/dev/vfio:/dev/vfio]
    device_cgroup_rules:
      - c 10:196 rw
      - c ${VFIO_MAJOR:?give the major number of vfio in /proc/devices}:* rw
    ulimits:
      memlock: 8388608
