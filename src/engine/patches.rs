//! Decals at the size that a device shows them. Each is resampled once, so a frame only copies pixels, and nothing
//! shimmers as it moves. A large one is made a patch at a time, as it comes into view.

use std::sync::{Arc, Weak};

use glam::{IVec2, UVec2, ivec2};
use rustc_hash::FxHashMap;

use super::{Color, Decal, Decals, Image, Rect, resample::resample};

/// Of a patch, in pixels.
const SIDE: i32 = 128;
/// Each time that patches enough to fill so many screens have been shown, the others are forgotten.
const GENERATION: usize = 8;
/// In pixels. A smaller screen counts as this.
const LEAST_SCREEN: usize = 1280 * 720;

/// What a painter keeps between frames so as to paint [`Decals`] fast.
#[derive(Default)]
pub struct PatchCache {
    recent: FxHashMap<PatchId, Patch>,
    older: FxHashMap<PatchId, Patch>,
    recent_pixels: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct PatchId {
    address: usize,
    size: IVec2,
    corner: IVec2,
    mirrored: bool,
}

pub(crate) struct Patch {
    pub image: Arc<Image>,
    pub rows: Vec<PatchRow>,
    /// Keeps another decal from being given its address.
    _decal: Weak<Decal>,
}

/// The columns outside which a row is clear, and what is between them.
#[derive(Clone, Copy)]
pub(crate) struct PatchRow {
    pub from: u8,
    pub to: u8,
    pub cover: RowOpacity,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RowOpacity {
    Opaque,
    Holed,
    Translucent,
}

/// The part of a patch that shows, and where.
pub(crate) struct VisiblePatchArea {
    pub source: UVec2,
    pub target: UVec2,
    pub size: UVec2,
}

impl PatchCache {
    /// Calls `put`, from back to front, with each patch of `decals` that is on a screen of `size` pixels.
    #[inline(always)]
    pub(crate) fn for_each_visible(
        &mut self,
        decals: &Decals,
        scale: f32,
        size: UVec2,
        mut put: impl FnMut(&Patch, VisiblePatchArea),
    ) {
        let (shift, _) = Rect { min: decals.shift, max: decals.shift }.pixel_corners(scale);
        let (least, most) = decals.clip.pixel_corners(scale);
        let (least, most) = (least.max(IVec2::ZERO) - shift, most.min(size.as_ivec2()) - shift);
        let generation = GENERATION * (size.x as usize * size.y as usize).max(LEAST_SCREEN);
        for (decal, area) in &decals.boxes {
            let (min, max) = area.pixel_corners(scale);
            let (from, to) = (min.max(least) - min, max.min(most) - min);
            if from.cmpge(to).any() {
                continue;
            }
            for row in from.y / SIDE..=(to.y - 1) / SIDE {
                for column in from.x / SIDE..=(to.x - 1) / SIDE {
                    let (address, corner) = (Arc::as_ptr(decal).addr(), ivec2(column, row) * SIDE);
                    if self.recent_pixels > generation {
                        (self.older, self.recent_pixels) = (std::mem::take(&mut self.recent), 0);
                    }
                    let patch =
                        self.get(decal, PatchId { address, size: max - min, corner, mirrored: decals.mirrored });
                    let (from, to) = (from.max(corner), to.min(corner + SIDE));
                    let [source, target, size] = [from - corner, shift + min + from, to - from].map(|it| it.as_uvec2());
                    if !patch.rows.is_empty() {
                        put(patch, VisiblePatchArea { source, target, size });
                    }
                }
            }
        }
    }

    fn get(&mut self, decal: &Arc<Decal>, key: PatchId) -> &Patch {
        self.recent.entry(key).or_insert_with_key(|key| {
            let patch = self.older.remove(key).unwrap_or_else(|| Patch::new(decal, key));
            self.recent_pixels += patch.image.pixels.len().max(SIDE as usize);
            patch
        })
    }
}

impl Patch {
    /// One that is all clear has no pixels and no rows.
    fn new(decal: &Arc<Decal>, key: &PatchId) -> Self {
        let size = (key.size - key.corner).min(IVec2::splat(SIDE)).as_uvec2();
        let image = resample(decal, key.size, key.corner, size, key.mirrored);
        let rows: Vec<PatchRow> = image.pixels.chunks(image.size.x as usize).map(PatchRow::of).collect();
        let (image, rows) = if rows.iter().any(|row| row.from < row.to) { (image, rows) } else { Default::default() };
        Self { image: image.into(), rows, _decal: Arc::downgrade(decal) }
    }
}

impl PatchRow {
    fn of(pixels: &[Color]) -> Self {
        let shows = |color: &Color| color.0[3] > 0;
        let to = pixels.iter().rposition(shows).map_or(0, |last| last + 1);
        let from = pixels.iter().position(shows).unwrap_or(0);
        let cover = |color: &Color| match color.0[3] {
            u8::MAX => RowOpacity::Opaque,
            0 => RowOpacity::Holed,
            _ => RowOpacity::Translucent,
        };
        Self {
            from: from as u8,
            to: to as u8,
            cover: pixels[from..to].iter().map(cover).max().unwrap_or(RowOpacity::Opaque),
        }
    }
}
