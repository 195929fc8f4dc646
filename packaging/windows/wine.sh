#!/usr/bin/env bash
# Build and test for Windows on Linux, as root. Needs debootstrap and micromamba.
#
#   wine.sh build               the portable zip and the installer, each run and checked
#   wine.sh test [ARGUMENT]...  the test suite on Windows Python
#   wine.sh run COMMAND...      any command beside Wine, such as: wine dist/windows/Linreg/linreg.exe --version
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../..")
root=${LINREG_ROOTS:-$HOME/.cache/linreg-build}/wine
# shellcheck source=packaging/debian_root.sh
. "$checkout/packaging/debian_root.sh"

python='Z:\opt\python\python.exe'
# Wine's own C runtime lacks functions that numpy calls, so Microsoft's takes its place.
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=' WINEDEBUG=-all WINEPREFIX=/root/wine
# A backtrace from a Rust library crashes Wine.
export RUST_BACKTRACE=0

set_up() {
  make_root trixie wine wine64 nsis xvfb xauth ca-certificates fonts-dejavu-core fonts-liberation fonts-open-sans
  # pip in the root reaches what this machine reaches, and trusts what it trusts.
  for file in /etc/hosts /etc/resolv.conf /etc/ssl/certs/ca-certificates.crt; do cp "$file" "$root$file"; done
  if [ ! -e "$root/opt/python/python.exe" ]; then
    CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$root/opt/python" --platform win-64 \
      --override-channels --channel conda-forge python=3.11.16
    # These are laid out for Linux, and Wine would mistake lib for Lib.
    rm -rf "${root:?}/opt/python/lib" "${root:?}/opt/python/bin"
  fi
  if [ ! -e "$root$WINEPREFIX/.ready" ]; then
    with_wine wineboot --init
    cp --remove-destination "$root/opt/python/ucrtbase.dll" "$root$WINEPREFIX/drive_c/windows/system32/"
    cp "$root"/usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf "$root$WINEPREFIX/drive_c/windows/Fonts/"
    # Wine names Tahoma as the system's font and lacks it. Open Sans is close to Windows' own, Segoe UI.
    with_wine wine reg add 'HKCU\Software\Wine\Fonts\Replacements' /v Tahoma /d 'Open Sans' /f
    touch "$root$WINEPREFIX/.ready"
  fi
}

# Wine saves its registry as it ends, so that is waited for.
with_wine() {
  # shellcheck disable=SC2016
  on_screen sh -c '"$@"; status=$?; wineserver --wait; exit $status' with_wine "$@"
}

# Windows Python wants its own libraries on the path, and pipes rather than Linux files as its streams.
windows_python() {
  : | with_wine env WINEPATH='Z:\opt\python\Library\bin' wine "$python" "$@" 2>&1 | cat
}

case ${1:-} in
  build)
    set_up
    windows_python packaging/build.py --no-installer
    in_root makensis -V2 packaging/windows/installer.nsi
    windows_python packaging/windows/check_installer.py
    ;;
  test)
    set_up
    windows_python packaging/build.py --test "${@:2}"
    ;;
  run)
    set_up
    with_wine "${@:2}"
    ;;
  *)
    sed -n '2,6s/^# \?//p' "$0" >&2
    exit 2
    ;;
esac
