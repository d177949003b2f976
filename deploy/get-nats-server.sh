#!/bin/sh
# Makes sure of a nats-server where usurp looks for one, without sudo. Fails if none can be had.
version=v2.10.29
cache=${XDG_CACHE_HOME:-$HOME/.cache}/usurp

if [ -n "$USURP_NATS_SERVER" ] || (PATH=$PATH:/usr/sbin:$cache && command -v nats-server >/dev/null); then
  exit 0
fi

from_debian() {
  apt-get download nats-server && dpkg -x nats-server_*.deb debian && mv debian/usr/sbin/nats-server .
}

from_release() {
  machine=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  name=nats-server-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$machine
  curl -fsSL --connect-timeout 10 "https://github.com/nats-io/nats-server/releases/download/$version/$name.tar.gz" |
    tar -xz && mv "$name/nats-server" .
}

from_source() {
  GOBIN=$PWD go install "github.com/nats-io/nats-server/v2@$version"
}

echo "Fetching nats-server into $cache" >&2
mkdir -p "$cache" && work=$(mktemp -d "$cache/fetch.XXXXXX") && cd "$work" || exit 1
trap 'rm -rf "$work"' EXIT
for way in from_debian from_release from_source; do
  if $way >/dev/null 2>&1 && ./nats-server --version >&2; then
    mv nats-server "$cache/"
    exit
  fi
done
echo "No nats-server could be fetched. Install it with: apt install nats-server, or brew install nats-server" >&2
exit 1
