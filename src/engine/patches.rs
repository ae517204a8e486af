//! Decals at the size that a device shows them. Each is resampled once, so a frame only copies pixels, and nothing
//! shimmers as it moves. A large one is made a patch at a time, as it comes into view.

use std::sync::{Arc, Weak};

use glam::{DVec2, IVec2, UVec2, Vec4, dvec2, ivec2, uvec2};
use rustc_hash::FxHashMap;

use super::decal::{CENTRE, Decal};
use super::{Color, Decals, Image, Rect};

/// Of a patch, in pixels.
const SIDE: i32 = 128;
/// When so many pixels have been shown, the patches that weren't among them are forgotten.
const GENERATION: usize = 16_000_000;
/// Along each side of a pixel.
const MOST_SAMPLES: f64 = 8.0;

/// What a painter keeps between frames so as to paint [`Decals`] fast.
#[derive(Default)]
pub struct Patches {
    recent: FxHashMap<Key, Patch>,
    older: FxHashMap<Key, Patch>,
    recent_pixels: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    address: usize,
    size: IVec2,
    corner: IVec2,
    mirrored: bool,
}

pub(crate) struct Patch {
    pub image: Arc<Image>,
    pub rows: Vec<Row>,
    /// Keeps another decal from being given its address.
    _decal: Weak<Decal>,
}

/// The columns outside which a row is clear, and what is between them.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub from: u8,
    pub to: u8,
    pub cover: Cover,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cover {
    Opaque,
    Holed,
    Translucent,
}

/// The part of a patch that shows, and where.
pub(crate) struct Showing {
    pub source: UVec2,
    pub target: UVec2,
    pub size: UVec2,
}

impl Patches {
    /// Calls `put`, from back to front, with each patch of `decals` that is on a screen of `size` pixels.
    #[inline(always)]
    pub(crate) fn each(&mut self, decals: &Decals, scale: f32, size: UVec2, mut put: impl FnMut(&Patch, Showing)) {
        let (shift, _) = Rect { min: decals.shift, max: decals.shift }.pixels(scale);
        let (least, most) = decals.clip.pixels(scale);
        let (least, most) = (least.max(IVec2::ZERO) - shift, most.min(size.as_ivec2()) - shift);
        for (decal, area) in &decals.boxes {
            let (min, max) = area.pixels(scale);
            let (from, to) = (min.max(least) - min, max.min(most) - min);
            if from.cmpge(to).any() {
                continue;
            }
            for row in from.y / SIDE..=(to.y - 1) / SIDE {
                for column in from.x / SIDE..=(to.x - 1) / SIDE {
                    let (address, corner) = (Arc::as_ptr(decal).addr(), ivec2(column, row) * SIDE);
                    let patch = self.get(decal, Key { address, size: max - min, corner, mirrored: decals.mirrored });
                    let (from, to) = (from.max(corner), to.min(corner + SIDE));
                    let [source, target, size] = [from - corner, shift + min + from, to - from].map(|it| it.as_uvec2());
                    if !patch.rows.is_empty() {
                        put(patch, Showing { source, target, size });
                    }
                }
            }
        }
    }

    fn get(&mut self, decal: &Arc<Decal>, key: Key) -> &Patch {
        if self.recent_pixels > GENERATION {
            (self.older, self.recent_pixels) = (std::mem::take(&mut self.recent), 0);
        }
        self.recent.entry(key).or_insert_with_key(|key| {
            let patch = self.older.remove(key).unwrap_or_else(|| Patch::new(decal, key));
            self.recent_pixels += patch.image.pixels.len().max(SIDE as usize);
            patch
        })
    }
}

impl Patch {
    /// One that is all clear has no pixels and no rows.
    fn new(decal: &Arc<Decal>, key: &Key) -> Self {
        let image = resample(decal, key);
        let rows: Vec<Row> = image.pixels.chunks(image.size.x as usize).map(Row::of).collect();
        let (image, rows) = if rows.iter().any(|row| row.from < row.to) { (image, rows) } else { Default::default() };
        Self { image: image.into(), rows, _decal: Arc::downgrade(decal) }
    }
}

impl Row {
    fn of(pixels: &[Color]) -> Self {
        let shows = |color: &Color| color.0[3] > 0;
        let to = pixels.iter().rposition(shows).map_or(0, |last| last + 1);
        let from = pixels.iter().position(shows).unwrap_or(0);
        let cover = |color: &Color| match color.0[3] {
            u8::MAX => Cover::Opaque,
            0 => Cover::Holed,
            _ => Cover::Translucent,
        };
        Self {
            from: from as u8,
            to: to as u8,
            cover: pixels[from..to].iter().map(cover).max().unwrap_or(Cover::Opaque),
        }
    }
}

/// What is enlarged keeps its hard pixels. What is reduced or turned takes the mean of all that a pixel covers.
fn resample(decal: &Decal, key: &Key) -> Image {
    let (whole, size) = (key.size.as_dvec2(), (key.size - key.corner).min(IVec2::splat(SIDE)).as_uvec2());
    let samples = |axis: usize| {
        let step = decal.to_cut.matrix2.col(axis) * decal.cut.size * decal.copies[axis] / whole[axis];
        let (covered, is_turned) = (step.length() - 1e-6, step.abs().min_element() > 1e-6);
        let count = if covered <= 1.0 || covered.fract() > 0.999 { covered } else { covered * 2.0 };
        count.ceil().max(if is_turned { 2.0 } else { 1.0 }).min(MOST_SAMPLES) as u32
    };
    let count = uvec2(samples(0), samples(1));
    // Each sample's place along one side of the box, from 0 to 1.
    let [columns, rows] = [0, 1].map(|axis| {
        let place = |sample: u32| {
            let along =
                (f64::from(key.corner[axis]) + (f64::from(sample) + CENTRE) / f64::from(count[axis])) / whole[axis];
            if key.mirrored && axis == 0 { 1.0 - along } else { along }
        };
        Vec::from_iter((0..size[axis] * count[axis]).map(place))
    });
    let mut pixels = Vec::with_capacity(size.element_product() as usize);
    for rows in rows.chunks(count.y as usize) {
        pixels.extend(columns.chunks(count.x as usize).map(|columns| match (columns, rows) {
            (&[x], &[y]) if decal.tint == Vec4::ONE => decal.color_at(dvec2(x, y)).unwrap_or_default(),
            _ => mean(decal, columns, rows),
        }));
    }
    Image { size, pixels }
}

/// Weighted by opacity, so that the colour of a clear pixel leaves no fringe.
fn mean(decal: &Decal, columns: &[f64], rows: &[f64]) -> Color {
    let mut sum = Vec4::ZERO;
    for point in rows.iter().flat_map(|&y| columns.iter().map(move |&x| DVec2::new(x, y))) {
        let color = Vec4::from(decal.color_at(point).unwrap_or_default().0.map(f32::from));
        sum += color.with_w(1.0) * color.w;
    }
    let mean = (sum / sum.w.max(1.0)).with_w(sum.w / (columns.len() * rows.len()) as f32);
    Color((mean * decal.tint + 0.5).to_array().map(|channel| channel as u8))
}
