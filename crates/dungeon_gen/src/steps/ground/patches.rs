//! Ragged patches of terrain.

use glam::IVec2;

use super::spread;
use crate::{
    draft::Draft,
    error::StepError,
    rng::Rng,
    steps::{
        common::{Amount, Filter, Shape, size_range},
        contract::Contract,
    },
};

/// Spreads [`Terrain`](crate::Terrain) over the floor in ragged ovals. A kind that blocks walking leaves
/// whatever the ways need.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Patches {
    /// The terrain's name.
    pub kind: String,
    /// How many patches.
    pub amount: Amount,
    /// The shortest side of the oval.
    pub min_size: u32,
    /// The longest side, up to 256.
    pub max_size: u32,
    /// If any are given, only in rooms with one of these names or tags.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub only: Vec<String>,
    /// In no room with one of these.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub avoid: Vec<String>,
}

impl Default for Patches {
    fn default() -> Self {
        Self::new("grass")
    }
}

impl Patches {
    /// Over about a sixth of the floor.
    pub fn new(kind: impl Into<String>) -> Self {
        Self {
            kind: kind.into(),
            amount: Amount::Density(0.008),
            min_size: 3,
            max_size: 8,
            only: Vec::new(),
            avoid: Vec::new(),
        }
    }

    pub(crate) fn contract(&self) -> Contract {
        Contract::blocking(self.only.len() + self.avoid.len() > 0)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        let (min, max) = size_range(self.min_size, self.max_size, 1)?;
        let (filter, kind) = (
            Filter::new(&self.only, &self.avoid, draft)?,
            draft.kind("kind", &self.kind)?,
        );
        let allowed = filter.narrow(draft, draft.floor_to_cover());
        let centers = draft.in_focus(allowed.clone());
        let target = self.amount.target_on(draft, || centers.count(), rng)?;
        let mut centers: Vec<u32> = centers.iter().map(|cell| cell as u32).collect();
        let mut patches = 0;
        // Patches that overlap many times over would add nothing.
        let mut work = 16 * draft.cell_count().max(1 << 16);
        while patches < target
            && work > 0
            && let Some(center) = rng.take(&mut centers)
        {
            let (center, size) = (
                draft.pos(center as usize),
                IVec2::new(rng.between(min, max), rng.between(min, max)),
            );
            if draft.terrain_at(center).is_some() {
                continue;
            }
            let shape = Shape::blob(size, rng);
            let rows = shape
                .rows(center - size / 2)
                .flat_map(|row| draft.spans(row.intersect(draft.bounds())));
            let mut cells: Vec<usize> = rows
                .flatten()
                .filter(|&cell| allowed.contains(cell))
                .collect();
            cells.sort_by_cached_key(|&cell| draft.pos(cell).distance_squared(center));
            let before = cells.len();
            spread(draft, kind, &mut cells);
            (patches, work) = (
                patches + usize::from(cells.len() < before),
                work.saturating_sub(size.element_product() as usize),
            );
        }
        self.amount.met_by(draft, patches, "or lower `max_size`")
    }
}
