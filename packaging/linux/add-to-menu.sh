#!/bin/sh
# Put this copy of Linreg in your applications menu and open .linreg files with it. --remove undoes that.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=applications/linreg-gui.desktop

for file in $entry mime/packages/linreg-gui.xml icons/hicolor/scalable/apps/linreg-gui.svg; do
  if [ "${1:-}" = --remove ]; then
    rm -f "$data/$file"
  else
    install -D -m 644 "$here/share/$file" "$data/$file"
  fi
done
if [ "${1:-}" = --remove ]; then
  echo "Linreg is no longer in your applications menu."
else
  # A desktop entry escapes a path twice: as a quoted argument, then as a value.
  program=$(printf %s "$here/linreg-gui" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
  { grep -v '^Exec=' "$here/share/$entry"; printf 'Exec="%s" %%f\n' "$program"; } >"$data/$entry"
  echo "Linreg is in your applications menu. Run this again if you move its folder."
fi
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
