//! Where a save is kept: a file on the desktop, and local storage in a browser. Either holds the
//! whole of a new save or still the whole of the last.

use std::{fmt, path::Path};

use bevy::prelude::*;

#[derive(Clone)]
pub struct Slot(String);

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Slot {
    /// Copies the save to the first of `NAME.damaged-1`, `NAME.damaged-2`... that is free.
    pub fn set_aside(&self) -> Result<Self> {
        let mut others = (1..).map(|n| Self(format!("{self}.damaged-{n}")));
        let free = others
            .find(|other| !other.is_taken())
            .expect("the numbers never end");
        self.copy_to(&free)?;
        Ok(free)
    }
}

#[cfg(not(target_family = "wasm"))]
impl Slot {
    /// `None` for a user who has no home folder.
    pub fn new(file: Option<&Path>) -> Option<Self> {
        let usual =
            || Some(bevy::platform::dirs::preferences_dir()?.join("dungeon_gen/crawler.json"));
        let path = file.map(Path::to_owned).or_else(usual)?;
        Some(Self(std::path::absolute(path).ok()?.to_str()?.to_owned()))
    }

    pub fn is_taken(&self) -> bool {
        Path::new(&self.0).exists()
    }

    pub fn read(&self) -> Result<String> {
        Ok(std::fs::read_to_string(&self.0)?)
    }

    pub fn write(&self, text: &str) -> Result {
        let folder = Path::new(&self.0).parent().ok_or("that is no file")?;
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        std::io::Write::write_all(&mut draft, text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&self.0)?;
        Ok(())
    }

    fn copy_to(&self, other: &Self) -> Result {
        std::fs::copy(&self.0, &other.0)?;
        Ok(())
    }
}

#[cfg(target_family = "wasm")]
impl Slot {
    /// `None` where the browser forbids local storage.
    pub fn new(name: Option<&Path>) -> Option<Self> {
        let name = name.and_then(Path::to_str).unwrap_or("crawler");
        Self::storage()
            .ok()
            .map(|_| Self(format!("dungeon_gen/{name}")))
    }

    pub fn is_taken(&self) -> bool {
        self.read().is_ok()
    }

    pub fn read(&self) -> Result<String> {
        let text = Self::storage()?.get_item(&self.0).ok().flatten();
        Ok(text.ok_or("nothing is stored")?)
    }

    pub fn write(&self, text: &str) -> Result {
        let written = Self::storage()?.set_item(&self.0, text);
        Ok(written.map_err(|_| "local storage is full")?)
    }

    fn copy_to(&self, other: &Self) -> Result {
        other.write(&self.read()?)
    }

    fn storage() -> Result<web_sys::Storage> {
        let storage = web_sys::window().and_then(|window| window.local_storage().ok()?);
        Ok(storage.ok_or("there is no local storage")?)
    }
}
