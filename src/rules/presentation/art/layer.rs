//! One layer of art, and which of it is in a view.

use glam::{BVec2, IVec2, Vec2, ivec2};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::motif::PlacedTile;
use crate::engine::Rect;

/// Pictures are listed by the square of this side that holds their top left corner.
const SQUARE: f32 = 128.0;

#[derive(Serialize, Deserialize)]
pub struct ArtLayer {
    pub parallax: Parallax,
    /// Whether it is drawn over the guy.
    pub is_in_front: bool,
    /// From back to front.
    pictures: Vec<PlacedTile>,
    /// Whether its pictures go on without end, across and down.
    repeats: BVec2,
    squares: FxHashMap<IVec2, Vec<u32>>,
    /// Those that are larger than a square.
    large: Vec<u32>,
}

/// How a layer moves with the view.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Parallax {
    /// The share of the view's way that it goes along.
    pub drift: Vec2,
    /// The middle of the view from which it is seen where it was drawn.
    pub origin: Vec2,
    /// About the origin.
    pub scale: f32,
}

impl Parallax {
    pub const NONE: Self = Self { drift: Vec2::ZERO, origin: Vec2::ZERO, scale: 1.0 };

    /// Where the layer's own zero is in a view that has this `centre`.
    pub fn shift(self, centre: Vec2) -> Vec2 {
        self.origin * (1.0 - self.scale) + self.drift * (centre - self.origin)
    }
}

impl ArtLayer {
    pub fn new(pictures: Vec<PlacedTile>, repeats: BVec2, parallax: Parallax) -> Self {
        let (mut squares, mut large) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (index, PlacedTile { area, .. }) in (0..).zip(&pictures) {
            match area.size().max_element() <= SQUARE {
                true => squares.entry(square_of(area.min)).or_default().push(index),
                false => large.push(index),
            }
        }
        Self { parallax, is_in_front: false, pictures, repeats, squares, large }
    }

    /// From back to front.
    pub fn pictures(&self) -> &[PlacedTile] {
        &self.pictures
    }

    /// The same layer, with other pictures.
    pub fn with_pictures(&self, pictures: Vec<PlacedTile>) -> Self {
        Self { is_in_front: self.is_in_front, ..Self::new(pictures, self.repeats, self.parallax) }
    }

    /// Whether each picture is only ever seen in its own box.
    pub fn is_fixed(&self) -> bool {
        !self.has_parallax() && !self.repeats.any()
    }

    /// Whether it moves against the level.
    pub fn has_parallax(&self) -> bool {
        self.parallax != Parallax::NONE
    }

    /// Calls `found`, from back to front, with each picture that reaches into `view` and its box.
    pub fn for_each_visible(&self, view: Rect, mut found: impl FnMut(&PlacedTile, Rect)) {
        if self.repeats.any() {
            return self.pictures.iter().for_each(|placed| self.copies(placed.area, view, |area| found(placed, area)));
        }
        let shown = |placed: &PlacedTile| {
            if placed.area.overlaps(view) {
                found(placed, placed.area);
            }
        };
        let (first, last) = (square_of(view.min - SQUARE), square_of(view.max));
        if (last.as_vec2() - first.as_vec2() + 1.0).max(Vec2::ONE).element_product() > self.squares.len() as f32 {
            return self.pictures.iter().for_each(shown);
        }
        let squares = (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| ivec2(column, row)));
        let near = squares.filter_map(|square| self.squares.get(&square)).flatten();
        let mut near: Vec<u32> = near.chain(&self.large).copied().collect();
        near.sort();
        near.into_iter().map(|index| &self.pictures[index as usize]).for_each(shown);
    }

    fn copies(&self, area: Rect, view: Rect, mut found: impl FnMut(Rect)) {
        let copy_at = |point: Vec2| Vec2::select(self.repeats, (point - area.min) / area.size(), Vec2::ZERO).floor();
        let (first, last) = (copy_at(view.min).as_ivec2(), copy_at(view.max).as_ivec2());
        for copy in (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| ivec2(column, row))) {
            // Neighbours work out their shared edge the same way, or rounding could open a seam.
            let [min, max] = [0.0, 1.0].map(|edge| area.min + (copy.as_vec2() + edge) * area.size());
            if (Rect { min, max }).overlaps(view) {
                found(Rect { min, max });
            }
        }
    }
}

fn square_of(point: Vec2) -> IVec2 {
    (point / SQUARE).floor().as_ivec2()
}
