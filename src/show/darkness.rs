//! Darkens a dark level everywhere but around the entities that glow.

use glam::{IVec2, Vec2, vec2};

use super::TILE_PIXELS;
use crate::engine::{Color, Picture, Rect};
use crate::rules::{Area, GameState, PIXEL, TILE, pixels};

/// Darkness is drawn in squares of this many level pixels.
const SQUARE_SIZE: f32 = TILE_PIXELS / 3.0;
/// The number of steps between full light and full darkness.
const SHADE_COUNT: f32 = 12.0;
/// The opacity of full darkness.
const MAX_OPACITY: f32 = 0.86;
/// Entities that are further than this outside the view are not checked for a glow.
const SEARCH_MARGIN: IVec2 = IVec2::splat(8 * TILE);

/// The glow of one entity, in level pixels.
struct Light {
    centre: Vec2,
    radius: f32,
}

/// The lights that shine into the visible part of a level.
pub struct Lights(Vec<Light>);

impl Lights {
    /// Collects the lights of a dark level: one for each glowing entity whose light reaches the `visible` area.
    ///
    /// `tick_fraction` places them between ticks: 0 is the previous tick, and 1 is `state`.
    pub fn new(state: &GameState, visible: Area, tick_fraction: f32) -> Self {
        let mut lights = Vec::new();
        for entity in state.near_including_dormant(visible.grown(SEARCH_MARGIN)) {
            let radius = (state.level().part(entity.id).appearance.glow)(entity);
            if radius > 0 && entity.body().grown(IVec2::splat(radius)).overlaps(visible) {
                let centre = entity.body().rect().centre() - pixels(entity.moved) * (1.0 - tick_fraction);
                lights.push(Light { centre, radius: radius as f32 / PIXEL as f32 });
            }
        }
        Self(lights)
    }

    /// Returns how dark it is at `point`, from 0 in full light to 1 in full darkness. A light is at full strength out
    /// to half of its radius, and fades to nothing at 1.2 times its radius.
    pub fn darkness_at(&self, point: Vec2) -> f32 {
        // Distances are measured in radii, and stay squared until the nearest is known. Any value from 2 up is fully
        // dark.
        let mut nearest_squared = 2.0_f32;
        for light in &self.0 {
            nearest_squared = nearest_squared.min(point.distance_squared(light.centre) / (light.radius * light.radius));
        }
        ((nearest_squared.sqrt() - 0.5) / 0.7).clamp(0.0, 1.0)
    }

    /// Covers the `visible` part of the level, given in level pixels, with translucent black squares that are darker
    /// further from the lights. Neighbouring squares of the same shade are merged into one rectangle.
    pub fn draw_darkness(&self, picture: &mut Picture, visible: Rect) {
        let first = (visible.min / SQUARE_SIZE).floor().as_ivec2();
        let end = (visible.max / SQUARE_SIZE).ceil().as_ivec2();
        let corner = |column: i32, row: i32| vec2(column as f32, row as f32) * SQUARE_SIZE;
        let centre = |column: i32, row: i32| (vec2(column as f32, row as f32) + 0.5) * SQUARE_SIZE;
        for row in first.y..end.y {
            let shade_at = |column| (self.darkness_at(centre(column, row)) * SHADE_COUNT).round();
            let shades: Vec<f32> = (first.x..end.x).map(shade_at).collect();
            let mut column = first.x;
            for run in shades.chunk_by(|left, right| left == right) {
                let run_end = column + run.len() as i32;
                let rect = Rect { min: corner(column, row), max: corner(run_end, row + 1) };
                picture.fill(rect, Color::BLACK.faded(MAX_OPACITY * run[0] / SHADE_COUNT));
                column = run_end;
            }
        }
    }
}
