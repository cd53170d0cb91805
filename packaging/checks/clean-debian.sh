#!/bin/bash
# Checks the archive and the .deb in dist/ on a clean Debian, as an ordinary user. Run as root; needs debootstrap.
# The last part borrows this checkout's tests, so it needs `bootstrap.py test --everything` to have run, on a Python
# of the same minor version as that Debian's.
set -euo pipefail
script=$(realpath "$0")
checkout=$(realpath "$(dirname "$script")/../..")
work=$checkout/build/clean-debian
base=$work/base root=$work/root

if [ "${1:-}" != --inside ]; then
    mkdir -p "$work"
    rm -rf --one-file-system "$root" "$base.new"
    if [ ! -d "$base" ]; then
        debootstrap --variant=minbase "${SUITE:-bookworm}" "$base.new" >"$work/debootstrap.log"
        mv "$base.new" "$base"
    fi
    cp -a "$base" "$root"
    # In namespaces of its own, its mounts and processes end with it, and the package's scripts see no others.
    exec unshare --mount --pid --fork --kill-child --mount-proc bash "$script" --inside
fi

clean=(env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive)
as_root() { "${clean[@]}" chroot "$root" "$@"; }
apt_get() { as_root apt-get --yes --no-install-recommends "$@" >>"$work/apt.log" 2>&1 || { tail "$work/apt.log"; exit 1; }; }
as_dev() { "${clean[@]}" HOME="/home/$1" chroot --userspec=dev:dev "$root" "${@:2}"; }
steps() { as_dev "$1" bash /srv/as-user.sh "${@:2}"; }
lend() { mkdir -p "$root$2" && mount --bind -o ro "$1" "$root$2"; }

mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
cp /etc/hosts /etc/resolv.conf "$root/etc/"
cp "$checkout/packaging/checks/as-user.sh" "$root/srv/"
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$checkout/pyproject.toml")
cp "$checkout"/dist/tractatus_"$version"_*.deb "$root/srv/tractatus.deb"
as_root useradd --no-create-home dev
as_root install -d -o dev /home/dev /home/portable

echo "== The archive, with no Qt libraries, git or Python"
tar -xf "$checkout/dist/tractatus-$version-linux-$(uname -m).tar.gz" -C "$root/srv"
steps portable /srv/tractatus/tractatus connects serves_without_qt guards keeps_libraries_to_itself uninstalls

echo "== The package, with only its own dependencies"
apt_get update
apt_get install /srv/tractatus.deb
if [ -e "$root/usr/bin/python3" ]; then echo "The package brought Python in." && exit 1; fi
if as_root env LD_LIBRARY_PATH=/opt/tractatus/_internal find /opt/tractatus -type f -name '*.so*' -exec ldd {} + |
    grep 'not found'; then exit 1; fi
steps dev tractatus connects guards notes_its_state

echo "== An upgrade"
dpkg-deb --raw-extract "$root/srv/tractatus.deb" "$root/srv/next"
sed -i 's/^Version: .*/&+next/' "$root/srv/next/DEBIAN/control"
dpkg-deb -Znone --build "$root/srv/next" "$root/srv/next.deb" >/dev/null
apt_get install /srv/next.deb
steps dev tractatus guards has_kept_its_state

echo "== Removal while connected"
apt_get remove tractatus
steps dev tractatus is_gone_and_says_so
if [ -e "$root/opt/tractatus" ]; then echo "Files were left behind." && exit 1; fi

echo "== The story, with a desktop, a keyring and the real Claude Code"
apt_get install /srv/tractatus.deb python3 desktop-file-utils xvfb xdotool openbox trayer dbus gnome-keyring procps
as_root desktop-file-validate /usr/share/applications/tractatus.desktop
lend "$checkout" /srv/checkout
lend "$checkout/../shared/clients" /srv/shared/clients
if [ -L "$checkout/.cache/agents" ]; then lend "$checkout/.cache/agents" "$(readlink "$checkout/.cache/agents")"; fi
ln -s /usr/bin/tractatus "$root/usr/local/bin/" # where the tests look for the program
packages=$(cd "$checkout" && echo .venv/lib/python3*/site-packages)
unshare --net sh -c 'ip link set lo up && exec "$@"' - "${clean[@]}" HOME=/home/dev chroot --userspec=dev:dev "$root" \
    env --chdir=/srv/checkout PYTHONPATH="core:localapi:desktop:resources:$packages" \
    python3 -m pytest -q --tb=short -p no:cacheprovider --everything \
    tests/e2e/test_claude_code.py::test_the_story tests/e2e/test_tray_app.py tests/e2e/test_uninstall.py
echo "== All passed"
