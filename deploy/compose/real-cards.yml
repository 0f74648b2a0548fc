# An Alveo card behind the XDMA driver, in place of the emulators. Never run on a real card:
#   CARD_GROUP=$(stat -c %g /dev/xdma0_user) \
#     docker compose -f docker-compose.yml -f deploy/compose/real-cards.yml up
# docs/deploying.md says how to add more cards.

services:
  pairingd:
    environment:
      PAIRINGD_CARD: xdma:0
      PAIRINGD_POLICY: fastest
    devices:
      - /dev/xdma0_user
      - /dev/xdma0_h2c_0
      - /dev/xdma0_c2h_0
    group_add:
      - ${CARD_GROUP:?give the number of the group that may read and write /dev/xdma0_*}
    networks: !override [default]
    depends_on: !reset {}

  eta1223: !reset null
  ate: !reset null
