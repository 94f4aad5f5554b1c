//! Splitting open ground where it narrows.
//!
//! Think of the distance to the nearest wall as height. Chambers are then hills, and the necks
//! between them are passes. Hills grow down from their peaks, and two that meet become one unless
//! the pass is well below both.

use crate::{Layout, bits::Bits};

/// What a straight and a diagonal step add to a clearance: near enough to 1 and the root of 2.
const STRAIGHT: u8 = 2;
const DIAGONAL: u8 = 3;
/// A hill lower than this, which is under five tiles wide, is part of any that it touches.
const MIN_PEAK: u8 = 3 * STRAIGHT;

struct Hill {
    peak: u8,
    /// The hill that this one became part of, or itself.
    parent: usize,
}

/// Labels the chambers within `open` from `first_label` on, and returns how many labels that took.
pub(super) fn label(layout: &Layout, open: &Bits, labels: &mut [u32], first_label: u32) -> usize {
    let clearance = clearances(layout, open);
    let mut by_clearance = vec![Vec::new(); 256];
    for cell in wide_ground(layout, open).iter() {
        by_clearance[usize::from(clearance[cell])].push(cell as u32);
    }

    let mut hills = Vec::new();
    let from_the_top = || by_clearance.iter().rev().flatten().map(|&c| c as usize);
    for cell in from_the_top() {
        let hill_at = |side: usize| Some(labels[side].checked_sub(first_label)? as usize);
        let sides = layout.sides(cell).into_iter();
        let beside = sides.filter_map(|side| Some((clearance[side], hill_at(side)?)));
        let hill = beside.clone().max().map_or(hills.len(), |(_, hill)| hill);
        if hill == hills.len() {
            let (peak, parent) = (clearance[cell], hill);
            hills.push(Hill { peak, parent });
        }
        for (_, other) in beside.filter(|&(_, other)| other != hill) {
            meet(&mut hills, [hill, other], clearance[cell]);
        }
        labels[cell] = first_label + hill as u32;
    }
    for cell in from_the_top() {
        labels[cell] = first_label + root(&mut hills, (labels[cell] - first_label) as usize) as u32;
    }
    hills.len()
}

fn meet(hills: &mut [Hill], pair: [usize; 2], pass: u8) {
    let mut pair = pair.map(|hill| root(hills, hill));
    pair.sort_by_key(|&hill| (hills[hill].peak, std::cmp::Reverse(hill)));
    let [low, high] = pair;
    let peak = hills[low].peak;
    if peak < MIN_PEAK || 3 * u32::from(pass) > 2 * u32::from(peak) {
        hills[low].parent = high;
    }
}

fn root(hills: &mut [Hill], mut hill: usize) -> usize {
    while hills[hill].parent != hill {
        hills[hill].parent = hills[hills[hill].parent].parent;
        hill = hills[hill].parent;
    }
    hill
}

/// The cells of `open` that are part of a 3x3 square within it.
fn wide_ground(layout: &Layout, open: &Bits) -> Bits {
    let axes = [1, layout.stride() as isize];
    let shrink = |set: Bits, by: isize| set.neighbours(by).and(&set.neighbours(-by)).and(&set);
    let grow = |set: Bits, by: isize| set.neighbours(by).or(&set.neighbours(-by)).or(&set);
    let middles = axes.into_iter().fold(open.clone(), shrink);
    axes.into_iter().fold(middles, grow)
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
