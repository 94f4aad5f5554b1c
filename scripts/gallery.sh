#!/usr/bin/env bash
# Draws the pictures of docs/gallery.md, and the README's from its recipe. Set DUNGEON_GEN to use a command that is already built.
set -euo pipefail
cd "$(dirname "$0")/.."
pictures=docs/images/gallery
mkdir -p "$pictures"

dungeon_gen() {
    if [[ -v DUNGEON_GEN ]]; then
        "$DUNGEON_GEN" "$@"
    else
        cargo run --quiet --package dungeon_gen_cli -- "$@"
    fi
}

# draw NAME STEPS [FLAG...]
draw() {
    echo "(version: 1, size: (31, 19), steps: [$2])" |
        dungeon_gen make - --seed 4 -o "$pictures/$1.png" "${@:3}"
}

awk '/^```/ && inside { exit } inside; /^```ron/ { inside = 1 }' README.md |
    dungeon_gen make - --seed 5 -o docs/images/readme.png

for preset in $(dungeon_gen presets); do
    case $preset in
        cave | drunkard) theme=cavern ;;
        maze) theme=garden ;;
        catacombs) theme=glacier ;;
        accretion) theme=forge ;;
        *) theme=castle ;;
    esac
    case $preset in
        keep | arena | ruins) size=72x46 ;;
        *) size=49x31 ;;
    esac
    dungeon_gen make "$preset" --size "$size" --seed 4 --theme "$theme" -o "$pictures/$preset.png"
done

for method in dig uniform backtrack; do
    draw "maze-$method" "maze(method: $method)" --theme garden --route
done

maze='maze(method: backtrack)'
cave='noise(), smooth(), connect(method: winding)'
rooms='rooms(), corridors()'
draw step-loops "$maze, loops(amount: count(14), min_detour: 12)" --theme garden
draw step-prune "$maze, loops(amount: count(6), min_detour: 12), prune()" --theme garden
draw step-widen "$maze, widen(width: 2)" --theme garden
draw step-connect 'rooms(), connect()'
draw step-lakes "$cave, lakes(amount: count(2), min_size: 4, max_size: 7)" --theme cavern
draw step-diagonals 'automaton(), rim, connect(method: break_walls), diagonals'
draw step-doors "$rooms, doors()"
draw step-vaults "$rooms, vaults()"
draw step-locks "$rooms, doors(), locks(count: 3)" --route
draw step-spawns "$maze, spawns(tag: \"chest\", amount: count(5), place: dead_ends),
    spawns(tag: \"bat\", amount: count(6), spacing: 5)"

echo '(size: (72, 40), steps: [noise, smooth, connect, area(size: (30, 20), clearing: 2),
    rivers(kind: "lava"), patches(kind: "mud", amount: count(4)), patches(amount: count(6)), cover,
    furniture(drawing: "bb", legend: {'"'b'"': solid("bookshelf")}, most: 2),
    spawns(tag: "barrel", amount: density(0.01), solid: true)])' |
    dungeon_gen make - --seed 5 -o "$pictures/terrain.png"

for name in caves offices islands; do
    drawing=$(<"crates/dungeon_gen/tests/generation/drawings/$name.txt")
    echo "(steps: [drawing(drawing: \"$drawing\")])" |
        dungeon_gen make - --seed 4 --stop-after drawing -o "$pictures/imitate-$name-drawing.png"
    draw "imitate-$name" "imitate(drawing: \"$drawing\")" --size 49x31
done

for theme in castle cavern garden glacier forge; do
    draw "theme-$theme" 'accretion(max_size: 9), lakes(amount: count(1), min_size: 4, max_size: 6),
        doors(), locks(), spawns(tag: "slime", amount: count(3), spacing: 5)' --theme "$theme"
done
dungeon_gen make cave --count 6 --size 40x25 --seed 1 --blocks -o "$pictures/contact-sheet.png"

dungeon_gen make labyrinth --size 25x15 --seed 4 -o "$pictures/labyrinth.gif"
dungeon_gen make maze --size 25x15 --seed 4 --theme garden -o "$pictures/maze.gif"
