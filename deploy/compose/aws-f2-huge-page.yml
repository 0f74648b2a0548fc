# Add this after aws-f2.yml on a host with no IOMMU, to give the card a ring in host memory.
# Reserve the page first: sysctl vm.nr_hugepages=1

services:
  pairingd:
    volumes: [/dev/hugepages:/dev/hugepages]
    depends_on: !override
      # The service starts even if the card fails this check, since the CPU can still serve.
      pin-ring: {condition: service_completed_successfully, required: false}

  # Only a privileged process can learn a page's address. This one notes it in the page, and ends.
  pin-ring:
    image: ${PAIRINGD_IMAGE:-pairingd:local}
    pull_policy: never
    command: [check-card, "pci:${CARD}", --pairings=1]
    user: 0:${CARD_GROUP}
    read_only: true
    cap_drop: [ALL]
    cap_add: [SYS_ADMIN]
    security_opt: [apparmor=unconfined]
    network_mode: none
    volumes:
      - /dev/hugepages:/dev/hugepages
      - {type: bind, source: "${CARD_BRIDGE}", target: "${CARD_BRIDGE}"}
