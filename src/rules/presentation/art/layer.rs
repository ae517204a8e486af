//! One layer of a map's art, with a spatial index for finding the tiles that are in view.

use glam::{BVec2, IVec2, Vec2, ivec2};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::tile::PlacedTile;
use crate::engine::Rect;

/// The side of one square bucket of the spatial index, in the level's pixels.
const BUCKET_SIDE: f32 = 128.0;

/// The tiles of one layer, and how the layer moves with the camera.
#[derive(Serialize, Deserialize)]
pub struct ArtLayer {
    pub parallax: Parallax,
    /// Whether the layer is drawn over the player.
    pub is_in_front: bool,
    /// From back to front.
    pictures: Vec<PlacedTile>,
    /// Whether the pictures repeat without end, across and down.
    repeats: BVec2,
    /// The indices of the pictures whose top left corner is in each bucket.
    buckets: FxHashMap<IVec2, Vec<u32>>,
    /// The indices of the pictures that are larger than a bucket. They are in no bucket, and are always tested.
    large: Vec<u32>,
}

/// How a layer moves with the camera, so that it seems nearer or further than the level.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Parallax {
    /// The fraction of the camera's movement that the layer follows. At 0 it is fixed to the level, and at 1 to the
    /// screen.
    pub drift: Vec2,
    /// When the camera is centred on this point, the layer is where it was drawn.
    pub origin: Vec2,
    /// Enlarges the layer about `origin`.
    pub scale: f32,
}

impl Parallax {
    /// The parallax of a layer that is fixed to the level.
    pub const NONE: Self = Self { drift: Vec2::ZERO, origin: Vec2::ZERO, scale: 1.0 };

    /// Returns where in the level the layer's own point (0, 0) appears, when the camera is centred on `camera_centre`.
    pub fn offset_at(self, camera_centre: Vec2) -> Vec2 {
        self.origin * (1.0 - self.scale) + self.drift * (camera_centre - self.origin)
    }
}

impl ArtLayer {
    /// Makes a layer behind the player from `pictures`, given from back to front, and indexes them by position.
    /// `repeats` says whether they repeat without end, across and down. `parallax` says how the layer moves with the
    /// camera.
    pub fn new(pictures: Vec<PlacedTile>, repeats: BVec2, parallax: Parallax) -> Self {
        let mut buckets: FxHashMap<IVec2, Vec<u32>> = FxHashMap::default();
        let mut large = Vec::new();
        for (index, picture) in (0..).zip(&pictures) {
            if picture.area.size().max_element() <= BUCKET_SIDE {
                buckets.entry(bucket_containing(picture.area.min)).or_default().push(index);
            } else {
                large.push(index);
            }
        }
        Self { parallax, is_in_front: false, pictures, repeats, buckets, large }
    }

    /// Returns all the layer's pictures, from back to front.
    pub fn pictures(&self) -> &[PlacedTile] {
        &self.pictures
    }

    /// Returns a layer that has this one's settings, but holds `pictures` instead of its own.
    pub fn with_pictures(&self, pictures: Vec<PlacedTile>) -> Self {
        Self { is_in_front: self.is_in_front, ..Self::new(pictures, self.repeats, self.parallax) }
    }

    /// Returns whether each of the layer's pictures only ever appears in its own box: there is no parallax or
    /// repetition.
    pub fn is_fixed(&self) -> bool {
        !self.has_parallax() && !self.repeats.any()
    }

    /// Returns whether the layer shifts relative to the level when the camera moves.
    pub fn has_parallax(&self) -> bool {
        self.parallax != Parallax::NONE
    }

    /// Calls `visit` with each of the layer's pictures that overlaps `view`, and its box, from back to front.
    ///
    /// A picture that repeats is visited once for each copy that is in view.
    pub fn for_each_visible(&self, view: Rect, mut visit: impl FnMut(&PlacedTile, Rect)) {
        if self.repeats.any() {
            for picture in &self.pictures {
                self.for_each_copy(picture.area, view, |area| visit(picture, area));
            }
            return;
        }
        let mut visit_if_visible = |picture: &PlacedTile| {
            if picture.area.overlaps(view) {
                visit(picture, picture.area);
            }
        };
        match self.indices_near(view) {
            Some(indices) => {
                for index in indices {
                    visit_if_visible(&self.pictures[index as usize]);
                }
            }
            None => self.pictures.iter().for_each(visit_if_visible),
        }
    }

    /// Uses the spatial index to list, in order, the indices of the pictures that may overlap `view`.
    ///
    /// Returns `None` if the view is so large that testing every picture would be faster.
    fn indices_near(&self, view: Rect) -> Option<Vec<u32>> {
        // A picture is indexed by its top left corner, so it can reach into the view from one bucket before it.
        let first = bucket_containing(view.min - BUCKET_SIDE);
        let last = bucket_containing(view.max);
        let buckets_in_view = (last.as_vec2() - first.as_vec2() + 1.0).max(Vec2::ONE).element_product();
        if buckets_in_view > self.buckets.len() as f32 {
            return None;
        }
        let mut indices = self.large.clone();
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                if let Some(bucket) = self.buckets.get(&ivec2(column, row)) {
                    indices.extend_from_slice(bucket);
                }
            }
        }
        indices.sort();
        Some(indices)
    }

    /// Calls `visit` with the box of each copy of a repeating picture that overlaps `view`. The original's box is
    /// `area`.
    fn for_each_copy(&self, area: Rect, view: Rect, mut visit: impl FnMut(Rect)) {
        let copy_containing = |point: Vec2| {
            let copies_from_original = (point - area.min) / area.size();
            Vec2::select(self.repeats, copies_from_original, Vec2::ZERO).floor().as_ivec2()
        };
        let first = copy_containing(view.min);
        let last = copy_containing(view.max);
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                // Neighbours must compute their shared edge in the same way, or rounding could open a seam.
                let copy = ivec2(column, row).as_vec2();
                let copy_area = Rect { min: area.min + copy * area.size(), max: area.min + (copy + 1.0) * area.size() };
                if copy_area.overlaps(view) {
                    visit(copy_area);
                }
            }
        }
    }
}

/// Returns the column and row of the spatial index's bucket that contains `point`.
fn bucket_containing(point: Vec2) -> IVec2 {
    (point / BUCKET_SIDE).floor().as_ivec2()
}
