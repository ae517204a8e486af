//! In a dark level, hides what no entity's glow reaches.

use glam::{IVec2, Vec2, vec2};

use crate::engine::{Color, Picture, Rect};
use crate::rules::{Area, GameState, PIXEL, TILE, pixels};

/// Light falls in squares this many pixels wide, and in this many shades.
const GRAIN: f32 = 16.0 / 3.0;
const SHADES: f32 = 12.0;
const DEEPEST: f32 = 0.86;

/// The glows near a view.
pub struct Lights(Vec<(Vec2, f32)>);

impl Lights {
    pub fn new(state: &GameState, visible: Area, fraction: f32) -> Self {
        let glows = state.near_including_dormant(visible.grown(IVec2::splat(8 * TILE))).filter_map(|entity| {
            let radius = (state.level().part(entity.id).appearance.glow)(entity);
            let centre = entity.body().rect().centre() - pixels(entity.moved) * (1.0 - fraction);
            let reaches = radius > 0 && entity.body().grown(IVec2::splat(radius)).overlaps(visible);
            reaches.then_some((centre, radius as f32 / PIXEL as f32))
        });
        Self(glows.collect())
    }

    /// 0 in full light, 1 out of all light.
    pub fn gloom(&self, point: Vec2) -> f32 {
        let nearest = self.0.iter().map(|&(centre, radius)| point.distance_squared(centre) / (radius * radius));
        ((nearest.fold(2.0, f32::min).sqrt() - 0.5) / 0.7).clamp(0.0, 1.0)
    }

    /// Covers `visible`, which is in the level's pixels.
    pub fn shade(&self, picture: &mut Picture, visible: Rect) {
        let (first, last) = ((visible.min / GRAIN).floor().as_ivec2(), (visible.max / GRAIN).ceil().as_ivec2());
        for row in first.y..last.y {
            let shade = |column: i32| (self.gloom((vec2(column as f32, row as f32) + 0.5) * GRAIN) * SHADES).round();
            let shades: Vec<f32> = (first.x..last.x).map(shade).collect();
            let mut column = first.x;
            for run in shades.chunk_by(|one, other| one == other) {
                let corner = |column: i32, row: i32| vec2(column as f32, row as f32) * GRAIN;
                let rect = Rect { min: corner(column, row), max: corner(column + run.len() as i32, row + 1) };
                picture.fill(rect, Color::BLACK.faded(DEEPEST * run[0] / SHADES));
                column += run.len() as i32;
            }
        }
    }
}
