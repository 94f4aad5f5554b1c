//! Splitting open ground where it narrows.
//!
//! Think of the distance to the nearest wall as height. Chambers are then hills, and the necks
//! between them are passes. Hills grow down from their peaks, and two that meet become one unless
//! the pass is well below both.

use crate::{grid::Bits, level::Layout, search::UnionFind};

/// What a straight and a diagonal step add to a clearance: near enough to 1 and the root of 2.
const STRAIGHT: u8 = 2;
const DIAGONAL: u8 = 3;
/// A hill lower than this, which is under five tiles wide, is part of any that it touches.
const MIN_PEAK: u8 = 3 * STRAIGHT;

/// Labels the chambers within `open` from `first_label` on, and returns how many labels that took.
pub(super) fn label(layout: &Layout, open: &Bits, labels: &mut [u32], first_label: u32) -> usize {
    let clearance = clearances(layout, open);
    let mut by_clearance = vec![Vec::new(); 256];
    for cell in open.square_corners(3).squares(3).iter() {
        by_clearance[usize::from(clearance[cell])].push(cell as u32);
    }

    // Hills are found highest first, so a set of them is named by its highest.
    let (mut peaks, mut hills) = (Vec::new(), UnionFind::new(0));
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

/// How far each cell is from the edge of `open`, in one pass up the map and one down.
fn clearances(layout: &Layout, open: &Bits) -> Vec<u8> {
    let mut clearance = vec![0u8; layout.cell_count()];
    let via = |straight: [u8; 2], diagonal: [u8; 2]| {
        let straight = straight[0].min(straight[1]).saturating_add(STRAIGHT);
        straight.min(diagonal[0].min(diagonal[1]).saturating_add(DIAGONAL))
    };
    for cell in open.iter() {
        let ([left, _, below, _], [a, b, ..]) = (layout.sides(cell), layout.corners(cell));
        let c = &clearance;
        clearance[cell] = via([c[left], c[below]], [c[a], c[b]]);
    }
    for cell in (0..layout.size().y as i32)
        .flat_map(|y| layout.row(y))
        .rev()
    {
        let ([_, right, _, above], [.., a, b]) = (layout.sides(cell), layout.corners(cell));
        let c = &clearance;
        clearance[cell] = via([c[right], c[above]], [c[a], c[b]]).min(c[cell]);
    }
    clearance
}
