//! How an entity is seen and heard. Nothing here can change a run.

use glam::IVec2;

use super::{EntityQuery, Part};
use crate::engine::Event;
use crate::rules::{Cue, Entity, EntitySprites, Message, Mode, Pen};

type Draw = Box<dyn Fn(&Entity, &mut Pen) + Send + Sync>;

/// A flock of boids that is drawn round an entity. It is only decoration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlockLook {
    /// How many boids there are.
    pub boids: u32,
    /// How far they stray from the entity, in units.
    pub radius: i32,
    /// Whether they have the palette's colour of danger. Otherwise they are gold, and give light.
    pub hostile: bool,
}

/// Everything about a [`Part`] that only affects what is shown or heard. The methods of `Part` below explain each field.
pub struct Appearance {
    pub draw: Draw,
    /// The entity's own pictures in a map, which are shown in place of what `draw` draws.
    pub(crate) sprites: Option<Box<EntitySprites>>,
    pub hud: Option<Draw>,
    /// The character that shows it in a text grid.
    pub glyph: char,
    pub cues: Vec<Event<Entity, Cue>>,
    pub focus: EntityQuery<Option<IVec2>>,
    pub cutscene: Option<EntityQuery<bool>>,
    pub glow: EntityQuery<i32>,
    pub flock: Option<FlockLook>,
    pub note: Option<Message>,
}

impl Appearance {
    /// Makes an appearance that has only a picture: no sounds, no light, and no effect on the camera.
    pub(super) fn new(draw: Draw) -> Self {
        Self {
            draw,
            sprites: None,
            hud: None,
            glyph: '*',
            cues: Vec::new(),
            focus: Box::new(|_| None),
            cutscene: None,
            glow: Box::new(|_| 0),
            flock: None,
            note: None,
        }
    }
}

impl Part {
    /// Adds a sound or sparks to the entity. After each tick, `event` compares the entity's values before and after that
    /// tick, and returns the cue to play, if any.
    pub fn cue(mut self, event: Event<Entity, Cue>) -> Self {
        self.appearance.cues.push(event);
        self
    }

    /// Plays the sound and sparks of `cue` each time that the entity begins `mode`: a state such as "taken" or "dead".
    pub fn cue_on(self, mode: Mode, cue: Cue) -> Self {
        self.cue(Event::new(move |before: &Entity, after: &Entity| {
            let has_begun = after.mode == mode && after.since != before.since;
            has_begun.then_some(cue)
        }))
    }

    /// Sets a closure that adds [badges](Pen::badge) to the corner of the screen, however far away the entity is. For an
    /// entity that is [asleep](Self::asleep), it is called only once the entity has changed.
    pub fn hud(mut self, draw_badges: impl Fn(&Entity, &mut Pen) + Send + Sync + 'static) -> Self {
        self.appearance.hud = Some(Box::new(draw_badges));
        self
    }

    /// Sets a closure that returns the point for the camera to look at, or `None` to let it follow the player.
    pub fn focus(mut self, focus: impl Fn(&Entity) -> Option<IVec2> + Send + Sync + 'static) -> Self {
        self.appearance.focus = Box::new(focus);
        self
    }

    /// Sets a closure that returns whether the entity is playing a cutscene, in which the player can only watch. A cutscene
    /// can be skipped, and the clock doesn't count it.
    pub fn cutscene(mut self, is_playing: impl Fn(&Entity) -> bool + Send + Sync + 'static) -> Self {
        self.appearance.cutscene = Some(Box::new(is_playing));
        self
    }

    /// Sets a closure that returns how far the entity lights up a dark level, in units.
    pub fn glow(mut self, radius: impl Fn(&Entity) -> i32 + Send + Sync + 'static) -> Self {
        self.appearance.glow = Box::new(radius);
        self
    }

    /// Draws a flock of boids round the entity.
    pub fn flock(mut self, flock: FlockLook) -> Self {
        self.appearance.flock = Some(flock);
        self
    }

    /// Adds a `note` for the level's designer, if there is one, such as a warning about where the entity was placed.
    pub fn note(mut self, note: Option<impl Into<Message>>) -> Self {
        self.appearance.note = note.map(Into::into);
        self
    }
}
