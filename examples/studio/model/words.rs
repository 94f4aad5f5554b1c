//! Labels, from the names that code gives things.

/// "Break walls" for `BreakWalls`, and "Tag rooms" for `tag_rooms`.
pub fn words(name: &str) -> String {
    let mut text = String::new();
    for (place, letter) in name.chars().enumerate() {
        match letter {
            _ if place == 0 => text.extend(letter.to_uppercase()),
            '_' => text.push(' '),
            'A'..='Z' => text.extend([' ', letter.to_ascii_lowercase()]),
            _ => text.push(letter),
        }
    }
    text
}

/// The label of a step or a parameter. It stays close to the name in files, which errors use.
pub fn label(name: &str) -> String {
    match name {
        "bsp" => "Halls (bsp)".into(),
        "only" => "Only in".into(),
        "table" => "Table of tags".into(),
        _ => words(name),
    }
}

/// What it means that the parameter `field` is left out.
pub fn when_unset(field: &str) -> &'static str {
    match field {
        "max_distance" | "max_floor" => "No limit",
        "kind" => "Water",
        "at" => "In the middle",
        "seal" => "Not sealed",
        "pockets" => "Left as drawn",
        "through" => "Straight there",
        _ => "Automatic",
    }
}

/// "1 room" or "2 rooms".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// A line of a doc comment without its markup and the targets of its links.
pub fn plain(markdown: &str) -> String {
    let mut parts = markdown.split("](");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(')').map_or(part, |(_, after)| after));
    let text: String = [first].into_iter().chain(rest).collect();
    text.replace("`None`", "Leaving it out")
        .replace(['[', ']', '`', '*'], "")
}
