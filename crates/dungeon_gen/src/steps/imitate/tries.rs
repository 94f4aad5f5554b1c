//! Filling and joining until the map is close enough to the drawing.

use glam::UVec2;

use super::{filling::Canvas, patterns::Patterns};
use crate::{draft::Draft, drawing::Drawn, error::StepError, grid::Bits, rng::Rng};

/// The share of windows that may be no pattern.
const MOST_SPOILT: f32 = 0.02;
/// A map of 16 times this area is first tried at this size, so that a refusal is quick.
const SAMPLE: UVec2 = UVec2::splat(128);

/// One way to go about it.
#[derive(Clone, Copy)]
struct Manner {
    /// How much more floor than the drawing has is aimed for. Larger rooms need fewer tunnels.
    opening: f32,
    /// Whether to look for the openings that spoil least.
    is_careful: bool,
}

const MANNERS: [Manner; 5] = [
    Manner {
        opening: 0.0,
        is_careful: false,
    },
    Manner {
        opening: 0.0,
        is_careful: true,
    },
    Manner {
        opening: 0.05,
        is_careful: true,
    },
    Manner {
        opening: 0.1,
        is_careful: true,
    },
    Manner {
        opening: 0.16,
        is_careful: true,
    },
];

pub(super) fn imitate(
    patterns: &Patterns,
    drawn: &Drawn,
    draft: &mut Draft,
    rng: &mut Rng,
) -> Result<(), StepError> {
    let mut first = 0;
    if draft.size().element_product() >= 16 * SAMPLE.element_product() {
        let mut sample = Draft::new(SAMPLE.min(draft.size()), None, None);
        first =
            Canvas::new(patterns, drawn, &mut sample)?.finish(0, &mut sample, &mut Rng::new(0))?;
    }
    let mut canvas = Canvas::new(patterns, drawn, draft)?;
    canvas.finish(first, draft, rng)?;
    canvas.place_spawns(draft)
}

impl Canvas<'_> {
    /// Tries each manner from the `first` on, and then the best of them while there is hope. Returns the one that worked.
    fn finish(
        &mut self,
        first: usize,
        draft: &mut Draft,
        rng: &mut Rng,
    ) -> Result<usize, StepError> {
        let (area, is_alone) = (draft.cell_count(), Bits::walkable(draft).is_empty());
        // Luck evens out on a large map.
        let hope = MOST_SPOILT + 1.5 / (area as f32).sqrt();
        let mut least = f32::MAX;
        // The second luck is the same for every seed, so a drawing that works with it never fails.
        for rng in [rng, &mut Rng::new(1)] {
            let mut spoilt = [f32::MAX; MANNERS.len()];
            for turn in first..((1 << 20) / area).clamp(MANNERS.len(), 128) {
                let best = (0..MANNERS.len())
                    .min_by(|&a, &b| spoilt[a].total_cmp(&spoilt[b]))
                    .unwrap_or(0);
                let number = if turn < MANNERS.len() {
                    turn
                } else if spoilt[best] < hope {
                    best
                } else {
                    break;
                };
                let Manner {
                    opening,
                    is_careful,
                } = MANNERS[number];
                if self.fill(opening, draft, rng) {
                    spoilt[number] = self.join(is_careful, draft, rng)?.min(spoilt[number]);
                    if spoilt[number] <= MOST_SPOILT {
                        return Ok(number);
                    }
                    least = least.min(spoilt[number]);
                }
            }
        }
        // What earlier steps placed may lie better another time.
        draft.is_unlucky = least < hope && !is_alone;
        let cause = if least < f32::MAX {
            "its floor cannot be joined in its own style; draw doors or gaps in each kind of wall"
        } else {
            "its squares seldom fit together into a map with floor; draw more, with shapes that repeat"
        };
        Err(StepError::new(
            "drawing",
            format!("{cause}, or set `pattern` lower, or change `rotate`, `mirror` or `wrap`"),
        ))
    }
}
