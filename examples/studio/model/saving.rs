//! What a file is called, what goes into it, and what is said of that.

use std::sync::Arc;

use bevy_dungeon_gen::prelude::*;

/// What has become of the work's recipe, seed and floor. The level on screen may be an older one.
#[derive(Clone, Default)]
pub enum Outcome {
    #[default]
    Pending,
    /// As it was generated, whatever doors a walk has opened since.
    Made(Arc<Map>),
    Failed,
}

/// A line for the user.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Done(String),
    Warning(String),
    Failure(String),
}

/// `name` with `extension` in place of the studio's own. Any other dot is part of the name.
pub fn file_name(name: &str, extension: &str) -> String {
    let name = name.trim();
    let stem = match name.rsplit_once('.') {
        Some((_, own)) if own.eq_ignore_ascii_case(extension) => return name.into(),
        Some((stem, own)) if ["ron", "json"].contains(&&*own.to_lowercase()) => stem,
        _ => name,
    };
    let is_nameless = stem.is_empty() || stem.ends_with(std::path::is_separator);
    let filler = if is_nameless { "recipe" } else { "" };
    format!("{stem}{filler}.{extension}")
}

impl Outcome {
    /// What to say of a recipe that has been written to `file`, once that is known.
    pub fn on_saved_recipe(&self, file: &str) -> Option<Notice> {
        Some(match self {
            Self::Pending => return None,
            Self::Made(_) => Notice::Done(format!("Saved {file}")),
            Self::Failed => Notice::Warning(format!(
                "This recipe gives no level. It is kept in {file}, but a game cannot use it yet."
            )),
        })
    }

    /// The text of the map's file or why there is none, once that is known.
    pub fn map_file(&self) -> Option<Result<String, String>> {
        Some(match self {
            Self::Pending => return None,
            Self::Made(map) => map.to_json().map_err(|error| error.to_string()),
            Self::Failed => Err("this recipe gives no level, and the one on show is older".into()),
        })
    }
}
