#!/bin/sh
# Unpacks Debian's ARM64 Python and its headers into the given folder, with no root and no change to the system's packages.
set -eu
mkdir -p "$1"
root=$(cd "$1" && pwd)
state=$root/apt
mkdir -p "$state/lists/partial" "$state/archives/partial"
: > "$state/status"

# The system's hooks would clean the system's own cache.
cat > "$state/apt.conf" << END
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Architectures;
APT::Architecture "arm64";
APT::Architectures { "arm64"; };
APT::Sandbox::User "$(id -un)";
Dir::Cache "$state";
Dir::State "$state";
Dir::State::status "$state/status";
END
apt-get -qq -c "$state/apt.conf" update
apt-get -qq -c "$state/apt.conf" install --download-only --no-install-recommends python3 libpython3-dev libstdc++6
for package in "$state"/archives/*.deb; do
	dpkg -x "$package" "$root"
done
rm -r "$state"
[ -e "$root/lib" ] || ln -s usr/lib "$root/lib"
