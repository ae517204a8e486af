//! What a kind draws with.

use std::fmt;

use glam::Vec2;

use crate::engine::{Color, Picture, Rect};
use crate::rules::{Entity, Figure, GameState, Palette, Stamp, pixels};

/// The rate at which [`Pen::frame`] advances an animation.
const ANIMATION_FRAMES_PER_SECOND: u32 = 10;

/// A line of text that an entity says.
#[derive(Clone, Debug, PartialEq)]
pub struct Speech {
    /// The words. The view wraps them into lines.
    pub text: String,
    /// The point in the level that the words float above. With `None`, they go near the top of the screen.
    pub above: Option<Vec2>,
}

/// A line of text in the corner of the screen, with an optional row of pips beside it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Badge {
    pub text: String,
    pub color: Color,
    /// How many pips are lit, and how many there are.
    pub pips: (u32, u32),
}

/// Draws entities at a moment between two ticks. Its coordinates are the level's, in pixels.
pub struct Pen<'a> {
    /// The level's colours.
    pub palette: Palette,
    /// The state being drawn.
    pub state: &'a GameState,
    pub(crate) picture: Picture,
    pub(crate) speech: Vec<Speech>,
    pub(crate) badges: Vec<Badge>,
    /// How long before `state` the drawn moment is, as a fraction of a tick.
    lag: f32,
}

impl<'a> Pen<'a> {
    /// Makes a pen for drawing a moment between two ticks. `tick_fraction` is 0 for the previous tick, and 1 for
    /// `state`.
    pub(crate) fn new(state: &'a GameState, tick_fraction: f32) -> Self {
        Self {
            palette: state.level().spec().look.palette,
            state,
            picture: Picture::default(),
            speech: Vec::new(),
            badges: Vec::new(),
            lag: 1.0 - tick_fraction,
        }
    }

    /// Returns where to draw `entity`'s hitbox: part of the way along its last move, to suit the moment being drawn.
    pub fn body(&self, entity: &Entity) -> Rect {
        entity.body().rect().moved(-pixels(entity.moved) * self.lag)
    }

    /// Returns the seconds from `stamp`, the tick at which something happened, to the moment being drawn.
    pub fn age(&self, stamp: Stamp) -> f32 {
        let ticks = (self.state.age(stamp) as f32 - self.lag).max(0.0);
        ticks * self.state.delta_time().as_secs_f32()
    }

    /// Returns the seconds from the start of the run to the moment being drawn.
    pub fn clock(&self) -> f32 {
        self.age(Stamp(0))
    }

    /// Returns which frame of a looping animation of `count` frames `entity` shows. Each frame lasts 0.1 s. The
    /// animation restarts whenever the entity begins a mode, an activity such as walking.
    pub fn frame(&self, entity: &Entity, count: usize) -> usize {
        let ticks_per_frame = (self.state.level().tuning().ticks_per_second / ANIMATION_FRAMES_PER_SECOND).max(1);
        let frames_shown = self.state.age(entity.since) / ticks_per_frame;
        frames_shown as usize % count.max(1)
    }

    /// Fills `rect` with `color`.
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.picture.fill(rect, color);
    }

    /// Draws a border of `width` just inside `rect`.
    pub fn outline(&mut self, rect: Rect, width: f32, color: Color) {
        self.picture.outline(rect, width, color);
    }

    /// Shows a few words in the corner of the screen, such as the name of something that the player holds.
    pub fn badge(&mut self, text: &str, color: Color) {
        self.meter(text, 0, 0, color);
    }

    /// Shows a few words in the corner of the screen, with a row of `total` pips of which `lit` are lit.
    pub fn meter(&mut self, text: &str, lit: u32, total: u32, color: Color) {
        self.badges.push(Badge { text: text.into(), color, pips: (lit, total) });
    }

    /// Returns `figure`, which describes how to draw the player, after each of the player's abilities has restyled it.
    pub fn styled(&self, guy: &Entity, mut figure: Figure) -> Figure {
        for (ability, numbers) in self.state.abilities() {
            if let Some(restyle) = &ability.moves.style {
                restyle(guy, numbers, &mut figure);
            }
        }
        figure
    }

    /// Shows `text` floating `above` a point in the level, or near the top of the screen for `None`.
    pub fn say(&mut self, text: &str, above: Option<Vec2>) {
        self.speech.push(Speech { text: text.into(), above });
    }
}

impl fmt::Debug for Pen<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Pen").field("tick", &self.state.tick()).field("lag", &self.lag).finish_non_exhaustive()
    }
}
