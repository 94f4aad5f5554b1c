//! Rooms from level editors, as vaults and templates.

#[cfg(feature = "ldtk-rooms")]
mod ldtk;
#[cfg(any(feature = "ldtk-rooms", feature = "tiled-rooms"))]
mod sketch;
#[cfg(feature = "tiled-rooms")]
mod tmx;

use std::{io, path::Path};

use super::{FormatError, Problem};
use crate::{
    recipe::Recipe,
    steps::{Plan, Step, Vault, Vaults, flattened},
};

/// Gives the bytes of a file.
type ReadFile<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

impl Recipe {
    /// Replaces each vault and template that names a [`file`](Vault::file) by the rooms in that.
    ///
    /// ```no_run
    /// # let mut recipe = dungeon_gen::Recipe::arena();
    /// recipe.load_files(|path| std::fs::read(std::path::Path::new("assets").join(path)))?;
    /// # Ok::<(), dungeon_gen::format::FormatError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Vault::load`]. The recipe is then as it was.
    pub fn load_files(
        &mut self,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<(), FormatError> {
        let mut steps = self.steps.clone();
        for step in flattened(&mut steps) {
            if let Step::Vaults(Vaults { vaults, .. })
            | Step::Plan(Plan {
                templates: vaults, ..
            }) = step
            {
                let loaded = vaults.iter().map(|vault| vault.load(&mut read));
                *vaults = loaded.collect::<Result<Vec<_>, _>>()?.concat();
            }
        }
        self.steps = steps;
        Ok(())
    }
}

impl Vault {
    /// The rooms in its [`file`](Vault::file) as drawings, or itself if it has none. `read` is asked for
    /// that file, and for those that it refers to.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or shows no room.
    pub fn load(
        &self,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Vec<Self>, FormatError> {
        let Some(file) = &self.file else {
            return Ok(vec![self.clone()]);
        };
        let (path, level) = file
            .split_once('#')
            .map_or((&**file, None), |(path, level)| (path, Some(level)));
        let rooms = self.read_rooms(Path::new(path), level, &mut read);
        rooms.map_err(|advice| Problem::Malformed(format!("{file}: {advice}")).into())
    }

    #[cfg_attr(
        not(all(feature = "ldtk-rooms", feature = "tiled-rooms")),
        expect(unused_variables)
    )]
    fn read_rooms(
        &self,
        path: &Path,
        level: Option<&str>,
        read: ReadFile,
    ) -> Result<Vec<Self>, String> {
        if !self.drawing.is_empty() || !self.markers.is_empty() || !self.legend.is_empty() {
            return Err(
                "a `file` takes the place of `drawing`, `markers` and `legend`; leave them out"
                    .into(),
            );
        }
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        match &*extension {
            #[cfg(feature = "tiled-rooms")]
            "tmx" if level.is_none() => Ok(vec![tmx::room(self, path, read)?]),
            #[cfg(feature = "ldtk-rooms")]
            "ldtk" => ldtk::rooms(self, path, level, read),
            _ => Err("rooms come from `.tmx` files with the feature `tiled-rooms`, and from `.ldtk` files with `ldtk-rooms`".into()),
        }
    }
}
