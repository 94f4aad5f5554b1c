//! Recipes as RON.

use glam::UVec2;
use ron::{Options, error::SpannedError, extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{FormatError, MAX_RECIPE_BYTES, Problem, foreign, version::Version};
use crate::{
    drawing::{Fault, Slant, rows},
    level::{Layout, Terrain},
    recipe::Recipe,
    steps::{
        Plan, Step, StepRegistry, Vaults, flattened,
        list::{steps, with_registry},
    },
};

const VERSION: Version<1> = Version(1);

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
        Self::from_ron_with(text, &StepRegistry::default())
    }

    /// As [`Recipe::from_ron`], for a file that may name custom steps.
    ///
    /// # Errors
    ///
    /// As [`Recipe::from_ron`].
    pub fn from_ron_with(text: &str, registry: &StepRegistry) -> Result<Self, FormatError> {
        Problem::limit(text, MAX_RECIPE_BYTES)?;
        let text = text.trim_start_matches('\u{feff}');
        let recipe = with_registry(registry, || dialect().from_str(text));
        let mut recipe: Self =
            recipe.map_err(|error| foreign(text, explain(error, text, registry)))?;
        flattened(&mut recipe.steps)
            .into_iter()
            .try_for_each(|step| check_drawings(step, &recipe.terrain, text))?;
        for drawing in drawings(&mut recipe.steps) {
            *drawing = drawn_rows(drawing).join("\n");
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
        let (version, size) = (VERSION.0, self.size);
        let mut text = format!(
            "(\n    version: {version},\n    size: ({}, {}),\n",
            size.x, size.y
        );
        if !self.terrain.is_empty() {
            let kinds = dialect().to_string_pretty(
                &self.terrain,
                PrettyConfig::new().new_line("\n    ").depth_limit(1),
            );
            text += &format!(
                "    terrain: {},\n",
                kinds.map_err(|error| Problem::Malformed(error.to_string()))?
            );
        }
        text += "    steps: [\n";
        let mut steps = self.steps.clone();
        for step in steps.chunks_mut(1) {
            // As deep as the field that the drawing stands in.
            let depth = if matches!(step, [Step::Vaults(_) | Step::Plan(_)]) {
                20
            } else {
                12
            };
            let next_line = format!("\n{:depth$}", "");
            for drawing in drawings(step).filter(|drawing| !drawing.is_empty()) {
                let rows = drawn_rows(drawing)
                    .into_iter()
                    .map(|row| format!("{next_line}    {row}"));
                *drawing = rows.collect::<String>() + &next_line;
            }
        }
        for step in &steps {
            let layout = PrettyConfig::new()
                .new_line("\n        ")
                .compact_structs(!matches!(
                    step,
                    Step::Vaults(_) | Step::Drawing(_) | Step::Imitate(_) | Step::Plan(_)
                ))
                .compact_arrays(!matches!(step, Step::Vaults(_) | Step::Plan(_)))
                // A line for each room and link.
                .depth_limit(if matches!(step, Step::Plan(_)) {
                    2
                } else {
                    usize::MAX
                })
                .compact_maps(true)
                .escape_strings(false);
            let step = dialect().to_string_pretty(step, layout);
            let step = step.map_err(|error| Problem::Malformed(error.to_string()))?;
            text += &format!("        {step},\n");
        }
        Ok(text + "    ],\n)\n")
    }

    fn refuse_custom_steps(&self) -> Result<(), Problem> {
        let mut steps = self.steps.clone();
        let custom = flattened(&mut steps)
            .into_iter()
            .find(|step| matches!(step, Step::Custom(_)));
        custom.map_or(Ok(()), |step| Err(Problem::CustomStep(step.name().into())))
    }
}

fn drawings(steps: &mut [Step]) -> impl Iterator<Item = &mut String> {
    flattened(steps).into_iter().flat_map(|step| match step {
        Step::Vaults(Vaults { vaults, .. })
        | Step::Plan(Plan {
            templates: vaults, ..
        }) => vaults.iter_mut().map(|vault| &mut vault.drawing).collect(),
        Step::Drawing(step) => vec![&mut step.drawing],
        Step::Imitate(step) => vec![&mut step.drawing],
        Step::Furniture(step) if step.drawing.contains('\n') => vec![&mut step.drawing],
        _ => Vec::new(),
    })
}

/// All that matters of a drawing: how deep it is indented does not.
fn drawn_rows(drawing: &str) -> Vec<&str> {
    let (rows, _) = rows(drawing, usize::MAX, Slant::Meant);
    rows.iter().map(|row| row.text).collect()
}

/// Refuses an unsound drawing at its place in `text`, the file that it was read from.
fn check_drawings(step: &Step, terrains: &[Terrain], text: &str) -> Result<(), FormatError> {
    let locate_own = |read: Result<_, _>, drawing| {
        read.map(drop)
            .map_err(|fault| locate(fault, "the drawing", drawing, text))
    };
    match step {
        Step::Vaults(Vaults { vaults, .. })
        | Step::Plan(Plan {
            templates: vaults, ..
        }) => vaults
            .iter()
            .filter(|vault| vault.file.is_none())
            .try_for_each(|vault| {
                let read = vault.read(terrains).map(drop);
                read.map_err(|fault| locate(fault, &vault.title(), &vault.drawing, text))
            }),
        Step::Furniture(step) => locate_own(step.read(terrains), &step.drawing),
        Step::Drawing(step) => locate_own(step.read(terrains), &step.drawing),
        Step::Imitate(step) => locate_own(step.read(terrains), &step.drawing),
        _ => Ok(()),
    }
}

fn locate(fault: Fault, title: &str, drawing: &str, text: &str) -> FormatError {
    // A drawing that is written with escapes, or twice, has no one place.
    let quoted = format!("\"{drawing}\"");
    let mut copies = text.match_indices(&quoted);
    let (Some((quote, _)), None) = (copies.next(), copies.next()) else {
        return Problem::Malformed(fault.within(title)).into();
    };
    let lines = text[..=quote].lines();
    let (lines_before, opening) = lines.enumerate().last().unwrap_or_default();
    let (line, column) = fault.place.unwrap_or((1, 0));
    let columns_before = if line == 1 {
        opening.chars().count()
    } else {
        0
    };
    let advice = format!("{title}: {}", fault.advice);
    Problem::Malformed(advice).at(lines_before + line, columns_before + column)
}

/// RON without double parentheses and `Some(..)`.
fn dialect() -> Options {
    let extensions = Extensions::UNWRAP_VARIANT_NEWTYPES | Extensions::IMPLICIT_SOME;
    Options::default().with_default_extension(extensions)
}

/// Puts RON's error in the terms of a recipe.
fn explain(
    SpannedError { code, span }: SpannedError,
    text: &str,
    registry: &StepRegistry,
) -> FormatError {
    use ron::Error as Ron;

    let line = text.lines().nth(span.end.line - 1).unwrap_or_default();
    let next = line.chars().nth(span.end.col - 1);
    let unknown = |kind: &str, found: &str, expected: &[&str]| {
        let names = expected.join(", ");
        format!("there is no {kind} `{found}`; use one of {names}")
    };
    if let Some(advice) = misspelt_value(&code, line, span.end.col) {
        return Problem::Malformed(advice).at(span.end.line, span.end.col);
    }
    // The span is the last thing read: the culprit itself, or what comes before a missing one.
    let (place, message) = match &code {
        Ron::NoSuchEnumVariant {
            expected,
            found,
            outer,
        } => {
            let is_step = outer.as_deref() == Some("Step");
            let kind = if is_step { "step" } else { "choice" };
            let names = expected
                .iter()
                .copied()
                .chain(registry.names().filter(|_| is_step));
            (span.start, unknown(kind, found, &names.collect::<Vec<_>>()))
        }
        Ron::NoSuchStructField {
            expected, found, ..
        } => (span.start, unknown("field", found, expected)),
        Ron::DuplicateStructField { field, .. } => {
            (span.start, format!("`{field}` is given twice"))
        }
        Ron::Message(message) => (span.start, message.clone()),
        Ron::SuggestRawIdentifier(found) => {
            (span.end, format!("expected a name here, and not `{found}`"))
        }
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

/// Advice for a value that is right but for how it is written, in `line` near `column`.
fn misspelt_value(code: &ron::Error, line: &str, column: usize) -> Option<String> {
    use ron::Error as Ron;

    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let at = line
        .char_indices()
        .nth(column - 1)
        .map_or(line.len(), |(at, _)| at);
    let start = line[..at]
        .trim_end_matches(|c| is_word(c) || c == '.')
        .len();
    let (before, rest) = (line[..start].trim_end(), line[start..].trim_start());
    let number = rest
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()?;
    let name = before
        .strip_suffix([':', '('])?
        .trim_end()
        .rsplit(|c| !is_word(c))
        .next()?;
    let is_name_missing = matches!(code, Ron::ExpectedIdentifier | Ron::SuggestRawIdentifier(_));
    Some(match (name, before.ends_with('(')) {
        ("amount", false) if !number.is_empty() => {
            let kind = if number.contains('.') {
                "density"
            } else {
                "count"
            };
            format!("write `amount: {kind}({number})`; an amount is a `count(n)` or a `density(d)`")
        }
        ("start" | "goal", false) if rest.starts_with('(') => {
            let pair = rest.split_inclusive(')').next()?;
            format!(
                "write `{name}: at{pair}`; an end is `farthest`, `edge`, `at(x, y)` or `room(\"name\")`"
            )
        }
        (_, true) if is_name_missing && !number.is_empty() => {
            let step = Step::built_in()
                .into_iter()
                .find(|step| step.name() == name)?;
            let written = dialect().to_string(&step).ok()?;
            let first = written.split(['(', ':']).nth(1)?;
            format!("name the parameter, as in `{name}({first}: {number})`")
        }
        (_, false) if is_name_missing && !number.is_empty() => {
            format!("`{name}` takes a name and not a number")
        }
        _ if line[at..].starts_with('.') && number.len() > 1 => {
            format!("`{name}` takes a whole number, with no decimal point")
        }
        _ => return None,
    })
}

/// A recipe as serde sees it.
#[derive(Deserialize, Serialize)]
#[serde(rename = "Recipe", default, deny_unknown_fields)]
struct RecipeFile {
    version: Version<1>,
    /// Zero if it is left out.
    #[serde(deserialize_with = "size")]
    size: UVec2,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    terrain: Vec<Terrain>,
    #[serde(deserialize_with = "steps")]
    steps: Vec<Step>,
}

impl From<Recipe> for RecipeFile {
    fn from(
        Recipe {
            size,
            steps,
            terrain,
        }: Recipe,
    ) -> Self {
        let version = VERSION;
        Self {
            version,
            size,
            terrain,
            steps,
        }
    }
}

impl Default for RecipeFile {
    fn default() -> Self {
        Recipe::default().with_size(0, 0).into()
    }
}

impl Serialize for Recipe {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.refuse_custom_steps().map_err(ser::Error::custom)?;
        if serializer.is_human_readable() {
            return RecipeFile::from(self.clone()).serialize(serializer);
        }
        // Formats without field names would break with each new parameter.
        self.to_ron()
            .map_err(ser::Error::custom)?
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Recipe {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Self::from_ron(&String::deserialize(deserializer)?).map_err(de::Error::custom);
        }
        let RecipeFile {
            size,
            steps,
            terrain,
            ..
        } = RecipeFile::deserialize(deserializer)?;
        let size = match steps.first() {
            _ if size != UVec2::ZERO => size,
            Some(Step::Drawing(step)) => step
                .read(&terrain)
                .map_or(Self::DEFAULT_SIZE, |drawn| drawn.layout.size()),
            _ => Self::DEFAULT_SIZE,
        };
        Ok(Self {
            size,
            steps,
            terrain,
        })
    }
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<UVec2, D::Error> {
    let size = UVec2::deserialize(deserializer)?;
    Layout::check_size(size).map_err(de::Error::custom)?;
    Ok(size)
}
