# shellcheck shell=bash
# Debian roots to build and check in. Sourced by scripts that run as root and have set `root` and `checkout`.

: "${root:?}" "${checkout:?}"

# make_root SUITE PACKAGE...
make_root() {
  if [ ! -e "$root/.bootstrapped" ]; then
    mkdir -p "$root"
    unshare --mount debootstrap --variant=minbase "$1" "$root"
    touch "$root/.bootstrapped"
  fi
  shift
  if ! in_root dpkg -s "$@" >/dev/null 2>&1; then
    in_root apt-get update -qq
    in_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
  fi
}

# Run a command in the root, in the checkout. Its mounts and processes are private and end with it.
in_root() {
  # shellcheck disable=SC2016
  unshare --mount --pid --fork --kill-child bash -ec '
    root=$1 checkout=$2
    shift 2
    mkdir -p "$root/src/linreg" "$root/src/shared"
    mount -t proc proc "$root/proc"
    mount -t tmpfs tmpfs "$root/tmp"
    mount --rbind /dev "$root/dev"
    mount --bind "$checkout" "$root/src/linreg"
    if [ -d "$checkout/../shared" ]; then mount --bind -o ro "$checkout/../shared" "$root/src/shared"; fi
    chroot "$root" env --chdir=/src/linreg HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"
    exit
  ' in_root "$root" "$checkout" "$@"
}

# The same, with a screen. The root cannot see which display numbers are taken, so it starts from a high one.
on_screen() {
  in_root xvfb-run --server-num=$((1000 + $$ % 9000)) --server-args='-screen 0 1600x900x24' "$@"
}
