//! What an ability does in one level: its closures, and what it declares to `check`.

use std::fmt;
use std::sync::Arc;

use super::{Figure, Guy, Numbers, Reach};
use crate::rules::{Buttons, Entity, Horizon, Mode, Part, Pen, Tuning};

/// A closure that an ability runs during the player's tick.
pub(super) type Hook = Arc<dyn Fn(&mut Guy) + Send + Sync>;
type Style = Box<dyn Fn(&Entity, Numbers, &mut Figure) + Send + Sync>;
type Draw = Box<dyn Fn(&Entity, Numbers, &mut Pen) + Send + Sync>;

/// The moments of the player's tick at which an ability can act, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum When {
    /// Mail or spikes are about to kill the player, unless the ability calls [`Guy::survive`]. A pit or a crush always kills.
    Hurt,
    /// Solids have moved the player, and it is known whether they are on the ground. Begin a move here.
    Start,
    /// Running and gravity have set the player's velocity, which the ability may change. This is skipped while an ability has
    /// [taken over](Moves::takes_over) their movement.
    Move,
    /// Jump has been pressed with no ground to jump from. The first ability to call [`Guy::leap`] uses up the press. If that
    /// would [spend](crate::rules::Number::spent) something just before a landing, it is undone, and the player jumps from
    /// the ground instead.
    Jump,
    /// The player has moved, and walls have stopped them.
    Moved,
}

impl When {
    /// How many moments there are.
    pub(super) const COUNT: usize = Self::Moved as usize + 1;
}

/// What an ability does in one level. Start with [`Moves::new`], and add only what the ability needs.
pub struct Moves {
    pub(super) hooks: Vec<(When, Hook)>,
    /// The modes in which the ability moves the player, each with the closure that does it.
    pub(super) takeovers: Vec<(Mode, Hook)>,
    /// The modes in which the player rises and falls as in a jump.
    pub(super) jump_modes: Vec<Mode>,
    /// Whether the player has the ability under a given tuning.
    pub(super) is_enabled: fn(&Tuning) -> bool,
    pub(in crate::rules) reserved_parts: Vec<Part>,
    pub(crate) style: Option<Style>,
    pub(crate) draw: Option<Draw>,
    /// The buttons that it reads, apart from left, right, down and jump.
    pub(crate) buttons: Buttons,
    pub(super) reach: Box<dyn Fn(&Tuning) -> Reach + Send + Sync>,
    /// For how long the age of each of its modes matters.
    pub(in crate::rules) horizons: Vec<(Mode, Horizon)>,
    /// For how many ticks the age of [`Guy::SPARE_STAMP`] matters.
    pub(in crate::rules) stamp_horizon: u32,
    pub(crate) posts_mail: bool,
    pub(crate) attack_range: Option<i32>,
}

impl Default for Moves {
    /// Returns moves that do nothing and promise nothing. So `check` must assume that they can take the player anywhere.
    fn default() -> Self {
        Self {
            hooks: Vec::new(),
            takeovers: Vec::new(),
            jump_modes: Vec::new(),
            is_enabled: |_| true,
            reserved_parts: Vec::new(),
            style: None,
            draw: None,
            buttons: Buttons::NONE,
            reach: Box::new(|_| Reach::anywhere()),
            horizons: Vec::new(),
            stamp_horizon: 0,
            posts_mail: true,
            attack_range: None,
        }
    }
}

impl Moves {
    /// Returns moves that do nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a closure that is called at the moment `when` of each of the player's ticks.
    pub fn on(mut self, when: When, hook: impl Fn(&mut Guy) + Send + Sync + 'static) -> Self {
        self.hooks.push((when, Arc::new(hook)));
        self
    }

    /// Lets the ability control the player's movement while they are in `mode`, an activity such as dashing. In each
    /// such tick, `drive` sets their velocity in place of running and gravity. It is up to `drive` to end that mode.
    pub fn takes_over(mut self, mode: Mode, drive: impl Fn(&mut Guy) + Send + Sync + 'static) -> Self {
        self.takeovers.push((mode, Arc::new(drive)));
        self
    }

    /// Makes `mode`, one of the player's activities such as a wall jump, act as the normal jump does. It lasts until
    /// the player lands, and goes higher the longer the button is held.
    pub fn jumps_as(mut self, mode: Mode) -> Self {
        self.jump_modes.push(mode);
        self
    }

    /// Gives the player the ability only while `is_enabled` is true of their tuning: their movement settings, which
    /// pick-ups can change. Once it is true, no further pick-up may make it false.
    pub fn only_if(self, is_enabled: fn(&Tuning) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// Returns whether the player has the ability under `tuning`.
    pub(crate) fn is_enabled_by(&self, tuning: &Tuning) -> bool {
        (self.is_enabled)(tuning)
    }

    /// Reserves an entity for the ability, such as a shot. This is needed because no entity can be created during play.
    pub fn with(mut self, reserved: Part) -> Self {
        self.reserved_parts.push(reserved);
        self
    }

    /// Sets a closure that changes the shape or colour of the player's body before it is drawn.
    pub fn style(self, style: impl Fn(&Entity, Numbers, &mut Figure) + Send + Sync + 'static) -> Self {
        Self { style: Some(Box::new(style)), ..self }
    }

    /// Sets a closure that draws over the player. It can also add [badges](Pen::badge) to the corner of the screen.
    pub fn draw(self, draw: impl Fn(&Entity, Numbers, &mut Pen) + Send + Sync + 'static) -> Self {
        Self { draw: Some(Box::new(draw)), ..self }
    }

    /// Declares which buttons the ability reads, apart from left, right, down and jump, so that the search tries them and the
    /// game's help shows them.
    pub fn buttons(self, buttons: Buttons) -> Self {
        Self { buttons, ..self }
    }

    /// Declares upper limits on how the ability can move the player, such as a top speed or a number of air jumps.
    /// `reach` works them out from the player's tuning.
    ///
    /// A proof that a level can't be won relies on these limits. Without them, no level is called unbeatable if the
    /// player can have the ability there.
    pub fn reach(self, reach: impl Fn(&Tuning) -> Reach + Send + Sync + 'static) -> Self {
        Self { reach: Box::new(reach), ..self }
    }

    /// Declares that the ability sends no mail (messages such as "you are hurt") to other entities. Without this, a
    /// proof that a level can't be won must assume that the ability can set off any entity that is waiting to be
    /// touched.
    pub fn posts_no_mail(self) -> Self {
        Self { posts_mail: false, ..self }
    }

    /// Declares that the ability, and the entities that it reserves, send mail only by attacks that begin inside the player's
    /// body as a tick left it, travel level for at most `range`, and stop at a wall. No law tests this.
    pub(crate) fn attacks_within(self, range: i32) -> Self {
        Self { attack_range: Some(range), ..self }
    }

    /// Declares that the ability acts the same however long the player has been in `mode`, once that is `ticks` or
    /// more. A mode is an activity, such as dashing.
    ///
    /// The search for a win can then treat states that differ only in that time as one state.
    pub fn horizon(mut self, mode: Mode, ticks: u32) -> Self {
        self.horizons.push((mode, Horizon::Until(ticks)));
        self
    }

    /// Declares that the time which this ability records in the player's [`Guy::SPARE_STAMP`] stops mattering once it
    /// is `ticks` old. The dash, for example, uses it to enforce a wait between dashes.
    ///
    /// The search for a win can then treat states that differ only in older times as one state.
    pub(crate) fn stamp_horizon(self, ticks: u32) -> Self {
        Self { stamp_horizon: ticks, ..self }
    }

    /// Returns the player's modes (activities, such as dashing) whose movement this ability controls or declares to be
    /// a jump. No other ability may claim the same mode.
    pub(in crate::rules) fn claimed_modes(&self) -> impl Iterator<Item = Mode> {
        self.takeovers.iter().map(|(mode, _)| *mode).chain(self.jump_modes.iter().copied())
    }

    /// Changes these moves so that using them marks the player to die. That lets `playtest` search for a win that
    /// doesn't use them.
    ///
    /// Using them means that a closure changes how the player moves. If `always_helps`, as a conveyor does, it is
    /// enough that the moves are active at all.
    pub(in crate::rules) fn forbid(&mut self, always_helps: bool) {
        for (_, hook) in &mut self.hooks {
            let original = hook.clone();
            *hook = Arc::new(move |guy: &mut Guy| guy.run_forbidden(|guy| original(guy)));
        }
        if always_helps {
            self.hooks.push((When::Start, Arc::new(|guy: &mut Guy| guy.mark_used_forbidden())));
        }
        // No win can use these moves, so the search needn't try their buttons, and a proof needn't allow for them.
        self.buttons = Buttons::NONE;
        self.reach = Box::new(|_| Reach::nothing());
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let moments: Vec<When> = self.hooks.iter().map(|(when, _)| *when).collect();
        out.debug_struct("Moves").field("acts_at", &moments).field("buttons", &self.buttons).finish_non_exhaustive()
    }
}
