//! What a kind draws with.

use glam::Vec2;

use crate::engine::{Color, Picture, Rect};
use crate::rules::{Entity, Figure, GameState, Palette, Stamp, pixels};

/// A line that someone says.
#[derive(Clone, Debug, PartialEq)]
pub struct Speech {
    /// The words. The view wraps them.
    pub text: String,
    /// The point in the level that they float above; without one they go near the top of the screen.
    pub above: Option<Vec2>,
}

/// A line in the corner of the screen.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Badge {
    pub text: String,
    pub color: Color,
    /// How many are lit, and how many there are.
    pub pips: (u32, u32),
}

/// Draws entities, in the level's pixels, at a moment between two ticks.
pub struct Pen<'a> {
    /// The level's colours.
    pub palette: Palette,
    /// The world being drawn.
    pub state: &'a GameState,
    pub(crate) picture: Picture,
    pub(crate) speech: Vec<Speech>,
    pub(crate) badges: Vec<Badge>,
    /// Ticks before `state` that the picture shows.
    lag: f32,
}

impl<'a> Pen<'a> {
    pub(crate) fn new(state: &'a GameState, fraction: f32) -> Self {
        let palette = state.level().spec().look.palette;
        Self {
            palette,
            state,
            picture: Picture::default(),
            speech: Vec::new(),
            badges: Vec::new(),
            lag: 1.0 - fraction,
        }
    }

    /// Where an entity's body is at this moment.
    pub fn body(&self, entity: &Entity) -> Rect {
        entity.body().rect().moved(-pixels(entity.moved) * self.lag)
    }

    /// Seconds since `stamp`.
    pub fn age(&self, stamp: Stamp) -> f32 {
        (self.state.age(stamp) as f32 - self.lag).max(0.0) * self.state.delta_time().as_secs_f32()
    }

    /// Seconds since the run began.
    pub fn clock(&self) -> f32 {
        self.age(Stamp(0))
    }

    /// Which of `count` animation frames is showing, at 0.1 s each, in the entity's present mode.
    pub fn frame(&self, entity: &Entity, count: usize) -> usize {
        let ticks_per_frame = (self.state.level().tuning().ticks_per_second / 10).max(1);
        (self.state.age(entity.since) / ticks_per_frame) as usize % count.max(1)
    }

    /// Fills a rectangle.
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.picture.fill(rect, color);
    }

    /// Outlines a rectangle, inward.
    pub fn outline(&mut self, rect: Rect, width: f32, color: Color) {
        self.picture.outline(rect, width, color);
    }

    /// Shows a few words in the corner of the screen, as for something that he holds.
    pub fn badge(&mut self, text: &str, color: Color) {
        self.meter(text, 0, 0, color);
    }

    /// A badge with a row of pips: `lit` of `all`.
    pub fn meter(&mut self, text: &str, lit: u32, all: u32, color: Color) {
        self.badges.push(Badge { text: text.into(), color, pips: (lit, all) });
    }

    /// `figure`, as the guy's abilities would have it.
    pub fn styled(&self, guy: &Entity, mut figure: Figure) -> Figure {
        for (learnt, numbers) in self.state.abilities() {
            learnt.moves.style.iter().for_each(|style| style(guy, numbers, &mut figure));
        }
        figure
    }

    /// Shows words `above` a point, or with `None` near the top of the screen.
    pub fn say(&mut self, text: &str, above: Option<Vec2>) {
        self.speech.push(Speech { text: text.into(), above });
    }
}
