//! From a drawing in its editor's pixels to art in the level's.

use std::{rc::Rc, sync::Arc};

use glam::{DVec2, IVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::drawing::{DrawnLayer, DrawnParallax, Frame, MapDrawing, Sprite, upright};
use crate::engine::{Color, Decal, Rect};
use crate::format::image::blend::Blend;
use crate::format::image::colors::{CLEAR, from_shares, to_shares};
use crate::format::map::model::{CELL_PIXELS, EditorMap};
use crate::rules::{AnimatedTile, Area, Art, ArtLayer, Parallax, PlacedTile, RoomArt};

/// A smaller picture that repeats is drawn several at a time.
const LEAST_PERIOD: f64 = 64.0;
/// Beyond this a length isn't exact to a pixel.
const FURTHEST: f64 = 16e6;

/// A motif and the corners of its box, from a sprite's place.
type Boxed = (Arc<AnimatedTile>, [DVec2; 2]);

pub struct Stager {
    /// A point of the drawing is at `point * scale + shift` in the level.
    scale: DVec2,
    shift: DVec2,
    bounds: Rect,
    by_address: FxHashMap<*const Frame, Option<Boxed>>,
    /// Those that look alike are one, so that a painter resamples them once.
    by_look: FxHashMap<Vec<u64>, Arc<AnimatedTile>>,
}

impl MapDrawing {
    /// The background colour. With none, the top of a backdrop that goes on sideways is carried on up and down.
    fn sky(&self) -> Color {
        let backdrop = self.layers.first().filter(|layer| layer.repeats.x && self.background == CLEAR);
        let frame = backdrop.and_then(|layer| layer.sprites.first()).map(|sprite| &sprite.frames[0]);
        let top = frame.and_then(|frame| Some(to_shares(frame.cut.color_at(DVec2::ZERO)?) * frame.tint));
        top.map(from_shares).filter(|color| color.is_opaque()).unwrap_or(self.background)
    }

    /// All of it, in its layers.
    pub fn as_drawn(&self, map: &EditorMap) -> Art {
        let mut stager = Stager::new(self, map, 0);
        let layers = self.layers.iter().filter_map(|layer| {
            let pictures = layer.sprites.iter().filter_map(|sprite| stager.place(layer, sprite)).collect();
            stager.layer(layer, pictures)
        });
        let layers = layers.collect();
        stager.art(self, layers)
    }
}

impl Stager {
    /// For a level that has `sky` rows above the map.
    pub fn new(drawing: &MapDrawing, map: &EditorMap, sky: i32) -> Self {
        let (scale, sky) = (CELL_PIXELS / map.cell_size, IVec2::Y * sky);
        Self {
            scale,
            shift: drawing.origin * scale + (sky.as_dvec2() - map.infinite_origin.unwrap_or_default()) * CELL_PIXELS,
            bounds: map.terrain.bounds().union(Area::of_cell(map.terrain.size() - 1 + sky)).rect(),
            by_address: FxHashMap::default(),
            by_look: FxHashMap::default(),
        }
    }

    /// Art that has just these layers.
    pub fn art(&self, drawing: &MapDrawing, layers: Vec<ArtLayer>) -> Art {
        let panel = RoomArt { corner: Vec2::ZERO, bounds: self.bounds, background: drawing.sky(), layers };
        Art { rooms: vec![panel], notes: drawing.notes.clone(), ..Art::default() }
    }

    pub fn point(&self, point: DVec2) -> DVec2 {
        point * self.scale + self.shift
    }

    /// None if it has no area, or is out of all reach.
    pub fn place(&mut self, layer: &DrawnLayer, sprite: &Sprite) -> Option<PlacedTile> {
        let (by_look, scale) = (&mut self.by_look, self.scale);
        let known = self.by_address.entry(Rc::as_ptr(&sprite.frames).cast());
        let (motif, corners) = known.or_insert_with(|| motif(&sprite.frames, layer, scale, by_look)).clone()?;
        let [min, max] = corners.map(|corner| self.point(sprite.at + corner));
        let is_near = min.abs().max(max.abs()).cmplt(DVec2::splat(FURTHEST)).all();
        is_near.then(|| PlacedTile { tile: motif, area: Rect { min: min.as_vec2(), max: max.as_vec2() } })
    }

    /// None if it has no pictures.
    pub fn layer(&self, layer: &DrawnLayer, pictures: Vec<PlacedTile>) -> Option<ArtLayer> {
        let DrawnParallax { drift, origin, scale } = layer.parallax;
        let parallax = match drift == DVec2::ZERO {
            true => Parallax::NONE,
            false => Parallax {
                drift: drift.as_vec2().clamp(Vec2::splat(-100.0), Vec2::splat(100.0)),
                origin: self.point(origin).clamp(DVec2::splat(-FURTHEST), DVec2::splat(FURTHEST)).as_vec2(),
                scale: scale.clamp(0.01, 100.0) as f32,
            },
        };
        (!pictures.is_empty()).then(|| ArtLayer::new(pictures, layer.repeats, parallax))
    }
}

fn motif(
    frames: &[Frame],
    layer: &DrawnLayer,
    scale: DVec2,
    known: &mut FxHashMap<Vec<u64>, Arc<AnimatedTile>>,
) -> Option<Boxed> {
    let (min, max) = frames.iter().map(Frame::bounds).reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))?;
    if !frames.iter().all(|frame| frame.placement.matrix2.determinant().is_normal()) {
        return None;
    }
    let copies = DVec2::select(layer.repeats, (LEAST_PERIOD / ((max - min) * scale)).ceil(), DVec2::ONE);
    // A blend mode needs what lies below, which a GPU doesn't give. Half of the layer lets that show at least.
    let fade = Vec4::ONE.with_w(if layer.blend == Blend::Normal { 1.0 } else { 0.5 });
    let (mut decals, mut end) = (Vec::new(), 0_u64);
    for Frame { cut, placement, tint, milliseconds } in frames {
        let to_cut = placement.inverse() * upright(min, max - min);
        // A frame of no length holds for good.
        end = if *milliseconds == 0 { u64::MAX } else { end.saturating_add((*milliseconds).into()) };
        decals.push((Arc::new(Decal { cut: cut.clone(), to_cut, copies, tint: *tint * fade }), end));
    }
    let look = decals.iter().flat_map(|(decal, end)| {
        let Decal { cut, to_cut, copies, tint } = &**decal;
        let lengths = [cut.corner, cut.size, *copies].into_iter().flat_map(|it| it.to_array());
        let numbers = lengths.chain(to_cut.to_cols_array()).chain(tint.to_array().map(f64::from));
        numbers.map(f64::to_bits).chain([Arc::as_ptr(&cut.image).addr() as u64, *end])
    });
    let motif = known.entry(look.collect()).or_insert_with(|| AnimatedTile(decals).into()).clone();
    Some((motif, [min, DVec2::select(layer.repeats, min + (max - min) * copies, max)]))
}
