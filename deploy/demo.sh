#!/bin/sh
# One queue reclaims its share from a checkpointing AM: as real processes if it can be, or else simulated.
set -e
if sh deploy/get-nats-server.sh; then
  set -- run rebalance --speed 10
else
  echo "Simulating instead." >&2
  set -- sim rebalance
fi
echo "\$ dist/usurp.js $*"
dist/usurp.js "$@"
echo
echo "In this checkout, usurp is dist/usurp.js, or npx usurp."
