//! The list of recent work: an address on each line, the newest first.

use super::{choices::stock_name, work::Work};

const MAX_ENTRIES: usize = 12;
/// Well within the 5 MB that a browser stores for a site.
const MAX_BYTES: usize = 2 << 20;

/// Those that can be read, each with its line.
pub fn entries(list: &str) -> impl Iterator<Item = (&str, Work)> {
    let read = |line| Some((line, Work::default().with_address(line).ok()??));
    list.lines().filter_map(read)
}

/// With `address` on top, in place of the `earlier` state of the same work. Other lines stay, since
/// they are other work or another window's.
pub fn with_entry(list: &str, address: &str, earlier: Option<&str>) -> String {
    // A preset is kept only while it is the newest, so that trying them all pushes nothing out.
    let newest = entries(list).next();
    let preset = newest.filter(|(_, work)| stock_name(&work.recipe).is_some());
    let dropped = [Some(address), earlier, preset.map(|(line, _)| line)];
    let others = list.lines().filter(|&line| !dropped.contains(&Some(line)));
    let mut list = format!("{address}\n");
    for line in others.take(MAX_ENTRIES - 1) {
        if list.len() + line.len() <= MAX_BYTES {
            list.extend([line, "\n"]);
        }
    }
    list
}
