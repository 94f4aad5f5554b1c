//! Giving each root the look that it asks for.

use std::sync::Arc;

use bevy::{
    asset::LoadState, ecs::system::SystemParam, platform::collections::HashMap, prelude::*,
};
use dungeon_gen::art::Theme;

use super::{DungeonTheme, DungeonTileset, Look, TilesetError};
use crate::{draw::Repaint, events::fail};

/// What a root is drawn with. It has none until its first sheet has loaded.
#[derive(Component, Default)]
pub(crate) struct Skin(pub Option<Arc<Look>>);

/// Every look made so far. bevy_ecs_tilemap never frees a texture, so each is made only once.
#[derive(Resource, Default)]
pub(crate) struct Looks {
    themes: HashMap<Theme, Arc<Look>>,
    tilesets: Vec<(Theme, DungeonTileset, Arc<Look>)>,
}

/// The asset parts are missing on a server.
#[derive(SystemParam)]
pub(crate) struct Wardrobe<'w, 's> {
    looks: ResMut<'w, Looks>,
    images: Option<ResMut<'w, Assets<Image>>>,
    server: Option<Res<'w, AssetServer>>,
    changes: Option<MessageReader<'w, 's, AssetEvent<Image>>>,
}

impl Wardrobe<'_, '_> {
    fn forget_changed_sheets(&mut self) {
        for change in self.changes.iter_mut().flat_map(|changes| changes.read()) {
            self.looks.tilesets.retain(|(_, tileset, look)| {
                let was_missing = matches!(look.error, Some(TilesetError::Load(_)));
                !(change.is_modified(&tileset.sheet)
                    || was_missing && change.is_added(&tileset.sheet))
            });
        }
    }

    fn theme(&mut self, theme: Theme) -> Arc<Look> {
        let make = || Arc::new(Look::built_in(theme, self.images.as_deref_mut()));
        self.looks.themes.entry(theme).or_insert_with(make).clone()
    }

    /// `None` while the sheet is loading.
    fn tileset(&mut self, theme: Theme, tileset: &DungeonTileset) -> Option<Arc<Look>> {
        let mut known = self.looks.tilesets.iter();
        if let Some((.., look)) = known.find(|known| known.0 == theme && known.1 == *tileset) {
            return Some(look.clone());
        }
        let Some(images) = &mut self.images else {
            return Some(self.theme(theme));
        };
        let look = if let Some(sheet) = images.get(&tileset.sheet).cloned() {
            Look::own(theme, tileset, &sheet, |image| images.add(image))
        } else {
            match self.server.as_ref()?.load_state(&tileset.sheet) {
                LoadState::Failed(error) => Err(TilesetError::Load(error)),
                // It has gone to the GPU and left nothing behind.
                LoadState::Loaded => Err(TilesetError::Unreadable),
                LoadState::NotLoaded | LoadState::Loading => return None,
            }
        };
        let look = Arc::new(look.unwrap_or_else(|error| {
            let mut look = Look::clone(&self.theme(theme));
            look.error = Some(error);
            look
        }));
        self.looks
            .tilesets
            .push((theme, tileset.clone(), look.clone()));
        Some(look)
    }
}

pub(crate) fn choose_skins(
    mut roots: Query<(
        Entity,
        &DungeonTheme,
        Option<&DungeonTileset>,
        &mut Skin,
        &mut Repaint,
    )>,
    mut wardrobe: Wardrobe,
    mut commands: Commands,
) {
    wardrobe.forget_changed_sheets();
    for (root, theme, tileset, mut skin, mut repaint) in &mut roots {
        let look = match tileset {
            Some(tileset) => wardrobe.tileset(theme.0, tileset),
            None => Some(wardrobe.theme(theme.0)),
        };
        if let Some(look) = look
            && !skin.0.as_ref().is_some_and(|worn| Arc::ptr_eq(worn, &look))
        {
            if let Some(error) = look.error.clone() {
                fail(&mut commands, root, error);
            }
            skin.0 = Some(look);
            repaint.everything();
        }
    }
}
