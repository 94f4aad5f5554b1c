//! Everything that a designer would miss, and its two written forms: a file and an address.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use bevy_dungeon_gen::prelude::{
    dungeon_gen::{format::MAX_RECIPE_BYTES, seed_from_text},
    *,
};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use ron::extensions::Extensions;

use super::drawing::unindent;

/// JSON is wordier than a file, but a short address must not unpack into gigabytes.
const MAX_UNPACKED_BYTES: usize = 8 * MAX_RECIPE_BYTES;

/// Where the rooms of a plan have been put in its graph, by name.
pub type Places = BTreeMap<String, [i32; 2]>;

/// The document. Undo, the address and the list of recent work each hold the whole of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    /// What it is saved as. Undo takes it back too, or else saving would write one file's recipe
    /// over another.
    pub name: String,
    pub recipe: Recipe,
    pub seed: u64,
    pub floor: u32,
    pub theme: Theme,
    pub places: Places,
}

impl Default for Work {
    fn default() -> Self {
        Self {
            name: "recipe".into(),
            recipe: Recipe::accretion(),
            seed: 1,
            floor: 0,
            theme: Theme::default(),
            places: Places::new(),
        }
    }
}

impl Work {
    /// Whether this is the level that `dungeon` asks for.
    pub fn is(&self, dungeon: &Dungeon) -> bool {
        (&self.recipe, self.seed, self.floor) == (&dungeon.recipe, dungeon.seed, dungeon.floor)
    }

    pub fn dungeon(&self) -> Dungeon {
        let dungeon = Dungeon::new(self.recipe.clone());
        dungeon.with_seed(self.seed).with_floor(self.floor)
    }

    /// What follows the page's path. The recipe is in the fragment, which no server sees or limits.
    /// It is packed as JSON, which unlike a file may hold a drawing that is half done.
    pub fn to_address(&self) -> String {
        let query = form_urlencoded::Serializer::new(String::new())
            .append_pair("name", &self.name)
            .append_pair("seed", &self.seed.to_string())
            .append_pair("floor", &self.floor.to_string())
            .append_pair("theme", self.theme.name())
            .finish();
        let json = serde_json::to_vec(&(&self.recipe, &self.places));
        let json = json.expect("the studio has no custom steps");
        let packed = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&json, 6));
        format!("?{query}#recipe={packed}")
    }

    /// With what `address` says in place of its own. `None` if that says nothing about a level.
    pub fn with_address(&self, address: &str) -> Result<Option<Self>, String> {
        let (mut work, mut says_any) = (self.clone(), false);
        let parts = address.trim().split(['?', '#']).skip(1);
        for (key, value) in parts.flat_map(|part| form_urlencoded::parse(part.as_bytes())) {
            match &*key {
                "name" => work.name = value.into(),
                "seed" => work.seed = seed_from_text(&value),
                "floor" => {
                    let refusal = |_| format!("there is no floor `{value:.20}`; the top one is 0");
                    work.floor = value.parse().map_err(refusal)?;
                }
                "theme" => work.theme = value.parse::<Theme>().map_err(|it| it.to_string())?,
                "preset" => work.recipe = Recipe::preset(&value).map_err(|it| it.to_string())?,
                "recipe" => {
                    let damaged = "its recipe is damaged or cut short; copy the whole link again";
                    (work.recipe, work.places) = unpack(&value).ok_or(damaged)?;
                }
                // Links pick up foreign parameters on their travels.
                _ => continue,
            }
            says_any = true;
        }
        Ok(says_any.then_some(work))
    }

    /// With the recipe of a file's `text`.
    pub fn with_file(&self, name: &str, text: &str) -> Result<Self, String> {
        let read = Recipe::from_ron(text);
        let recipe = read.or_else(|error| read_misdrawn(text).ok_or(error.to_string()))?;
        if !has_finite_numbers(&recipe) {
            return Err("it has a number that is NaN or infinite".into());
        }
        Ok(Self {
            name: name.into(),
            recipe,
            places: Places::new(),
            ..self.clone()
        })
    }

    /// With a pasted link or recipe.
    pub fn with_pasted(&self, text: &str) -> Result<Self, String> {
        let is_link = text.starts_with("http") || text.starts_with('?');
        if !is_link {
            return self.with_file(&Self::default().name, text);
        }
        let work = Self::default().with_address(text)?;
        let mut work = work.ok_or("this link is not one of the studio's")?;
        // A link does not get to choose the folder that Ctrl+S writes to.
        work.name = work
            .name
            .rsplit(['/', '\\', ':'])
            .next()
            .unwrap_or_default()
            .into();
        Ok(work)
    }
}

fn unpack(packed: &str) -> Option<(Recipe, Places)> {
    let packed = URL_SAFE_NO_PAD.decode(packed).ok()?;
    let json = decompress_to_vec_zlib_with_limit(&packed, MAX_UNPACKED_BYTES).ok()?;
    let (recipe, places) = serde_json::from_slice(&json).ok()?;
    has_finite_numbers(&recipe).then_some((recipe, places))
}

/// `from_ron` refuses a faulty drawing, but the studio is where one is saved and mended.
fn read_misdrawn(text: &str) -> Option<Recipe> {
    let dialect = Extensions::UNWRAP_VARIANT_NEWTYPES | Extensions::IMPLICIT_SOME;
    let options = ron::Options::default().with_default_extension(dialect);
    let text = Some(text).filter(|text| text.len() <= MAX_RECIPE_BYTES)?;
    let mut recipe: Recipe = options.from_str(text.trim_start_matches('\u{feff}')).ok()?;
    unindent(&mut recipe.steps);
    Some(recipe)
}

/// JSON has no others, and a recipe with NaN differs from itself, so it would be remade for ever.
fn has_finite_numbers(recipe: &Recipe) -> bool {
    let copy = serde_json::to_value(recipe).and_then(serde_json::from_value::<Recipe>);
    copy.is_ok_and(|copy| copy == *recipe)
}
