//! Giving each root the art that it asks for.

use std::sync::Arc;

use bevy::{
    asset::LoadState, ecs::system::SystemParam, platform::collections::HashMap, prelude::*,
};
use dungeon_gen::art::Theme;

use super::Art;
use crate::{
    level::{DungeonTheme, TilesetError, fail},
    render::DungeonTileset,
    space::Repaint,
};

/// What a root is drawn with. It has none until its first sheet has loaded.
#[derive(Component, Default)]
pub(in crate::render) struct CurrentArt(pub Option<Arc<Art>>);

/// All art made so far. bevy_ecs_tilemap never frees a texture, so each is made only once.
#[derive(Resource, Default)]
pub(in crate::render) struct ArtCache {
    themes: HashMap<Theme, Arc<Art>>,
    tilesets: Vec<(Theme, DungeonTileset, Arc<Art>)>,
}

/// The asset parts are missing on a server.
#[derive(SystemParam)]
pub(in crate::render) struct ArtSource<'w, 's> {
    cache: ResMut<'w, ArtCache>,
    images: Option<ResMut<'w, Assets<Image>>>,
    server: Option<Res<'w, AssetServer>>,
    changes: Option<MessageReader<'w, 's, AssetEvent<Image>>>,
}

impl ArtSource<'_, '_> {
    fn forget_changed_sheets(&mut self) {
        for change in self.changes.iter_mut().flat_map(|changes| changes.read()) {
            self.cache.tilesets.retain(|(_, tileset, art)| {
                let was_missing = matches!(art.error, Some(TilesetError::Load(_)));
                !tileset
                    .images()
                    .any(|sheet| change.is_modified(sheet) || was_missing && change.is_added(sheet))
            });
        }
    }

    fn theme(&mut self, theme: Theme) -> Arc<Art> {
        let make = || Arc::new(Art::built_in(theme, self.images.as_deref_mut()));
        self.cache.themes.entry(theme).or_insert_with(make).clone()
    }

    /// `None` while a sheet is loading.
    fn tileset(&mut self, theme: Theme, tileset: &DungeonTileset) -> Option<Arc<Art>> {
        let mut known = self.cache.tilesets.iter();
        if let Some((.., art)) = known.find(|known| known.0 == theme && known.1 == *tileset) {
            return Some(art.clone());
        }
        let built_in = self.theme(theme);
        let Some(images) = &mut self.images else {
            return Some(built_in);
        };
        let missing = tileset.images().find(|&sheet| !images.contains(sheet));
        let art = match missing {
            None => built_in.with_own(tileset, images),
            Some(sheet) => match self.server.as_ref()?.load_state(sheet) {
                LoadState::Failed(error) => Err(TilesetError::Load(error)),
                // It has gone to the GPU and left nothing behind.
                LoadState::Loaded => Err(TilesetError::Unreadable),
                LoadState::NotLoaded | LoadState::Loading => return None,
            },
        };
        let art = Arc::new(art.unwrap_or_else(|error| Art {
            error: Some(error),
            ..Art::clone(&built_in)
        }));
        self.cache
            .tilesets
            .push((theme, tileset.clone(), art.clone()));
        Some(art)
    }
}

pub(in crate::render) fn choose_art(
    mut roots: Query<(
        Entity,
        &DungeonTheme,
        Option<&DungeonTileset>,
        &mut CurrentArt,
        &mut Repaint,
    )>,
    mut source: ArtSource,
    mut commands: Commands,
) {
    source.forget_changed_sheets();
    for (root, theme, tileset, mut current, mut repaint) in &mut roots {
        let art = match tileset {
            Some(tileset) => source.tileset(theme.0, tileset),
            None => Some(source.theme(theme.0)),
        };
        if let Some(art) = art
            && !current
                .0
                .as_ref()
                .is_some_and(|worn| Arc::ptr_eq(worn, &art))
        {
            if let Some(error) = art.error.clone() {
                fail(&mut commands, root, error);
            }
            current.0 = Some(art);
            repaint.everything();
        }
    }
}
