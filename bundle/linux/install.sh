#!/bin/sh
# Adds Finetti, where it lies, to this user's menu and makes it open .finetti files. --remove undoes that.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/finetti.desktop
type=$data/mime/packages/finetti.xml
icon=$data/icons/hicolor/scalable/apps/finetti.svg
command=$HOME/.local/bin/finetti

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$type" "$icon" "$command"
    echo "Finetti is out of the menu. Delete $here to remove the rest."
else
    install -D -m 644 "$here/_internal/desktop/finetti.xml" "$type"
    install -D -m 644 "$here/_internal/finetti/resources/icons/finetti.svg" "$icon"
    mkdir -p "$(dirname "$entry")" "$(dirname "$command")"
    ln -sf "$here/finetti" "$command"
    { grep -v '^Exec=' "$here/_internal/desktop/finetti.desktop"; printf 'Exec="%s" %%f\n' "$command"; } >"$entry"
    echo "Finetti is in the menu, opens .finetti files, and runs as $command."
fi
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
