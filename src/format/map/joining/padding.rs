//! Trims the blank padding of infinite maps where it overlaps a neighbour.
//!
//! Tiled saves an infinite map in chunks of 16 x 16 cells, so the map's rectangle includes blank cells around what was
//! drawn. In a world, those blank cells may reach into the next map.

use glam::I64Vec2;

/// A rectangle of cells.
#[derive(Clone, Copy, PartialEq)]
pub struct CellRect {
    /// The top left cell.
    pub min: I64Vec2,
    /// One past the bottom right cell.
    pub end: I64Vec2,
}

impl CellRect {
    /// Returns how many columns and rows two rectangles share. A count is 0 if they only touch on that axis, and
    /// negative if there is a gap.
    pub fn overlap(self, other: Self) -> I64Vec2 {
        self.end.min(other.end) - self.min.max(other.min)
    }

    /// Returns whether two rectangles overlap or share part of an edge. Meeting only at a corner doesn't count.
    pub fn touches(self, other: Self) -> bool {
        let overlap = self.overlap(other);
        overlap.min_element() >= 0 && overlap.max_element() > 0
    }

    /// Returns whether `cell` is inside the rectangle.
    pub fn contains(self, cell: I64Vec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.end).all()
    }
}

/// The cells that a room takes up in its world.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// All the room's cells, padding included.
    pub whole: CellRect,
    /// The part of `whole` that isn't padding.
    pub drawn: CellRect,
    /// Where the world file puts the map, which is where the editor's cell (0, 0) of the map lies.
    pub anchor: I64Vec2,
}

/// Shrinks the rectangles of two overlapping rooms, so that they meet along one straight seam.
///
/// Only padding is cut: the blank cells around what was drawn, which Tiled saves because an infinite map is stored in
/// chunks. Nothing changes if the rooms overlap by at most `allowed_overlap` cells, or if even their drawn parts
/// overlap by more than that.
pub fn trim_overlapping_padding(one: &mut Footprint, other: &mut Footprint, allowed_overlap: i64) {
    let overlap = one.whole.overlap(other.whole);
    if overlap.min_element() <= allowed_overlap {
        return;
    }
    // The rooms can be separated along any axis on which their drawn parts are apart. If both axes will do, take the
    // one along which the designer placed the maps further apart.
    let drawn_overlap = one.drawn.overlap(other.drawn);
    // A room's anchor is the position that the world's file gives it.
    let distance = (one.anchor - other.anchor).abs();
    let separating_axes = (0..2).filter(|&axis| drawn_overlap[axis] <= allowed_overlap);
    let Some(axis) = separating_axes.max_by_key(|&axis| (distance[axis], -overlap[axis])) else { return };

    let doubled_centre = |room: &Footprint| room.drawn.min[axis] + room.drawn.end[axis];
    let (before, after) = if doubled_centre(one) <= doubled_centre(other) { (one, other) } else { (other, one) };
    // The seam is as near to the second map's anchor as it can be without cutting anything that was drawn.
    let seam = after.anchor[axis].max(before.drawn.end[axis]).min(after.drawn.min[axis]);
    before.whole.end[axis] = before.whole.end[axis].min(seam.max(before.drawn.end[axis]));
    after.whole.min[axis] = after.whole.min[axis].max(seam);
}
