//! The guy's moves beyond running and jumping. Each is an [`Ability`], and any of them work together.

mod guy;
mod memory;
mod moveset;
pub(super) mod number;
pub(super) mod power;
mod reach;

use std::sync::Arc;

use glam::Vec2;

use super::{Buttons, Entity, Horizon, Mode, Part, Pen, Placement, Problem, Tuning};
use crate::engine::Color;
pub use guy::Guy;
pub(crate) use memory::AbilityMemory;
pub use memory::Numbers;
pub(crate) use moveset::{AbilityInstance, Moveset};
pub(crate) use reach::AirMove;
pub use reach::Reach;

type Place = dyn Fn(&Placement) -> Result<Moves, Problem> + Send + Sync;
type Act = Arc<dyn Fn(&mut Guy) + Send + Sync>;
type Shown<T> = Box<dyn Fn(&Entity, Numbers, &mut T) + Send + Sync>;
type Draw = Box<dyn Fn(&Entity, Numbers, &mut Pen) + Send + Sync>;

/// One move of the guy's: a name, settings for a level's `[tuning]`, and a function that makes its [`Moves`].
///
/// He has it in every level unless the tuning says `NAME = false`, and then a `power` can give it to him.
#[derive(Clone)]
pub struct Ability {
    pub(super) name: &'static str,
    pub(super) settings: &'static [&'static str],
    pub(super) instantiate: Arc<Place>,
    /// Where `place` is in the program's source.
    pub(crate) source_path: &'static str,
}

impl Ability {
    /// An ability with the named `settings`, which `place` reads as a kind reads its parameters.
    pub fn new(
        name: &'static str,
        settings: &'static [&'static str],
        place: impl Fn(&Placement) -> Result<Moves, Problem> + Send + Sync + 'static,
    ) -> Self {
        Self { name, settings, source_path: std::any::type_name_of_val(&place), instantiate: Arc::new(place) }
    }

    /// Its name in `[tuning]`.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// The moments of the guy's tick at which an ability can act, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum When {
    /// Mail or spikes are about to kill him, unless it calls [`Guy::survive`]. A pit or a crush always kills.
    Hurt,
    /// Solids have moved him, and he knows whether he is on the ground. Begin a move here.
    Start,
    /// Running and gravity have set his velocity, which it may change. Not while an ability has taken him over.
    Move,
    /// Jump has been pressed with no ground to jump from. The first to [`Guy::leap`] uses the press. If that would
    /// [spend](super::Number::spent) something just before he lands, it is undone, and he jumps from the ground instead.
    Jump,
    /// He has moved, and met walls.
    Moved,
}

/// How the guy's body is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// Times his width and height.
    pub stretch: Vec2,
    /// His colour.
    pub color: Color,
    /// The way he looks, -1 or 1; none with his back turned.
    pub gaze: Option<f32>,
    /// For its colours.
    pub palette: super::Palette,
    /// Seconds since his mode began.
    pub age: f32,
}

impl Figure {
    /// A stretch that begins as `from` with his mode, and is gone after so many `seconds`.
    pub fn easing(&self, from: Vec2, seconds: f32) -> Vec2 {
        from.lerp(Vec2::ONE, (self.age / seconds).min(1.0))
    }

    /// The stretch of a quick step.
    pub fn bobbing(&self) -> Vec2 {
        Vec2::new(1.0, 1.0 + 0.05 * (self.age * 36.0).sin())
    }
}

/// What an ability does in one level: its closures, and what it declares. Every part of it is optional.
pub struct Moves {
    hooks: Vec<(When, Act)>,
    /// Each with what moves him in it. One with none rises and falls as a jump does.
    pub(super) modes: Vec<(Mode, Option<Act>)>,
    is_enabled: fn(&Tuning) -> bool,
    pub(super) reserved_parts: Vec<Part>,
    pub(crate) style: Option<Shown<Figure>>,
    pub(crate) draw: Option<Draw>,
    pub(crate) buttons: Buttons,
    reach: Box<dyn Fn(&Tuning) -> Reach + Send + Sync>,
    pub(super) horizons: Vec<(Mode, Horizon)>,
    pub(super) stamp_horizon: u32,
    pub(crate) posts_mail: bool,
}

impl Default for Moves {
    fn default() -> Self {
        Self {
            hooks: Vec::new(),
            modes: Vec::new(),
            is_enabled: |_| true,
            reserved_parts: Vec::new(),
            style: None,
            draw: None,
            buttons: Buttons::NONE,
            reach: Box::new(|_| Reach::anywhere()),
            horizons: Vec::new(),
            stamp_horizon: 0,
            posts_mail: true,
        }
    }
}

impl Moves {
    /// Nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `act` at a moment of each tick.
    pub fn on(mut self, when: When, act: impl Fn(&mut Guy) + Send + Sync + 'static) -> Self {
        self.hooks.push((when, Arc::new(act)));
        self
    }

    /// While he is in `mode`, `drive` sets his velocity in place of running and gravity, and it ends the mode.
    pub fn takes_over(mut self, mode: Mode, drive: impl Fn(&mut Guy) + Send + Sync + 'static) -> Self {
        self.modes.push((mode, Some(Arc::new(drive))));
        self
    }

    /// Makes `mode` a jump: it lasts until he lands, and is higher the longer the button is held.
    pub fn jumps_as(mut self, mode: Mode) -> Self {
        self.modes.push((mode, None));
        self
    }

    /// He has it only while this holds of his tuning, which powers change. No power may make it false again.
    pub fn only_if(self, is_had: fn(&Tuning) -> bool) -> Self {
        Self { is_enabled: is_had, ..self }
    }

    /// Reserves an entity, such as a shot.
    pub fn with(mut self, extra: Part) -> Self {
        self.reserved_parts.push(extra);
        self
    }

    /// Changes how his body is drawn.
    pub fn style(self, style: impl Fn(&Entity, Numbers, &mut Figure) + Send + Sync + 'static) -> Self {
        Self { style: Some(Box::new(style)), ..self }
    }

    /// Draws over him, and adds [badges](Pen::badge) to the corner of the screen.
    pub fn draw(self, draw: impl Fn(&Entity, Numbers, &mut Pen) + Send + Sync + 'static) -> Self {
        Self { draw: Some(Box::new(draw)), ..self }
    }

    /// Says which buttons it reads, besides left, right, down and jump, so that they are searched and shown.
    pub fn buttons(self, buttons: Buttons) -> Self {
        Self { buttons, ..self }
    }

    /// Says the most that it can add to where he gets. Without this, no level is called unbeatable while he has it.
    pub fn reach(self, reach: impl Fn(&Tuning) -> Reach + Send + Sync + 'static) -> Self {
        Self { reach: Box::new(reach), ..self }
    }

    /// Says that it posts no mail to other entities. Without this, a proof assumes that it may wake any sleeper, as an
    /// attack does.
    pub fn posts_no_mail(self) -> Self {
        Self { posts_mail: false, ..self }
    }

    /// Says that the age of its `mode` stops mattering after `ticks`, which makes the search faster.
    pub fn horizon(mut self, mode: Mode, ticks: u32) -> Self {
        self.horizons.push((mode, Horizon::Until(ticks)));
        self
    }

    /// Makes any change to how he moves a foul; and having it at all, if that `is_a_help`.
    pub(in crate::rules) fn forbid(&mut self, is_a_help: bool) {
        for (_, act) in &mut self.hooks {
            let watched = act.clone();
            *act = Arc::new(move |guy: &mut Guy| guy.run_forbidden(|guy| watched(guy)));
        }
        if is_a_help {
            self.hooks.push((When::Start, Arc::new(|guy: &mut Guy| guy.mark_used_forbidden())));
        }
        self.buttons = Buttons::NONE;
        self.reach = Box::new(|_| Reach::nothing());
    }

    /// The same for [`Guy::LAST_DASH`].
    pub(crate) fn stamp_horizon(self, stamp_horizon: u32) -> Self {
        Self { stamp_horizon, ..self }
    }
}
