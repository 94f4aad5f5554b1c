//! Imports point one way: down the tables in docs/architecture.md.

use std::{fs, path::Path};

/// The modules of the table that follows `heading`, in order.
fn layers(heading: &str) -> Vec<&'static str> {
    let (_, section) = include_str!("../docs/architecture.md")
        .split_once(heading)
        .unwrap();
    let table = section.lines().skip_while(|line| !line.starts_with("| `"));
    let rows = table.take_while(|line| line.starts_with("| `"));
    rows.map(|row| row.split('`').nth(1).unwrap()).collect()
}

/// The first name of each path that starts with `crate::`, outside comments and unit tests.
fn imports(path: &Path) -> Vec<String> {
    if path.is_dir() {
        let files = fs::read_dir(path)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        return files.flat_map(|file| imports(&file)).collect();
    }
    if path.extension().is_none_or(|it| it != "rs") || path.ends_with("tests.rs") {
        return Vec::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text
        .lines()
        .map(str::trim)
        .take_while(|&line| line != "mod tests {");
    let code: String = lines.filter(|line| !line.starts_with("//")).collect();
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![usize::from(path.starts_with('{'))]);
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, ',') => starts.push(at + 1),
                _ => {}
            }
        }
        let name = |at: usize| {
            path[at..]
                .trim_start()
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
        };
        names.extend(starts.into_iter().filter_map(name).map(str::to_owned));
    }
    // The limits in lib.rs are for everyone.
    names.retain(|name| name.contains(char::is_lowercase));
    names
}

#[test]
fn each_module_imports_only_those_above_it() {
    for (name, heading) in [
        ("dungeon_gen", "## The core"),
        ("bevy_dungeon_gen", "## The plugin"),
    ] {
        let (layers, mut seen) = (layers(heading), 0);
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("crates")
            .join(name)
            .join("src");
        for path in fs::read_dir(source)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let module = path.file_stem().unwrap().to_str().unwrap();
            let Some(place) = layers.iter().position(|layer| *layer == module) else {
                assert_eq!(module, "lib", "not in the table");
                continue;
            };
            for import in imports(&path) {
                assert!(
                    layers[..=place].contains(&&*import),
                    "{name}::{module} imports {import}"
                );
                seen += 1;
            }
        }
        assert!(seen > 30, "only {seen} imports were found");
    }
}
