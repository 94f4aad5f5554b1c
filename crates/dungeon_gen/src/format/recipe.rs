//! Recipes as RON.

use std::fmt;

use glam::UVec2;
use ron::{Options, error::SpannedError, extensions::Extensions, ser::PrettyConfig};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeSeed, EnumAccess, VariantAccess, Visitor, value},
    ser,
};

use super::{FormatError, MAX_RECIPE_BYTES, Problem, version::Version};
use crate::{
    MAX_STEPS,
    error::Error,
    grid::text_rows,
    level::Layout,
    recipe::Recipe,
    steps::{Step, Vault},
};

impl Recipe {
    /// Reads a recipe file. Whatever it leaves out has its default.
    ///
    /// ```
    /// use dungeon_gen::Recipe;
    ///
    /// let file = "(size: (60, 40), steps: [automaton(rule: 24), rim, connect(method: break_walls)])";
    /// assert_eq!(Recipe::from_ron(file)?, Recipe::labyrinth().with_size(60, 40));
    /// # Ok::<(), dungeon_gen::format::FormatError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// With line and column, if `text` is no recipe, has a misdrawn vault or is past the limits.
    /// The steps' parameters are checked against their ranges when a map is made.
    pub fn from_ron(text: &str) -> Result<Self, FormatError> {
        Problem::limit(text, MAX_RECIPE_BYTES)?;
        let text = text.trim_start_matches('\u{feff}');
        let recipe = dialect().from_str(text);
        let mut recipe: Self = recipe.map_err(|error| explain(error, text))?;
        for vault in vaults(&mut recipe.steps) {
            check_vault(vault, text)?;
            vault.drawing = drawn_rows(vault).collect::<Vec<_>>().join("\n");
        }
        Ok(recipe)
    }

    /// The recipe as a file, with every parameter spelt out.
    ///
    /// # Errors
    ///
    /// If it holds a [`CustomStep`](crate::CustomStep).
    pub fn to_ron(&self) -> Result<String, FormatError> {
        self.refuse_custom_steps()?;
        let (version, size) = (u32::from(Version::CURRENT), self.size);
        let mut text = format!(
            "(\n    version: {version},\n    size: ({}, {}),\n    steps: [\n",
            size.x, size.y
        );
        let mut steps = self.steps.clone();
        for vault in vaults(&mut steps) {
            // As deep as the field that the drawing stands in.
            let next_line = format!("\n{:20}", "");
            let rows = drawn_rows(vault).map(|row| format!("{next_line}    {row}"));
            vault.drawing = rows.collect::<String>() + &next_line;
        }
        for step in &steps {
            let layout = PrettyConfig::new()
                .new_line("\n        ")
                .compact_structs(!matches!(step, Step::Vaults(_)))
                .compact_maps(true)
                .escape_strings(false);
            let step = dialect().to_string_pretty(step, layout);
            let step = step.map_err(|error| Problem::Malformed(error.to_string()))?;
            text += &format!("        {step},\n");
        }
        Ok(text + "    ],\n)\n")
    }

    fn refuse_custom_steps(&self) -> Result<(), Problem> {
        let mut steps = self.steps.iter();
        let custom = steps.find(|step| matches!(step, Step::Custom(_)));
        custom.map_or(Ok(()), |step| Err(Problem::CustomStep(step.name().into())))
    }
}

fn vaults(steps: &mut [Step]) -> impl Iterator<Item = &mut Vault> {
    steps.iter_mut().flat_map(|step| match step {
        Step::Vaults(step) => &mut step.vaults[..],
        _ => &mut [],
    })
}

/// All that matters of a drawing: how it is indented does not.
fn drawn_rows(vault: &Vault) -> impl Iterator<Item = &str> {
    text_rows::rows(&vault.drawing).map(|row| row.text)
}

/// Refuses an unsound vault at its place in `text`, the file that it was read from.
fn check_vault(vault: &Vault, text: &str) -> Result<(), FormatError> {
    let Err(fault) = vault.check() else {
        return Ok(());
    };
    // A drawing that is written with escapes, or twice, has no one place.
    let quoted = format!("\"{}\"", vault.drawing);
    let mut copies = text.match_indices(&quoted);
    let (Some((quote, _)), None) = (copies.next(), copies.next()) else {
        return Err(Problem::Malformed(fault.of(vault).advice).into());
    };
    let lines = text[..=quote].lines();
    let (lines_before, opening) = lines.enumerate().last().unwrap_or_default();
    let (line, column) = fault.place.unwrap_or((1, 0));
    let columns_before = if line == 1 {
        opening.chars().count()
    } else {
        0
    };
    let advice = format!("vault `{:.64}`: {}", vault.name, fault.cause.advice);
    Err(Problem::Malformed(advice).at(lines_before + line, columns_before + column))
}

/// RON without double parentheses and `Some(..)`.
fn dialect() -> Options {
    let extensions = Extensions::UNWRAP_VARIANT_NEWTYPES | Extensions::IMPLICIT_SOME;
    Options::default().with_default_extension(extensions)
}

/// Puts RON's error in the terms of a recipe.
fn explain(SpannedError { code, span }: SpannedError, text: &str) -> FormatError {
    use ron::Error as Ron;

    let line = text.lines().nth(span.end.line - 1).unwrap_or_default();
    let next = line.chars().nth(span.end.col - 1);
    let unknown = |kind: &str, found: &str, expected: &[&str]| {
        let names = expected.join(", ");
        format!("there is no {kind} `{found}`; use one of {names}")
    };
    // The span is the last thing read: the culprit itself, or what comes before a missing one.
    let (place, message) = match &code {
        Ron::NoSuchEnumVariant {
            expected,
            found,
            outer,
        } => {
            let is_step = outer.as_deref() == Some("Step");
            let kind = if is_step { "step" } else { "choice" };
            (span.start, unknown(kind, found, expected))
        }
        Ron::NoSuchStructField {
            expected, found, ..
        } => (span.start, unknown("field", found, expected)),
        Ron::DuplicateStructField { field, .. } => {
            (span.start, format!("`{field}` is given twice"))
        }
        Ron::Message(message) => (span.start, message.clone()),
        Ron::IntegerOutOfBounds => (span.start, "the number is out of range".into()),
        Ron::ExpectedComma if next == Some('(') => {
            let advice = "this takes no parameters; leave out the parentheses";
            (span.end, advice.into())
        }
        Ron::ExpectedIdentifier if next == Some('"') => {
            (span.end, "write this name without quotes".into())
        }
        Ron::ExpectedNamedStructLike("Recipe")
        | Ron::ExpectedDifferentStructName {
            expected: "Recipe", ..
        } => {
            let advice = "a recipe looks like `(size: (80, 50), steps: [maze])`";
            (span.start, advice.into())
        }
        Ron::ExpectedNamedStructLike("UVec2" | "IVec2") => {
            (span.end, "expected a pair such as `(80, 50)`".into())
        }
        _ => {
            let mut message = code.to_string();
            if let Some(initial) = message.get_mut(..1) {
                initial.make_ascii_lowercase();
            }
            (span.end, message)
        }
    };
    Problem::Malformed(message).at(place.line, place.col)
}

/// A recipe as serde sees it.
#[derive(Deserialize, Serialize)]
#[serde(rename = "Recipe", default, deny_unknown_fields)]
struct RecipeFile {
    version: Version,
    #[serde(deserialize_with = "size")]
    size: UVec2,
    #[serde(deserialize_with = "steps")]
    steps: Vec<Step>,
}

impl From<Recipe> for RecipeFile {
    fn from(Recipe { size, steps }: Recipe) -> Self {
        let version = Version::CURRENT;
        Self {
            version,
            size,
            steps,
        }
    }
}

impl Default for RecipeFile {
    fn default() -> Self {
        Recipe::default().into()
    }
}

impl Serialize for Recipe {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.refuse_custom_steps().map_err(ser::Error::custom)?;
        RecipeFile::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Recipe {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RecipeFile { size, steps, .. } = RecipeFile::deserialize(deserializer)?;
        Ok(Self { size, steps })
    }
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<UVec2, D::Error> {
    let size = UVec2::deserialize(deserializer)?;
    Layout::check_size(size).map_err(de::Error::custom)?;
    Ok(size)
}

fn steps<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Step>, D::Error> {
    let steps = Vec::<Terse<Step>>::deserialize(deserializer)?;
    if steps.len() > MAX_STEPS {
        return Err(de::Error::custom(Error::StepCount(steps.len())));
    }
    Ok(steps.into_iter().map(|step| step.0).collect())
}

/// Reads `doors` as `doors()`. It wraps the step and each layer of serde's that reads one.
struct Terse<T>(T);

impl<'de> Deserialize<'de> for Terse<Step> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Step", &[], Terse(()))
    }
}

impl<'de> Visitor<'de> for Terse<()> {
    type Value = Terse<Step>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a step")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, step: A) -> Result<Self::Value, A::Error> {
        Step::deserialize(value::EnumAccessDeserializer::new(Terse(step))).map(Terse)
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Terse<A> {
    type Error = A::Error;
    type Variant = Terse<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let (name, parameters) = self.0.variant_seed(seed)?;
        Ok((name, Terse(parameters)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Terse<A> {
    type Error = A::Error;

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        // The seed is left unused if there are no parentheses.
        let mut unused = Some(seed);
        let parameters = self.0.newtype_variant_seed(Terse(&mut unused));
        let none = value::MapDeserializer::new(std::iter::empty::<((), ())>());
        unused.map_or(parameters, |seed| seed.deserialize(none))
    }

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, A::Error> {
        self.0.tuple_variant(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.0.struct_variant(fields, visitor)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Terse<&mut Option<S>> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        let seed = self.0.take().expect("each seed is wrapped once");
        seed.deserialize(deserializer)
    }
}
