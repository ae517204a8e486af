//! A cache of decals that have been resampled to the size at which the screen shows them.
//!
//! A decal is resampled once, so a frame only copies pixels, and nothing shimmers as it moves. The result is stored in
//! square *patches*, so that only the visible part of a large decal is ever resampled.
//!
//! Old patches are dropped by generation. Every patch that is used goes in the `recent` table. When that table is full,
//! it replaces the `older` table, and whatever was still in `older` is dropped.

use std::fmt;
use std::sync::{Arc, Weak};

use glam::{IVec2, UVec2, ivec2};
use rustc_hash::FxHashMap;

use super::resample::resample;
use super::{Color, Decal, Decals, Image, Rect};

/// The width and height of a full patch, in pixels.
const PATCH_SIDE: i32 = 128;
/// A generation is full when it holds enough pixels to fill this many screens.
const SCREENS_PER_GENERATION: usize = 8;
/// A screen with fewer pixels than this still gets a cache as large as if it had this many.
const MIN_SCREEN_PIXELS: usize = 1280 * 720;

/// Resampled pieces of a map's art. Keep one from frame to frame, and [`Image::repaint`] paints [`Decals`] much faster.
#[derive(Default)]
pub struct PatchCache {
    recent: FxHashMap<PatchKey, Patch>,
    older: FxHashMap<PatchKey, Patch>,
    /// The number of pixels in `recent`.
    recent_pixels: usize,
}

/// Identifies one patch of one decal at one size.
#[derive(PartialEq, Eq, Hash)]
struct PatchKey {
    decal_address: usize,
    /// The size of the whole decal on the screen.
    decal_size: IVec2,
    /// The patch's top left corner within the whole decal.
    corner: IVec2,
    mirrored: bool,
}

/// A square piece of a decal, resampled for the screen. A fully transparent patch has no pixels and no rows.
pub(crate) struct Patch {
    pub image: Arc<Image>,
    pub rows: Vec<PatchRow>,
    /// Keeps the decal's address, which is part of the key, from being reused for another decal.
    _decal: Weak<Decal>,
}

/// A summary of one row of a patch, with which the painter picks the fastest way to copy it.
#[derive(Clone, Copy)]
pub(crate) struct PatchRow {
    /// The first column that isn't fully transparent.
    pub start: u8,
    /// One past the last column that isn't fully transparent.
    pub end: u8,
    /// How opaque the pixels from `start` to `end` are.
    pub opacity: RowOpacity,
}

/// How opaque a run of pixels is. The variants are in order from the cheapest to paint to the most costly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RowOpacity {
    Opaque,
    /// Each pixel is either opaque or fully transparent.
    WithHoles,
    Translucent,
}

/// The part of a patch that is visible, and where on the screen it goes.
pub(crate) struct VisiblePatchArea {
    /// The part's top left corner within the patch.
    pub source: UVec2,
    /// The part's top left corner on the screen.
    pub target: UVec2,
    pub size: UVec2,
}

impl PatchCache {
    /// Calls `paint` with each visible patch of `decals`, a batch of a map's tiles, from back to front.
    ///
    /// A patch is a square piece of one tile, scaled for the screen. It is made here if it isn't cached. `scale` is the
    /// number of screen pixels in one unit of the picture.
    #[inline]
    pub(crate) fn for_each_visible(
        &mut self,
        decals: &Decals,
        scale: f32,
        screen_size: UVec2,
        mut paint: impl FnMut(&Patch, VisiblePatchArea),
    ) {
        let (shift, _) = Rect { min: decals.shift, max: decals.shift }.pixel_corners(scale);
        // The clip rectangle is cut to the screen, and then moved into the unshifted coordinates of the boxes.
        let (clip_min, clip_max) = decals.clip.pixel_corners(scale);
        let clip_min = clip_min.max(IVec2::ZERO) - shift;
        let clip_max = clip_max.min(screen_size.as_ivec2()) - shift;
        let screen_pixels = screen_size.x as usize * screen_size.y as usize;
        let generation_pixels = SCREENS_PER_GENERATION * screen_pixels.max(MIN_SCREEN_PIXELS);

        for (decal, area) in &decals.boxes {
            let (box_min, box_max) = area.pixel_corners(scale);
            // From here on, coordinates count from the top left of the decal's box.
            let visible_min = box_min.max(clip_min) - box_min;
            let visible_max = box_max.min(clip_max) - box_min;
            if visible_min.cmpge(visible_max).any() {
                continue;
            }
            for row in visible_min.y / PATCH_SIDE..=(visible_max.y - 1) / PATCH_SIDE {
                for column in visible_min.x / PATCH_SIDE..=(visible_max.x - 1) / PATCH_SIDE {
                    if self.recent_pixels > generation_pixels {
                        self.start_generation();
                    }
                    let corner = ivec2(column, row) * PATCH_SIDE;
                    let key = PatchKey {
                        decal_address: Arc::as_ptr(decal).addr(),
                        decal_size: box_max - box_min,
                        corner,
                        mirrored: decals.mirrored,
                    };
                    let patch = self.get_or_resample(decal, key);
                    if patch.rows.is_empty() {
                        continue;
                    }
                    let part_min = visible_min.max(corner);
                    let part_max = visible_max.min(corner + PATCH_SIDE);
                    let part = VisiblePatchArea {
                        source: (part_min - corner).as_uvec2(),
                        target: (shift + box_min + part_min).as_uvec2(),
                        size: (part_max - part_min).as_uvec2(),
                    };
                    paint(patch, part);
                }
            }
        }
    }

    /// Limits the cache's memory, by dropping the patches that have not been used since the last call.
    ///
    /// The recently used patches become the `older` ones, which the next call drops unless they are used again.
    fn start_generation(&mut self) {
        self.older = std::mem::take(&mut self.recent);
        self.recent_pixels = 0;
    }

    /// Returns the patch that `key` names: one square of the map tile `decal`, scaled for the screen.
    ///
    /// The patch is made if it isn't cached. Either way it goes in `recent`, so that it survives the next clean-up.
    fn get_or_resample(&mut self, decal: &Arc<Decal>, key: PatchKey) -> &Patch {
        self.recent.entry(key).or_insert_with_key(|key| {
            let patch = self.older.remove(key).unwrap_or_else(|| Patch::new(decal, key));
            // Even an empty patch takes memory, so it counts as one row of pixels.
            self.recent_pixels += patch.image.pixels.len().max(PATCH_SIDE as usize);
            patch
        })
    }
}

impl fmt::Debug for PatchCache {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("PatchCache").field("patches", &(self.recent.len() + self.older.len())).finish_non_exhaustive()
    }
}

impl Patch {
    /// Makes a patch: scales the map tile `decal` to the size in `key`, and keeps the square that `key` names.
    ///
    /// If that square is fully transparent, no pixels are stored.
    fn new(decal: &Arc<Decal>, key: &PatchKey) -> Self {
        let size = (key.decal_size - key.corner).min(IVec2::splat(PATCH_SIDE)).as_uvec2();
        let image = resample(decal, key.decal_size, key.corner, size, key.mirrored);
        let rows: Vec<PatchRow> = image.pixels.chunks(image.size.x as usize).map(PatchRow::summarize).collect();
        if rows.iter().all(|row| row.start >= row.end) {
            return Self { image: Arc::default(), rows: Vec::new(), _decal: Arc::downgrade(decal) };
        }
        Self { image: Arc::new(image), rows, _decal: Arc::downgrade(decal) }
    }
}

impl PatchRow {
    /// Finds the first and last visible pixels in a row, and how opaque the pixels between them are.
    fn summarize(pixels: &[Color]) -> Self {
        let is_visible = |color: &Color| color.alpha() > 0;
        let start = pixels.iter().position(is_visible).unwrap_or(0);
        let end = pixels.iter().rposition(is_visible).map_or(0, |last| last + 1);
        let opacity_of = |color: &Color| match color.alpha() {
            u8::MAX => RowOpacity::Opaque,
            0 => RowOpacity::WithHoles,
            _ => RowOpacity::Translucent,
        };
        let opacity = pixels[start..end].iter().map(opacity_of).max().unwrap_or(RowOpacity::Opaque);
        Self { start: start as u8, end: end as u8, opacity }
    }
}
