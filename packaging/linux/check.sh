#!/usr/bin/env bash
# Prove the Linux archive in a minimal Debian root with no Python: as an ordinary user, on a real X screen,
# with no network, and then on a processor without AVX. Run as root after build.py. Needs debootstrap.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../..")
root=${LINREG_ROOTS:-$HOME/.cache/linreg-build}/minimal
# shellcheck source=packaging/debian_root.sh
. "$checkout/packaging/debian_root.sh"

# What every desktop has, then the screen and the tools that this check needs.
make_root bookworm libgl1 libegl1 libglib2.0-0 libfontconfig1 libdbus-1-3 fonts-dejavu-core \
  xz-utils xvfb xauth qemu-user desktop-file-utils shared-mime-info libglib2.0-bin
archive=$(cd "$checkout" && python3 -c 'import sys; sys.path.insert(0, "packaging"); import product as p; print(p.DOWNLOAD)')

export -f in_root on_screen
export root checkout
# shellcheck disable=SC2016
unshare --net bash -c 'on_screen "$@"' check bash -euc '
  if compgen -c python; then echo "This root has a Python."; exit 1; fi
  id student >/dev/null 2>&1 || useradd student
  rm -rf /home/student
  mkdir -p "/home/student/my programs"
  tar -xf "$1" -C "/home/student/my programs"
  cp "$XAUTHORITY" /home/student/.Xauthority
  chown -R student /home/student
  cd /home/student
  as_student() { setpriv --reuid student --regid student --clear-groups env HOME="$PWD" XAUTHORITY="$PWD/.Xauthority" "$@"; }
  linreg="$PWD/my programs/Linreg"

  as_student "$linreg/linreg-gui" --self-check desktop
  as_student "$linreg/add-to-menu.sh"
  desktop-file-validate .local/share/applications/linreg-gui.desktop
  echo project >a.linreg
  as_student gio info a.linreg | grep "content-type: application/x-linreg"
  as_student gio mime application/x-linreg | grep "Default.*linreg-gui.desktop"
  as_student "$linreg/add-to-menu.sh" --remove

  echo "On a Nehalem processor:"
  # The launcher would start itself again, outside the emulator, unless told that it already has.
  # OpenBLAS must look at the emulated processor, whatever this machine tells it about its own.
  as_student qemu-x86_64 -cpu Nehalem -U OPENBLAS_CORETYPE -U OPENBLAS_L2_SIZE -E LD_LIBRARY_PATH="$linreg/_internal" \
    -E _PYI_ARCHIVE_FILE="$linreg/linreg-gui" -E _PYI_PARENT_PROCESS_LEVEL=-1 \
    "$linreg/linreg-gui" --self-check old
' check "dist/$archive.tar.xz"
echo "Screenshots are in $root/home/student/desktop"
