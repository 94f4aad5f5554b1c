#!/usr/bin/env bash
# Remakes crawler.gif, roguelite.png and studio.png in docs/images, by using the examples on a display of
# its own. Needs Xvfb, a Vulkan driver, xdotool and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ${1:-} != --on-display ]]; then
  cargo build --quiet --example crawler --example roguelite
  exec xvfb-run --auto-servernum --server-args="-noreset -screen 0 1280x720x24" \
    scripts/window-pictures.sh --on-display
fi

examples=${CARGO_TARGET_DIR:-target}/debug/examples
work=$(mktemp -d)
game=
trap 'quit; rm -r "$work"' EXIT
# The player's own save stays out of it.
export WINIT_X11_SCALE_FACTOR=1 XDG_CONFIG_HOME=$work

quit() {
  [[ -z $game ]] || kill "$game" || true
  wait
  game=
}

# Repeats a command until it succeeds, for a minute at most.
await() {
  local end=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < end)) || { echo "error: gave up on: $*" >&2 && cat "$work/log" >&2 && exit 1; }
    sleep 0.05
  done
}

find_window() {
  window=$(xdotool search --all --onlyvisible --pid "$game" | head -n 1)
}

is_drawn() {
  (($(import -silent -window "$window" -format %k info:) > 30))
}

# launch WIDTH HEIGHT EXAMPLE [ARGUMENT...]
launch() {
  quit
  "$examples/$3" "${@:4}" >"$work/log" 2>&1 &
  game=$!
  await find_window
  xdotool windowsize --sync "$window" "$1" "$2" windowfocus "$window"
  await is_drawn
  sleep 1
}

# film FRAMES [KEY]: a key, and then so many frames a tenth of a second apart.
frame=1000
film() {
  [[ -z ${2:-} ]] || xdotool key "$2"
  for _ in $(seq "$1"); do
    sleep 0.1 &
    import -silent -window "$window" "$work/$((frame++)).ppm"
    wait $!
  done
}

# scene FRAMES OPTION...: the crawler playing by itself.
scene() {
  launch 848 520 crawler --seed 7 --autoplay 99 "${@:2}"
  film "$1"
}

scene 15
scene 35 --floor 3
scene 15 --floor 6
scene 20 --floor 8
launch 848 520 crawler --seed 7
film 25 v
convert -delay 10 "$work"/*.ppm +dither -colors 96 -layers optimize docs/images/crawler.gif

# The roguelite's first run has a fight straight ahead.
is_barred() {
  xdotool key F5
  grep -qsF '|' "$work/run.json"
}
launch 1280 720 roguelite "$work/run.json"
xdotool keydown w
await is_barred
xdotool keyup w keydown space
sleep 0.4
import -silent -window "$window" -strip docs/images/roguelite.png
xdotool keyup space

# The studio, with the arena's plan open and a room chosen. It needs a build of Bevy of its own, so it comes last.
cargo build --quiet --features studio --example studio
launch 1280 720 studio --preset arena --seed 5 --recent "$work/recent"
xdotool windowmove "$window" 0 0 sleep 3
for at in 25,160 75,188 243,193; do
  xdotool mousemove "${at%,*}" "${at#*,}" sleep 0.5 click 1 sleep 1
done
xdotool mousemove 1150 17 sleep 2
import -silent -window "$window" -strip png24:docs/images/studio.png
