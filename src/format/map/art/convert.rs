//! Converts a drawing, in the editor's pixels, to [`Art`], in the level's pixels.

use std::rc::Rc;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::drawing::{DrawnLayer, MapDrawing, MapSprite, SpriteFrame, box_placement};
use crate::engine::{Color, Decal, Rect};
use crate::format::image::blend::BlendMode;
use crate::format::image::colors::{from_fractions, to_fractions};
use crate::format::map::model::art::LayerParallax;
use crate::format::map::model::{CELL_PIXELS, EditorMap, union_of_boxes};
use crate::rules::{AnimatedTile, Area, Art, ArtLayer, Parallax, PlacedTile, RoomArt, TileFrame};

/// A repeating picture that is smaller than this, in the level's pixels, is drawn in groups of several copies.
const MIN_REPEAT_SIZE: f64 = 64.0;
/// Beyond this distance from zero, an `f32` can't hold a position to the nearest pixel.
const MAX_COORDINATE: f64 = 16e6;
/// Parallax is clamped to these limits, so that a damaged map can't make a layer infinitely large or small.
const MAX_PARALLAX: f32 = 100.0;
const MIN_PARALLAX_SCALE: f64 = 0.01;
/// Blend modes aren't supported during play. A layer that has one is drawn at this opacity, so that what is below
/// shows.
const BLENDED_LAYER_OPACITY: f32 = 0.5;

/// Converts all the layers of `drawing`, which shows `map`, to art in the level's pixels. Every tile stays in its
/// layer.
pub fn convert_drawing(drawing: &MapDrawing, map: &EditorMap) -> Art {
    let mut converter = ArtConverter::new(drawing, map, 0);
    let mut layers = Vec::new();
    for layer in &drawing.layers {
        let tiles = layer.sprites.iter().filter_map(|sprite| converter.convert_sprite(layer, sprite)).collect();
        layers.extend(converter.make_layer(layer, tiles));
    }
    converter.make_art(drawing, layers)
}

/// Converts the parts of one drawing to the level's pixels.
pub struct ArtConverter {
    /// A point of the drawing is at `point * scale + offset` in the level.
    scale: DVec2,
    offset: DVec2,
    /// The level's rectangle.
    bounds: Rect,
    /// What each list of frames became, by its address. Many sprites share one list.
    by_address: FxHashMap<*const SpriteFrame, Option<ConvertedFrames>>,
    /// Tiles that look the same are shared even between layers, so that a painter resamples them only once.
    by_appearance: FxHashMap<Vec<u64>, Arc<AnimatedTile>>,
}

/// A sprite's frames as a tile, with the corners of its box in the editor's pixels, relative to the sprite's position.
#[derive(Clone)]
struct ConvertedFrames {
    tile: Arc<AnimatedTile>,
    min: DVec2,
    max: DVec2,
}

impl ArtConverter {
    /// Makes a converter for `drawing`, which shows `map`, in a level that has `sky_rows` empty rows added above the
    /// map.
    pub fn new(drawing: &MapDrawing, map: &EditorMap, sky_rows: i32) -> Self {
        let scale = CELL_PIXELS / map.cell_size;
        let sky = IVec2::Y * sky_rows;
        let offset_in_cells = sky.as_dvec2() - map.infinite_origin.unwrap_or_default();
        let last_cell = map.terrain.size() - 1 + sky;
        Self {
            scale,
            offset: drawing.origin * scale + offset_in_cells * CELL_PIXELS,
            bounds: map.terrain.bounds().union(Area::of_cell(last_cell)).rect(),
            by_address: FxHashMap::default(),
            by_appearance: FxHashMap::default(),
        }
    }

    /// Converts a point of the drawing, in the editor's pixels, to the level's pixels.
    pub fn to_level_pixels(&self, point: DVec2) -> DVec2 {
        point * self.scale + self.offset
    }

    /// Converts one `sprite` of `layer` to a tile placed in the level's pixels.
    ///
    /// Returns `None` if the sprite has no area, or is too far away to be placed exactly.
    pub fn convert_sprite(&mut self, layer: &DrawnLayer, sprite: &MapSprite) -> Option<PlacedTile> {
        let cached = self.by_address.entry(Rc::as_ptr(&sprite.frames).cast());
        let converted =
            cached.or_insert_with(|| convert_frames(&sprite.frames, layer, self.scale, &mut self.by_appearance));
        let ConvertedFrames { tile, min, max } = converted.clone()?;
        let min = self.to_level_pixels(sprite.position + min);
        let max = self.to_level_pixels(sprite.position + max);
        let is_in_range = min.abs().max(max.abs()).cmplt(DVec2::splat(MAX_COORDINATE)).all();
        is_in_range.then(|| PlacedTile { tile, area: Rect { min: min.as_vec2(), max: max.as_vec2() } })
    }

    /// Makes a layer of art that holds `tiles`, with the parallax and repetition of `layer`. Returns `None` if there
    /// are no tiles.
    pub fn make_layer(&self, layer: &DrawnLayer, tiles: Vec<PlacedTile>) -> Option<ArtLayer> {
        if tiles.is_empty() {
            return None;
        }
        Some(ArtLayer::new(tiles, layer.repeats, self.convert_parallax(layer.parallax)))
    }

    /// Makes the art for one room from its converted `layers`, with the background colour and the notes of `drawing`.
    pub fn make_art(&self, drawing: &MapDrawing, layers: Vec<ArtLayer>) -> Art {
        let room = RoomArt { corner: Vec2::ZERO, bounds: self.bounds, background: sky_color(drawing), layers };
        Art { rooms: vec![room], notes: drawing.notes.clone(), ..Art::default() }
    }

    /// Converts a layer's parallax from the editor's pixels to the level's, and clamps it to sensible limits.
    fn convert_parallax(&self, parallax: LayerParallax) -> Parallax {
        if parallax.drift == DVec2::ZERO {
            return Parallax::NONE;
        }
        let origin = self.to_level_pixels(parallax.origin);
        Parallax {
            drift: parallax.drift.as_vec2().clamp(Vec2::splat(-MAX_PARALLAX), Vec2::splat(MAX_PARALLAX)),
            origin: origin.clamp(DVec2::splat(-MAX_COORDINATE), DVec2::splat(MAX_COORDINATE)).as_vec2(),
            scale: parallax.scale.clamp(MIN_PARALLAX_SCALE, MAX_PARALLAX.into()) as f32,
        }
    }
}

/// Returns the colour to show behind a map's art, which is usually the map's background colour.
///
/// If the map has none and its back layer is an image that repeats sideways, that image is probably a sky. Then the
/// colour of its top left pixel is used, provided that it is opaque.
fn sky_color(drawing: &MapDrawing) -> Color {
    if drawing.background == Color::TRANSPARENT
        && let Some(layer) = drawing.layers.first()
        && layer.repeats.x
        && let Some(sprite) = layer.sprites.first()
        && let Some(top_left) = sprite.frames[0].region.color_at(DVec2::ZERO)
    {
        let tinted = from_fractions(to_fractions(top_left) * sprite.frames[0].tint);
        if tinted.is_opaque() {
            return tinted;
        }
    }
    drawing.background
}

/// Converts the `frames` of a sprite in `layer` to an animated tile, in which every frame fills the same upright box.
///
/// `scale` converts the editor's pixels to the level's. An identical tile in `by_appearance` is reused, and a new one
/// is added to it. Returns `None` if any frame has no area.
fn convert_frames(
    frames: &[SpriteFrame],
    layer: &DrawnLayer,
    scale: DVec2,
    by_appearance: &mut FxHashMap<Vec<u64>, Arc<AnimatedTile>>,
) -> Option<ConvertedFrames> {
    if !frames.iter().all(SpriteFrame::has_area) {
        return None;
    }
    let (min, max) = union_of_boxes(frames.iter().map(SpriteFrame::bounds))?;
    let size = max - min;
    // A tiny picture that repeats is drawn as a group of several copies, so that fewer tiles fill the screen.
    let copies = DVec2::select(layer.repeats, (MIN_REPEAT_SIZE / (size * scale)).ceil(), DVec2::ONE);
    let opacity = if layer.blend_mode == BlendMode::Normal { 1.0 } else { BLENDED_LAYER_OPACITY };

    let mut tile_frames = Vec::new();
    let mut end_ms = 0_u64;
    for frame in frames {
        let decal = Decal {
            region: frame.region.clone(),
            box_to_region: frame.placement.inverse() * box_placement(min, size),
            copies,
            tint: frame.tint * Vec4::ONE.with_w(opacity),
        };
        // A frame with no duration is shown for ever.
        end_ms = if frame.milliseconds == 0 { u64::MAX } else { end_ms.saturating_add(frame.milliseconds.into()) };
        tile_frames.push(TileFrame { decal: Arc::new(decal), end_ms });
    }
    let shared = by_appearance.entry(appearance_key(&tile_frames));
    let tile = shared.or_insert_with(|| Arc::new(AnimatedTile { frames: tile_frames })).clone();
    Some(ConvertedFrames { tile, min, max: DVec2::select(layer.repeats, min + size * copies, max) })
}

/// Returns a hashable key that is equal for two animations only if they look the same. Floats are compared by their
/// bits, and images by their address.
fn appearance_key(frames: &[TileFrame]) -> Vec<u64> {
    let mut key = Vec::new();
    for TileFrame { decal, end_ms } in frames {
        let Decal { region, box_to_region, copies, tint } = &**decal;
        for vector in [region.corner, region.size, *copies] {
            key.extend(vector.to_array().map(f64::to_bits));
        }
        key.extend(box_to_region.to_cols_array().map(f64::to_bits));
        key.extend(tint.to_array().map(|channel| u64::from(channel.to_bits())));
        key.push(Arc::as_ptr(&region.image).addr() as u64);
        key.push(*end_ms);
    }
    key
}
