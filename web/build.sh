#!/usr/bin/env bash
# Builds the crawler and the studio for the browser, into a folder that any static host can serve.
# Usage: web/build.sh [--only crawler|studio] [FOLDER]    (default: both, into web/dist)
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
target_dir=${CARGO_TARGET_DIR:-$root/target}
target=wasm32-unknown-unknown

fail() {
  echo "error: $1" >&2
  exit 1
}

examples=(crawler studio)
if [[ ${1:-} == --only ]]; then
  [[ ${2:-} =~ ^(crawler|studio)$ ]] || fail "--only takes crawler or studio"
  examples=("$2")
  shift 2
fi
[[ $# -le 1 && ${1:-} != -* ]] || fail "usage: web/build.sh [--only crawler|studio] [FOLDER]"
out=${1:-$root/web/dist}

# Checked first, because the build takes long.
[[ -d $(rustc --print target-libdir --target "$target") ]] ||
  fail "Rust's browser target is missing; run: rustup target add $target"
version=$(cargo pkgid --manifest-path "$root/Cargo.toml" wasm-bindgen)
version=${version##*@}
[[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version" ]] ||
  fail "wasm-bindgen $version is needed; run: cargo install --locked wasm-bindgen-cli@$version"
command -v wasm-opt >/dev/null || fail "wasm-opt is needed; install Binaryen 121 or later"

for example in "${examples[@]}"; do
  # Registering types statically, with no list of them, keeps out the reflection code of those that
  # nobody registers. The studio's features would add to the crawler, so each has its own Bevy.
  features=bevy/reflect_auto_register_static
  [[ $example == crawler ]] || features+=,$example
  cargo build --manifest-path "$root/Cargo.toml" --target-dir "$target_dir" --target "$target" \
    --profile web --package dungeon_gen_examples --features "$features" --example "$example"
  wasm-bindgen --target web --no-typescript --out-name app \
    --out-dir "$out/$example" "$target_dir/$target/web/examples/$example.wasm"

  # gzip looks back only 32 kB, so it saves a tenth more if the copies of each generic function lie
  # together. Without the hashes in their names, they also stay in order of size.
  program=$out/$example/app_bg.wasm
  perl -0777 -pi -e 's/::h[0-9a-f]{16}/::h0000000000000000/g' "$program"
  wasm-opt -O1 --reorder-functions-by-name "$program" -o "$program"
  sed "s/EXAMPLE/$example/" "$root/web/page/example.html" >"$out/$example/index.html"
done
cp "$root"/web/page/{index.html,*.js,*.css} "$out"
echo "Built. To try it: python3 -m http.server --bind 127.0.0.1 --directory $(printf %q "$out")"
