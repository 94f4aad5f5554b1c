//! Splitting open ground where it narrows.
//!
//! Think of the distance to the nearest wall as height. Chambers are then hills, and the necks
//! between them are passes. Hills grow down from their peaks, and two that meet become one unless
//! the pass is well below both.

use crate::{Layout, bits::Bits, sets::Sets};

/// What a straight and a diagonal step add to a clearance: near enough to 1 and the root of 2.
const STRAIGHT: u8 = 2;
const DIAGONAL: u8 = 3;
/// A hill lower than this, which is under five tiles wide, is part of any that it touches.
const MIN_PEAK: u8 = 3 * STRAIGHT;

/// Labels the chambers within `open` from `first_label` on, and returns how many labels that took.
pub(super) fn label(layout: &Layout, open: &Bits, labels: &mut [u32], first_label: u32) -> usize {
    let clearance = clearances(layout, open);
    let mut by_clearance = vec![Vec::new(); 256];
    for cell in wide_ground(layout, open).iter() {
        by_clearance[usize::from(clearance[cell])].push(cell as u32);
    }

    // Hills are found highest first, so a set of them is named by its highest.
    let (mut peaks, mut hills) = (Vec::new(), Sets::new(0));
    let from_the_top = || by_clearance.iter().rev().flatten().map(|&c| c as usize);
    for cell in from_the_top() {
        let here = clearance[cell];
        let hill_at = |side: usize| Some((clearance[side], labels[side].checked_sub(first_label)?));
        let beside = layout.sides(cell).map(hill_at);
        let Some((_, hill)) = beside.into_iter().max().flatten() else {
            labels[cell] = first_label + peaks.len() as u32;
            hills.parents.push(peaks.len() as u32);
            peaks.push(here);
            continue;
        };
        for (_, other) in beside
            .into_iter()
            .flatten()
            .filter(|&(_, other)| other != hill)
        {
            let lower = peaks[hills.find(hill).max(hills.find(other)) as usize];
            if lower < MIN_PEAK || 3 * u32::from(here) > 2 * u32::from(lower) {
                hills.join(hill, other);
            }
        }
        labels[cell] = first_label + hill;
    }
    for cell in from_the_top() {
        labels[cell] = first_label + hills.find(labels[cell] - first_label);
    }
    peaks.len()
}

/// The cells of `open` that are part of a 3x3 square within it.
fn wide_ground(layout: &Layout, open: &Bits) -> Bits {
    let corners = open.run_starts(1, 3).run_starts(layout.stride(), 3);
    corners.extended(1, 3).extended(layout.stride(), 3)
}

/// How far each cell is from the edge of `open`, in one pass up the map and one down.
fn clearances(layout: &Layout, open: &Bits) -> Vec<u8> {
    let stride = layout.stride();
    let mut clearance = vec![0u8; layout.cells.len()];
    let via = |straight: [u8; 2], diagonal: [u8; 2]| {
        let straight = straight[0].min(straight[1]).saturating_add(STRAIGHT);
        straight.min(diagonal[0].min(diagonal[1]).saturating_add(DIAGONAL))
    };
    for cell in open.iter() {
        let (c, below) = (&clearance, cell - stride);
        clearance[cell] = via([c[cell - 1], c[below]], [c[below - 1], c[below + 1]]);
    }
    for cell in (stride + 1..clearance.len() - stride - 1).rev() {
        let (c, above) = (&clearance, cell + stride);
        clearance[cell] = via([c[cell + 1], c[above]], [c[above - 1], c[above + 1]]).min(c[cell]);
    }
    clearance
}
