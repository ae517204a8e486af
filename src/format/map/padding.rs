//! Tiled saves an infinite map in chunks of 16 x 16 cells, so its box has blank padding that may reach into the next
//! map of a world. This cuts that padding back to a seam.

use glam::I64Vec2;

/// A box of cells.
#[derive(Clone, Copy, PartialEq)]
pub struct Cells {
    pub min: I64Vec2,
    pub end: I64Vec2,
}

impl Cells {
    /// How far they overlap along each axis: 0 at an edge that they share, and less across a gap.
    pub fn overlap(self, other: Self) -> I64Vec2 {
        self.end.min(other.end) - self.min.max(other.min)
    }
}

/// Where a room lies in its world.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub whole: Cells,
    /// The part of that which isn't padding.
    pub drawn: Cells,
    /// The editor's cell (0, 0) of the map, which is what the world places.
    pub anchor: I64Vec2,
}

/// Cuts the padding of two rooms where it overlaps, unless what is drawn in them overlaps by more than `allowed` cells.
pub fn cut_to_a_seam(one: &mut Footprint, other: &mut Footprint, allowed: i64) {
    let overlap = one.whole.overlap(other.whole);
    if overlap.min_element() <= allowed {
        return;
    }
    // The seam runs across the axis along which the maps were placed further apart.
    let distance = (one.anchor - other.anchor).abs();
    let axes = (0..2).filter(|&axis| one.drawn.overlap(other.drawn)[axis] <= allowed);
    let Some(axis) = axes.max_by_key(|&axis| (distance[axis], -overlap[axis])) else { return };

    let middle = |room: &Footprint| room.drawn.min[axis] + room.drawn.end[axis];
    let (before, after) = if middle(one) <= middle(other) { (one, other) } else { (other, one) };
    let seam = after.anchor[axis].max(before.drawn.end[axis]).min(after.drawn.min[axis]);
    before.whole.end[axis] = before.whole.end[axis].min(seam.max(before.drawn.end[axis]));
    after.whole.min[axis] = after.whole.min[axis].max(seam);
}
