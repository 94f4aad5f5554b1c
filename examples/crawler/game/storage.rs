//! A browser keeps the save in its local storage.

use std::{io, path::Path};

use bevy_dungeon_gen::prelude::*;

pub fn slot(name: Option<&Path>) -> Option<SaveSlot> {
    let name = name.unwrap_or(Path::new("crawler")).display();
    Some(SaveSlot::new(format!("dungeon_gen/{name}"), Local))
}

struct Local;

impl SaveStorage for Local {
    fn read(&self, name: &Path) -> io::Result<Option<Vec<u8>>> {
        let text = storage().and_then(|it| it.get_item(&name.to_string_lossy()).ok()?);
        Ok(text.map(String::into_bytes))
    }

    fn write(&self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        let (name, text) = (name.to_string_lossy(), String::from_utf8_lossy(bytes));
        let written = storage().and_then(|it| it.set_item(&name, &text).ok());
        written.ok_or_else(|| io::Error::other("local storage is full or forbidden"))
    }
}

fn storage() -> Option<web_sys::Storage> {
    web_sys::window()?.local_storage().ok()?
}
