//! The guy in the middle of his tick, as his own moves and every ability see him.

use std::ops::{Deref, DerefMut};

use glam::IVec2;

use super::moveset::AbilityHook;
use super::{Numbers, When};
use crate::rules::ability::number::{IS_STEERED, NumberLifetime, USED_FORBIDDEN};
use crate::rules::{Buttons, Cue, Entity, Id, Mode, MovePath, Number, Passing, Scene, Stamp, TILE, Tuning};

/// The guy in the middle of his tick. It is his [`Entity`] too, so `guy.velocity` and `guy.grounded` are there.
pub struct Guy<'a, 's> {
    pub(crate) entity: Entity,
    /// The world round him, and his mail.
    pub scene: &'a mut Scene<'s>,
    /// His tuning, with all the powers that he has.
    pub tuning: &'s Tuning,
    /// The buttons that he obeys: the player's, unless something steers him.
    pub held: Buttons,
    /// Those that went down in this tick.
    pub pressed: Buttons,
    /// His velocity as the tick began.
    pub last_velocity: IVec2,
    /// The way that he runs: -1, 0 or 1.
    pub across: i32,
    /// His share of the usual grip, in percent.
    pub grip: i32,
    /// The one-way ground that he goes down through.
    pub passing: Passing,
    /// Whether he is in a burst of speed: he skims over holes, and a leap keeps only some of it.
    pub skims: bool,
    /// How far he is lifted on to a ledge that he runs into.
    pub step_up: i32,
    /// The mode that he shows if this tick leaves him in the air.
    pub pose: Option<Mode>,
    pub(crate) path: MovePath,
    /// The velocity of what he stood on.
    pub(crate) ground_velocity: IVec2,
    /// The moving solid that he stood on, if it was one and not a belt.
    pub(crate) carrier: Option<Id>,
    /// The numbers of the materials that he stands on and is in.
    pub(crate) materials: [u8; 2],
    has_survived: bool,
    /// The ability that is acting.
    owner: u32,
}

/// His own slots. Checksums hold each in its place.
impl Guy<'_, '_> {
    /// The stamp of a press of jump that hasn't been used yet.
    pub(crate) const JUMP_PRESS_STAMP: usize = 0;
    /// The stamp of his last footing that he hasn't jumped from.
    pub(crate) const FOOTING_STAMP: usize = 1;
    pub(crate) const LAST_DASH: usize = 2;
    /// The memo of the sideways speed that he kept from moving ground.
    pub(crate) const INHERITED_SPEED_MEMO: usize = 0;
    /// The memo of the buttons that he was steered with in the last tick.
    pub(crate) const STEERED_BUTTONS_MEMO: usize = 2;
    /// No push is faster, so that no position overflows.
    pub(crate) const MAX_PUSH: IVec2 = IVec2::splat(64 * TILE);
}

impl<'a, 's> Guy<'a, 's> {
    /// Begins his tick.
    #[inline]
    pub(crate) fn new(entity: Entity, scene: &'a mut Scene<'s>) -> Self {
        let (held, pressed) = match scene.mail.steer {
            Some(held) => (held, held - Buttons::from_bits_retain(entity.memo[Self::STEERED_BUTTONS_MEMO] as u8)),
            None => (scene.buttons(), scene.pressed()),
        };
        let is_steered = scene.mail.steer.is_some();
        if scene.memory.flag(IS_STEERED) != is_steered {
            scene.memory.to_mut().set_flag(IS_STEERED, is_steered);
        }
        if scene.memory.has_number_with(NumberLifetime::CountsDown) {
            scene.memory.to_mut().count_down();
        }
        Self {
            tuning: scene.tuning(),
            scene,
            held,
            pressed,
            last_velocity: entity.velocity,
            across: held.across(),
            grip: 100,
            passing: Passing::Nothing,
            skims: false,
            step_up: 0,
            pose: None,
            path: MovePath::starting_at(entity.position),
            ground_velocity: IVec2::ZERO,
            carrier: None,
            materials: [0; 2],
            has_survived: false,
            owner: 0,
            entity,
        }
    }

    /// One of this ability's numbers.
    #[inline]
    pub fn get(&self, number: Number) -> i32 {
        Numbers { memory: &self.scene.memory, owner: self.owner }.get(number)
    }

    /// Sets one. It is part of the state, so it is rewound, searched and checked with all the rest.
    #[inline]
    pub fn set(&mut self, number: Number, value: i32) {
        if self.get(number) != value {
            self.scene.memory.to_mut().set(self.owner, number, value);
        }
    }

    /// Adds to one.
    pub fn add(&mut self, number: Number, more: i32) {
        self.set(number, self.get(number).saturating_add(more));
    }

    /// Ticks since his mode began.
    #[inline]
    pub fn age(&self) -> u32 {
        self.scene.age(self.since)
    }

    /// Begins `mode`, even if he was in it already.
    #[inline]
    pub fn enter(&mut self, mode: Mode) {
        self.entity = self.entity.begin(mode, self.scene.now());
    }

    /// Turns him left for -1 or right for 1; 0 leaves him.
    #[inline]
    pub fn face(&mut self, across: i32) {
        if across != 0 {
            self.facing = across.signum() as i8;
        }
    }

    /// Plays a sound, and says that something happened.
    pub fn cue(&mut self, cue: Cue) {
        self.scene.cue(cue);
    }

    /// Counts this place as ground: he can jump from it, and has back all that he spent.
    #[inline]
    pub fn find_footing(&mut self) {
        self.stamps[Self::FOOTING_STAMP] = self.scene.now();
        self.refill();
    }

    /// Ends the moment after leaving the ground in which he could still jump from it.
    pub fn lose_footing(&mut self) {
        self.stamps[Self::FOOTING_STAMP] = Stamp::NEVER;
    }

    /// Gives back all that he has [spent](Number::spent) in the air.
    #[inline]
    pub fn refill(&mut self) {
        if self.scene.memory.has_number_with(NumberLifetime::UntilFooting) {
            self.scene.memory.to_mut().refill();
        }
    }

    /// Sets his sideways speed, with none left over from moving ground.
    #[inline]
    pub fn set_speed(&mut self, across: i32) {
        (self.velocity.x, self.memo[Self::INHERITED_SPEED_MEMO]) = (across, 0);
    }

    /// Takes off in `mode` with the upward `speed`. It uses up his press of jump, and ends any other move.
    pub fn leap(&mut self, mode: Mode, speed: i32) {
        let most = if self.skims { self.tuning.max_takeoff_speed } else { i32::MAX };
        self.velocity = IVec2::new(self.velocity.x.clamp(-most, most), -speed);
        self.enter(mode);
        self.lose_footing();
        self.stamps[Self::JUMP_PRESS_STAMP] = Stamp::NEVER;
        (self.passing, self.skims, self.step_up, self.pose) = (Passing::Nothing, false, 0, None);
    }

    /// Throws him at `velocity`. Where that is 0 he keeps his speed; thrown sideways, he can't steer for a moment.
    pub fn push(&mut self, velocity: IVec2) {
        let velocity = velocity.clamp(-Self::MAX_PUSH, Self::MAX_PUSH);
        let (mode, rise) = (if velocity.x == 0 { Mode::BOUNCE } else { Mode::THROWN }, -self.velocity.y);
        if self.skims {
            self.velocity.x = self.velocity.x.clamp(-self.tuning.run_speed, self.tuning.run_speed);
        }
        self.leap(mode, if velocity.y == 0 { rise } else { -velocity.y });
        if velocity.x != 0 {
            self.set_speed(velocity.x);
        }
    }

    /// Hurts him at the end of this tick, as spikes do.
    pub fn hurt(&mut self) {
        self.scene.mail.hurt = true;
    }

    /// At [`When::Hurt`], keeps him alive.
    pub fn survive(&mut self) {
        self.has_survived = true;
    }

    /// Whether an ability moves him in his present mode.
    #[inline]
    pub fn is_taken_over(&self) -> bool {
        self.scene.moveset.modes.iter().any(|(mode, drive)| *mode == self.mode && drive.is_some())
    }

    /// Whether his mode is a jump of any sort.
    #[inline]
    pub fn is_jumping(&self) -> bool {
        self.mode == Mode::JUMP
            || self.scene.moveset.modes.iter().any(|(mode, drive)| *mode == self.mode && drive.is_none())
    }

    /// Whether a press of jump is waiting to be used.
    #[inline]
    pub(crate) fn has_buffered_jump(&self) -> bool {
        self.scene.age(self.stamps[Self::JUMP_PRESS_STAMP]) <= self.tuning.jump_buffer
    }

    /// Lets each ability act, in order.
    #[inline]
    pub(crate) fn run_hooks(&mut self, when: When) {
        let moveset = self.scene.moveset;
        for hook in moveset.hooks(when) {
            let is_over = when == When::Jump && !self.has_buffered_jump() || when == When::Hurt && self.has_survived;
            if !is_over && (hook.material == 0 || self.materials.contains(&hook.material)) {
                self.call(hook);
            }
        }
    }

    /// Offers a press of jump to the abilities. None may spend anything on it if he lands while the press is still kept.
    pub(crate) fn try_air_jump(&mut self) {
        if self.scene.moveset.hooks(When::Jump).is_empty() || self.scene.is_forecast() {
            return;
        }
        let Self { entity, passing, skims, step_up, pose, .. } = *self;
        let memory = self.scene.memory.clone();
        let mail = self.scene.mail;
        let cues = self.scene.cues.len();
        let posted = self.scene.outbox.len();
        let ticks_left = self.tuning.jump_buffer - self.scene.age(self.stamps[Self::JUMP_PRESS_STAMP]);

        self.run_hooks(When::Jump);

        if self.scene.memory.spent_air_moves() > memory.spent_air_moves()
            && self.scene.guy_lands_within(&entity, ticks_left)
        {
            self.entity = entity;
            self.passing = passing;
            self.skims = skims;
            self.step_up = step_up;
            self.pose = pose;
            self.scene.memory = memory;
            self.scene.mail = mail;
            self.scene.cues.truncate(cues);
            self.scene.outbox.truncate(posted);
        }
    }

    /// Whether an ability saves him from a hurt.
    pub(crate) fn try_survive_hurt(&mut self) -> bool {
        self.run_hooks(When::Hurt);
        self.scene.mail.hurt &= !self.has_survived;
        std::mem::take(&mut self.has_survived)
    }

    /// Lets the ability that has taken him over move him, if one has.
    #[inline]
    pub(crate) fn run_takeover(&mut self) -> bool {
        let moveset = self.scene.moveset;
        let Some((_, Some(drive))) = moveset.modes.iter().find(|(mode, _)| *mode == self.mode) else { return false };
        self.memo[Self::INHERITED_SPEED_MEMO] = 0;
        self.call(drive);
        true
    }

    /// Lets `act` act, and notes a foul if that makes any difference to how he moves or posts any mail.
    pub(super) fn run_forbidden(&mut self, act: impl FnOnce(&mut Self)) {
        let motion = |guy: &Self| {
            (guy.position, guy.velocity, guy.across, guy.grip, guy.stamps, guy.is_taken_over(), guy.has_survived)
        };
        let before = motion(self);
        let posted = self.scene.outbox.len();
        act(self);
        if motion(self) != before || self.scene.outbox.len() != posted {
            self.mark_used_forbidden();
        }
    }

    pub(super) fn mark_used_forbidden(&mut self) {
        self.scene.mail.numbers = self.scene.mail.numbers.plus((USED_FORBIDDEN.key, 1));
    }

    #[inline]
    fn call(&mut self, hook: &AbilityHook) {
        self.owner = hook.owner;
        (hook.act)(self);
        self.owner = 0;
    }
}

impl Deref for Guy<'_, '_> {
    type Target = Entity;

    #[inline]
    fn deref(&self) -> &Entity {
        &self.entity
    }
}

impl DerefMut for Guy<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Entity {
        &mut self.entity
    }
}
