//! How an entity is seen and heard.

use glam::IVec2;

use super::{Part, Question};
use crate::engine::Event;
use crate::rules::{Cue, Entity, EntitySprites, Mode, Pen};

type Draw = Box<dyn Fn(&Entity, &mut Pen) + Send + Sync>;

/// A flock drawn round an entity. It never changes the outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlockLook {
    /// How many.
    pub boids: u32,
    /// How far they stray, in units.
    pub radius: i32,
    /// Whether they take the colour of danger. Otherwise they are gold, and give light.
    pub hostile: bool,
}

pub struct Appearance {
    pub draw: Draw,
    /// Its own pictures in a map, which are shown in place of what it draws.
    pub(crate) sprites: Option<Box<EntitySprites>>,
    pub hud: Option<Draw>,
    pub glyph: char,
    pub cues: Vec<Event<Entity, Cue>>,
    pub focus: Question<Option<IVec2>>,
    pub cutscene: Option<Question<bool>>,
    pub glow: Question<i32>,
    pub flock: Option<FlockLook>,
    pub note: Option<String>,
}

impl Appearance {
    pub(super) fn new(draw: Draw) -> Self {
        let (focus, glow) = (Box::new(|_: &Entity| None), Box::new(|_: &Entity| 0));
        Self {
            draw,
            sprites: None,
            hud: None,
            glyph: '*',
            cues: Vec::new(),
            focus,
            cutscene: None,
            glow,
            flock: None,
            note: None,
        }
    }
}

impl Part {
    /// Gives a cue whenever `event` happens to it.
    pub fn cue(mut self, event: Event<Entity, Cue>) -> Self {
        self.appearance.cues.push(event);
        self
    }

    /// Gives `cue` whenever `mode` begins.
    pub fn cue_on(self, mode: Mode, cue: Cue) -> Self {
        let began = move |before: &Entity, after: &Entity| after.mode == mode && after.since != before.since;
        self.cue(Event::new(move |before, after| began(before, after).then_some(cue)))
    }

    /// Adds its [badges](Pen::badge) to the corner of the screen, however far away it is. A sleeper is asked only once
    /// it has changed.
    pub fn hud(mut self, badges: impl Fn(&Entity, &mut Pen) + Send + Sync + 'static) -> Self {
        self.appearance.hud = Some(Box::new(badges));
        self
    }

    /// Says where the camera should look, when not at the guy.
    pub fn focus(mut self, focus: impl Fn(&Entity) -> Option<IVec2> + Send + Sync + 'static) -> Self {
        self.appearance.focus = Box::new(focus);
        self
    }

    /// Says when the player can only watch. That can be skipped, and is off the clock.
    pub fn cutscene(mut self, is_on: impl Fn(&Entity) -> bool + Send + Sync + 'static) -> Self {
        self.appearance.cutscene = Some(Box::new(is_on));
        self
    }

    /// Says how far it lights a dark level, in units.
    pub fn glow(mut self, radius: impl Fn(&Entity) -> i32 + Send + Sync + 'static) -> Self {
        self.appearance.glow = Box::new(radius);
        self
    }

    /// Draws a flock round it.
    pub fn flock(mut self, flock: FlockLook) -> Self {
        self.appearance.flock = Some(flock);
        self
    }

    /// Tells the designer something about how it was placed.
    pub fn note(mut self, note: Option<String>) -> Self {
        self.appearance.note = note;
        self
    }
}
