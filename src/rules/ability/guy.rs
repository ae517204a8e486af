//! The player in the middle of a tick, as their own moves and every ability see them.

use std::fmt;
use std::ops::{Deref, DerefMut};

use glam::IVec2;

use super::memory::NO_ABILITY;
use super::moveset::AbilityHook;
use super::number::{IS_STEERED, NumberLifetime, USED_FORBIDDEN};
use super::{Number, Numbers, When};
use crate::rules::{Buttons, Cue, Entity, Id, Mode, MovePath, Passing, Scene, Stamp, TILE, Tuning};

/// The player's character in the middle of a tick. It dereferences to their [`Entity`], so `guy.velocity` and
/// `guy.grounded` work too.
///
/// The fields that are declared here last for only this tick.
pub struct Guy<'a, 's> {
    pub(crate) entity: Entity,
    /// The rest of the level, and the player's mail.
    pub scene: &'a mut Scene<'s>,
    /// The level's tuning, as changed by the powers that the player has collected.
    pub tuning: &'s Tuning,
    /// The buttons that are down. While a script steers the player, these are the script's.
    pub held: Buttons,
    /// The buttons that went down in this tick.
    pub pressed: Buttons,
    /// The velocity that the player had when the tick began.
    pub last_velocity: IVec2,
    /// The direction in which the player tries to run: -1 for left, 1 for right, or 0.
    pub across: i32,
    /// Sideways acceleration and braking, as a percentage of the usual.
    pub grip: i32,
    /// Which one-way ground the player goes down through.
    pub passing: Passing,
    /// Whether the player is in a burst of speed, such as a dash. They then pass over narrow holes, and a jump keeps only
    /// some of their speed.
    pub skims: bool,
    /// The height of the highest ledge that the player is lifted on to if they run into it.
    pub step_up: i32,
    /// The mode to enter if this tick leaves the player in the air, such as a wall slide.
    pub pose: Option<Mode>,
    /// The way that the player has gone so far in this tick.
    pub(crate) path: MovePath,
    /// The velocity of what they stood on.
    pub(crate) ground_velocity: IVec2,
    /// The moving solid that they stood on. It is `None` on still ground and on a conveyor.
    pub(crate) carrier: Option<Id>,
    /// The numbers of the material that they stand on and of the one that they are in, or 0 for none.
    pub(crate) materials: [u8; 2],
    /// Whether an ability has called [`survive`](Self::survive) for the current hurt.
    has_survived: bool,
    /// The hash of the name of the ability whose closure is running. It selects whose numbers are read and written.
    acting_ability: u32,
}

/// What the player's entity keeps in its `stamps` and its `memo`.
impl Guy<'_, '_> {
    /// The index of the stamp for a press of jump that hasn't been used yet.
    pub(crate) const JUMP_PRESS_STAMP: usize = 0;
    /// The index of the stamp for the last tick on a footing, unless the player has jumped since.
    pub(crate) const FOOTING_STAMP: usize = 1;
    /// The index of the stamp that the player's own moves leave free for one ability to use.
    pub(crate) const SPARE_STAMP: usize = 2;
    /// The index of the memo for the sideways speed that a jump kept from moving ground.
    pub(crate) const INHERITED_SPEED_MEMO: usize = 0;
    /// The index of the memo for the buttons with which the player was steered in the last tick.
    pub(crate) const STEERED_BUTTONS_MEMO: usize = 2;
}

impl<'a, 's> Guy<'a, 's> {
    /// The fastest that the player can be pushed or carried. The limit keeps positions from overflowing.
    pub(crate) const MAX_PUSH: IVec2 = IVec2::splat(64 * TILE);

    /// Begins a tick for the player's `entity`. It works out which buttons apply, and counts down the abilities'
    /// timers. The buttons are the real ones, unless a script such as a cutscene is steering the player.
    #[inline]
    pub(crate) fn new(entity: Entity, scene: &'a mut Scene<'s>) -> Self {
        let (held, pressed) = match scene.mail.steer {
            Some(held) => (held, held - Buttons::from_bits_retain(entity.memo[Self::STEERED_BUTTONS_MEMO] as u8)),
            None => (scene.buttons(), scene.pressed()),
        };
        // `to_mut` may copy the memory, so it is only called when something will change.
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
            acting_ability: NO_ABILITY,
            entity,
        }
    }

    /// Returns the integer that the running ability has stored under the name `number`, or 0 if it has stored none. A
    /// `Number` is the name of a variable, such as "dashes", and not its value.
    #[inline]
    pub fn get(&self, number: Number) -> i32 {
        Numbers { memory: &self.scene.memory, owner: self.acting_ability }.get(number)
    }

    /// Stores `value` in the running ability's variable that `number` names, such as "dashes". The value is part of the
    /// game's state, so it is rewound and searched with the rest.
    #[inline]
    pub fn set(&mut self, number: Number, value: i32) {
        // `to_mut` may copy the memory, so it is only called for a real change.
        if self.get(number) != value {
            self.scene.memory.to_mut().set(self.acting_ability, number, value);
        }
    }

    /// Adds `amount` to the running ability's variable that `number` names, such as its count of dashes used.
    pub fn add(&mut self, number: Number, amount: i32) {
        self.set(number, self.get(number).saturating_add(amount));
    }

    /// Returns how many ticks ago the player began their current mode: what they are doing, such as a jump or a dash.
    #[inline]
    pub fn age(&self) -> u32 {
        self.scene.age(self.since)
    }

    /// Switches the player to `mode`, an activity such as jumping or dashing. The time spent in the mode restarts from
    /// 0, even if they were in that mode already.
    #[inline]
    pub fn enter(&mut self, mode: Mode) {
        self.entity = self.entity.begin(mode, self.scene.now());
    }

    /// Turns the player to the left if `across` is negative, or to the right if it is positive. 0 leaves them as they are.
    #[inline]
    pub fn face(&mut self, across: i32) {
        if across != 0 {
            self.facing = across.signum() as i8;
        }
    }

    /// Plays the sound and the sparks of `cue` at the player, and reports it as an event.
    pub fn cue(&mut self, cue: Cue) {
        self.scene.cue(cue);
    }

    /// Treats the player's position as ground for this tick: they can jump from it, and get back their dashes and air jumps.
    #[inline]
    pub fn find_footing(&mut self) {
        self.stamps[Self::FOOTING_STAMP] = self.scene.now();
        self.refill();
    }

    /// Ends coyote time at once, so that the player can no longer jump from the ground that they have just left.
    pub fn lose_footing(&mut self) {
        self.stamps[Self::FOOTING_STAMP] = Stamp::NEVER;
    }

    /// Gives back every move that the player has [spent](Number::spent) in the air, such as dashes and air jumps.
    #[inline]
    pub fn refill(&mut self) {
        if self.scene.memory.has_number_with(NumberLifetime::UntilFooting) {
            self.scene.memory.to_mut().refill();
        }
    }

    /// Sets the player's sideways velocity, in 1/256 pixel a tick, with right positive. Any speed that they had kept
    /// from jumping off moving ground is discarded.
    #[inline]
    pub fn set_speed(&mut self, velocity_x: i32) {
        self.velocity.x = velocity_x;
        self.memo[Self::INHERITED_SPEED_MEMO] = 0;
    }

    /// Launches the player upward at `speed`, in 1/256 pixel a tick, and switches them to `mode`, such as a jump or a
    /// bounce.
    ///
    /// This ends any other move, and uses up their press of jump. It also ends coyote time, the moment after leaving a
    /// ledge in which a jump still works.
    pub fn leap(&mut self, mode: Mode, speed: i32) {
        // A jump out of a burst of speed, such as a dash, keeps only some of that speed.
        let limit = if self.skims { self.tuning.max_takeoff_speed } else { i32::MAX };
        self.velocity = IVec2::new(self.velocity.x.clamp(-limit, limit), -speed);
        self.enter(mode);
        self.lose_footing();
        self.stamps[Self::JUMP_PRESS_STAMP] = Stamp::NEVER;
        self.passing = Passing::Nothing;
        self.skims = false;
        self.step_up = 0;
        self.pose = None;
    }

    /// Throws the player at `velocity`. Along an axis where that is 0, they keep their speed, though a dash is slowed to a
    /// run. If they are thrown sideways, they can't steer for a moment.
    pub fn push(&mut self, velocity: IVec2) {
        let velocity = velocity.clamp(-Self::MAX_PUSH, Self::MAX_PUSH);
        if self.skims {
            self.velocity.x = self.velocity.x.clamp(-self.tuning.run_speed, self.tuning.run_speed);
        }
        let upward_speed = if velocity.y == 0 { -self.velocity.y } else { -velocity.y };
        if velocity.x == 0 {
            self.leap(Mode::BOUNCE, upward_speed);
        } else {
            self.leap(Mode::THROWN, upward_speed);
            self.set_speed(velocity.x);
        }
    }

    /// Hurts the player at the end of this tick, as spikes do.
    pub fn hurt(&mut self) {
        self.scene.mail.hurt = true;
    }

    /// Keeps the player alive through the current hurt. Call it from a closure for [`When::Hurt`].
    pub fn survive(&mut self) {
        self.has_survived = true;
    }

    /// Returns whether the player is in a mode, such as a dash, in which an ability controls their movement.
    #[inline]
    pub fn is_taken_over(&self) -> bool {
        self.scene.moveset.takeover(self.mode).is_some()
    }

    /// Returns whether the player is in a jump of any sort, including one that an ability has added, such as a wall
    /// jump.
    #[inline]
    pub fn is_jumping(&self) -> bool {
        self.scene.moveset.is_jump(self.mode)
    }

    /// Returns whether jump was pressed recently enough to still count, and that press hasn't been used yet.
    #[inline]
    pub(crate) fn has_buffered_jump(&self) -> bool {
        self.scene.age(self.stamps[Self::JUMP_PRESS_STAMP]) <= self.tuning.jump_buffer
    }

    /// Calls, in order, each closure that the player's abilities have registered for `when`, a stage of the tick.
    ///
    /// The closures of a material, such as ice or water, run only while the player is on or in it. Once one ability has
    /// used the press of jump, or has saved the player from the hurt, the remaining closures are skipped.
    #[inline]
    pub(crate) fn run_hooks(&mut self, when: When) {
        let moveset = self.scene.moveset;
        for hook in moveset.hooks(when) {
            let is_already_handled = match when {
                When::Jump => !self.has_buffered_jump(),
                When::Hurt => self.has_survived,
                When::Start | When::Move | When::Moved => false,
            };
            let applies_here = hook.material == 0 || self.materials.contains(&hook.material);
            if applies_here && !is_already_handled {
                self.call(hook);
            }
        }
    }

    /// Offers a press of jump, made in the air, to the player's abilities.
    ///
    /// If one of them spends a limited move on it, but the player would have landed while the press was still remembered,
    /// everything that the abilities did is undone. The press then becomes an ordinary jump on landing.
    pub(crate) fn try_air_jump(&mut self) {
        if self.scene.moveset.hooks(When::Jump).is_empty() || self.scene.is_forecast() {
            return;
        }
        // Save everything that an ability's jump may change.
        let Self { entity, passing, skims, step_up, pose, .. } = *self;
        let memory = self.scene.memory.clone();
        let mail = self.scene.mail;
        let cue_count = self.scene.cues.len();
        let posted_count = self.scene.outbox.len();
        let buffer_ticks_left = self.tuning.jump_buffer - self.scene.age(self.stamps[Self::JUMP_PRESS_STAMP]);

        self.run_hooks(When::Jump);

        let has_spent_a_move = self.scene.memory.spent_air_moves() > memory.spent_air_moves();
        if has_spent_a_move && self.scene.guy_lands_within(&entity, buffer_ticks_left) {
            self.entity = entity;
            self.passing = passing;
            self.skims = skims;
            self.step_up = step_up;
            self.pose = pose;
            self.scene.memory = memory;
            self.scene.mail = mail;
            self.scene.cues.truncate(cue_count);
            self.scene.outbox.truncate(posted_count);
        }
    }

    /// Gives the player's abilities the chance to save them from something deadly, and returns whether one did. If so,
    /// the `hurt` flag is cleared from the player's mail (this tick's messages to them), so they don't die of it.
    pub(crate) fn try_survive_hurt(&mut self) -> bool {
        self.run_hooks(When::Hurt);
        let has_survived = std::mem::take(&mut self.has_survived);
        if has_survived {
            self.scene.mail.hurt = false;
        }
        has_survived
    }

    /// If an ability controls the player's movement in their current mode, lets it set their velocity and returns true.
    /// Otherwise returns false, and the usual running and gravity should apply.
    #[inline]
    pub(crate) fn run_takeover(&mut self) -> bool {
        let moveset = self.scene.moveset;
        let Some(drive) = moveset.takeover(self.mode) else { return false };
        self.memo[Self::INHERITED_SPEED_MEMO] = 0;
        self.call(drive);
        true
    }

    /// Runs `hook`, a closure of an ability that is forbidden so as to test whether the level can be won without it.
    ///
    /// If the closure changes how the player moves, or sends a message to an entity, the ability counts as used. The
    /// player then dies at the end of the tick.
    pub(super) fn run_forbidden(&mut self, hook: impl FnOnce(&mut Self)) {
        let movement_of = |guy: &Self| {
            (guy.position, guy.velocity, guy.across, guy.grip, guy.stamps, guy.is_taken_over(), guy.has_survived)
        };
        let movement_before = movement_of(self);
        let posted_before = self.scene.outbox.len();
        hook(self);
        if movement_of(self) != movement_before || self.scene.outbox.len() != posted_before {
            self.mark_used_forbidden();
        }
    }

    /// Flags, in this tick's messages to the player, that they have used a forbidden move. They then die at the end of
    /// the tick. Moves are forbidden only in a copy of the level that tests whether it can be won without them.
    pub(super) fn mark_used_forbidden(&mut self) {
        self.scene.mail.numbers = self.scene.mail.numbers.plus((USED_FORBIDDEN.key, 1));
    }

    /// Calls an ability's closure. While it runs, `get` and `set` read and write that ability's own variables.
    #[inline]
    fn call(&mut self, hook: &AbilityHook) {
        self.acting_ability = hook.owner;
        (hook.run)(self);
        self.acting_ability = NO_ABILITY;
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

impl fmt::Debug for Guy<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Guy").field("entity", &self.entity).field("held", &self.held).finish_non_exhaustive()
    }
}
