# An AWS F2 card, in place of the emulators. Never run on a real card:
#   CARD=0000:34:00.0 CARD_GROUP=$(getent group pairingd | cut -d: -f3) \
#     CARD_BRIDGE=$(dirname "$(realpath /sys/bus/pci/devices/0000:34:00.0)") \
#     docker compose -f docker-compose.yml -f deploy/compose/aws-f2.yml up
# For the card's full rate, add aws-f2-huge-page.yml, or aws-f2-vfio.yml if the host has an IOMMU.
# docs/cards.md says how to set the host up.

services:
  pairingd:
    environment:
      PAIRINGD_CARD: pci:${CARD:?give the card's PCI address}
      PAIRINGD_POLICY: fastest
    volumes:
      # Loading an image removes the card's folder and makes a new one, so its parent is mounted.
      - type: bind
        source: ${CARD_BRIDGE:?give the folder in /sys/devices that holds the card's folder}
        target: ${CARD_BRIDGE}
    group_add:
      - ${CARD_GROUP:?give the number of the group that may read and write the card's files}
    # Docker's own profile forbids every write under /sys.
    security_opt: [apparmor=unconfined]
    networks: !override [default]
    depends_on: !reset {}

  eta1223: !reset null
  ate: !reset null
