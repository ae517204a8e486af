//! Where the player looks. The camera leads a run and holds still through a jump.

use glam::{Vec2, vec2};

use crate::engine::{Medium, Rect, Text, Viewport};
use crate::rules::{Area, GameState, PIXEL, pixels};

// In the level's pixels.
const LEAD: f32 = 56.0;
/// How far he can rise and sink from his last footing before the camera goes with him.
const SLACK: (f32, f32) = (60.0, 12.0);
/// Further than this, the camera cuts and doesn't glide.
const CUT: f32 = 480.0;
/// Over this distance the camera eases to a stop at a level's edge.
const EASE: f32 = 24.0;
/// The most that the camera trails him, however fast he goes.
const TRAIL: Vec2 = vec2(96.0, 80.0);

#[derive(Clone, Debug)]
pub struct Camera {
    previous: Vec2,
    centre: Vec2,
    lead: f32,
    footing: f32,
    /// Whether it has been looking away, and may glide back from afar.
    away: bool,
}

impl Camera {
    pub fn new(state: &GameState) -> Self {
        let guy = state.guy().body().rect().centre();
        Self { previous: guy, centre: guy, lead: 0.0, footing: guy.y, away: false }
    }

    /// Moves on by a tick.
    pub fn follow(&mut self, state: &GameState) {
        let guy = state.guy();
        let at = guy.body().rect().centre();
        let pace = (guy.velocity.x as f32 / state.level().tuning().run_speed as f32).clamp(-1.0, 1.0);
        self.lead += (LEAD * pace - self.lead) * 0.035 * pace.abs();
        self.footing = if guy.grounded { at.y } else { self.footing.clamp(at.y - SLACK.1, at.y + SLACK.0) };

        let focuses = state.awake().iter().filter_map(|entity| (state.level().part(entity.id).focus)(entity));
        self.previous = self.centre;
        if let Some(focus) = focuses.min_by_key(|focus| focus.to_array()) {
            self.centre = self.centre.lerp(pixels(focus), 0.05);
            self.away = true;
        } else if self.centre.distance(at) > CUT && !self.away {
            *self = Self::new(state);
        } else {
            let close = (self.centre - at).abs().cmple(TRAIL).all();
            self.centre += (vec2(at.x + self.lead, self.footing) - self.centre) * vec2(0.14, 0.1);
            if close {
                self.centre = self.centre.clamp(at - TRAIL, at + TRAIL);
                self.away = false;
            }
        }
    }

    pub fn lens(&self, bounds: Area, viewport: Viewport, fraction: f32, shake: Vec2) -> Lens {
        let size = bounds.rect().size();
        let scale = zoom(size, viewport);
        let half = viewport.size / scale / 2.0;
        let wanted = self.previous.lerp(self.centre, fraction);
        let centre = vec2(within(wanted.x, half.x, size.x), within(wanted.y, half.y, size.y)) + shake;
        // Whole steps keep the edges of still things from shimmering.
        let step = match viewport.medium {
            Medium::Pixels => Vec2::splat(0.5),
            Medium::Blocks => Vec2::splat(Text::CELL.x),
            Medium::Glyphs => Text::CELL,
        };
        Lens { scale, offset: ((viewport.size / 2.0 - centre * scale) / step).round() * step, viewport }
    }
}

/// `centre` kept `half` a view from both ends of a level of `length`, with no jolt on reaching the limit.
fn within(centre: f32, half: f32, length: f32) -> f32 {
    let freedom = (length / 2.0 - half).max(0.0);
    let (away, ease) = ((centre - length / 2.0).abs(), EASE.min(freedom));
    let eased = (away - freedom + ease).clamp(0.0, 2.0 * ease);
    let allowed = (away.min(freedom + ease) - eased * eased / (4.0 * ease).max(f32::EPSILON)).min(freedom);
    length / 2.0 + allowed.copysign(centre - length / 2.0)
}

/// A level that fits the view is shown whole, and a low or a narrow one is enlarged to fill it.
fn zoom(level: Vec2, viewport: Viewport) -> Vec2 {
    let fit = viewport.size / level;
    match viewport.medium {
        Medium::Pixels => {
            let with_a_margin = (viewport.size / (level + 16.0)).min_element().min(2.0);
            let zoom = if fit.min_element() >= 1.0 { with_a_margin } else { fit.y.min(1.5).max(fit.x.min(1.25)) };
            Vec2::splat((zoom.max(1.0) * 4.0).floor() / 4.0)
        }
        // At least three blocks to a tile, and about 30 x 17 tiles in view.
        Medium::Blocks => {
            Vec2::splat(((viewport.size / vec2(480.0, 272.0)).min_element() * 2.0).floor().max(3.0) / 2.0)
        }
        Medium::Glyphs => Text::CELL / 16.0,
    }
}

/// Takes the level's pixels to the picture's units.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// The picture's units in one of the level's pixels. The two differ only for glyphs.
    pub scale: Vec2,
    /// Where the level's top left corner is in the picture.
    pub offset: Vec2,
    /// What is being filled.
    pub viewport: Viewport,
}

impl Lens {
    /// Where a point of the level is in the picture.
    pub fn point(self, point: Vec2) -> Vec2 {
        point * self.scale + self.offset
    }

    /// Where a rectangle of the level is in the picture.
    pub fn rect(self, rect: Rect) -> Rect {
        Rect { min: self.point(rect.min), max: self.point(rect.max) }
    }

    /// What can be seen of the level, in its pixels.
    pub fn visible(self) -> Rect {
        Rect { min: -self.offset / self.scale, max: (self.viewport.size - self.offset) / self.scale }
    }

    /// The same in units.
    pub fn visible_area(self) -> Area {
        let Rect { min, max } = self.visible();
        Area { min: (min * PIXEL as f32).floor().as_ivec2(), max: (max * PIXEL as f32).ceil().as_ivec2() }
    }
}
