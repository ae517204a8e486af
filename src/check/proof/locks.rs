//! The solids that wait for a key, a switch or coins, and whether the player can ever open them.

use std::collections::BTreeMap;

use glam::IVec2;

use super::flight::MovementLimits;
use super::waking::Waking;
use crate::check::declared::{is_warp, moving_axes, moving_solids, solids_with_ranges};
use crate::rules::{Aid, Area, GameState, Id, Mode, Part, Plate, Power, Range};

/// A group of solids that the same condition opens. A *door* here is any such solid, even a platform that a switch
/// starts or a block that it reveals. A locked goal is one too.
pub struct Lock {
    pub doors: Vec<Id>,
    /// The keys and switches that have the doors' tag. Any one of them will do. This is `None` if the doors need no
    /// tag.
    pub keys: Option<Vec<Id>>,
    /// How many coins the doors need, as well as any key.
    pub coins: usize,
    /// Whether the doors shut again when their switch is released.
    pub shuts_again: bool,
    /// Whether this is one solid that gives way only to the player's body or attack, such as a crumbling block or a brick.
    pub opens_by_contact: bool,
}

/// What decides whether a switch can be pressed, and whether the player can get from it to a door in time.
pub struct LockContext<'a> {
    pub start: &'a GameState,
    /// Everywhere that a crate can be.
    pub crate_areas: &'a [Area],
    pub limits: &'a MovementLimits,
    pub waking: &'a Waking<'a>,
    /// All the power that the player may have.
    pub power: Power,
}

/// What opens a door. Doors with equal conditions share one lock.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OpeningCondition<'a> {
    tag: Option<&'a str>,
    coins: usize,
    shuts_again: bool,
}

impl Lock {
    /// Returns the locks that are still shut in the state `start`. A lock is a group of doors that the same condition
    /// opens: taking a key or pressing a switch with the doors' tag, having enough coins, or both.
    pub fn shut_in(start: &GameState) -> Vec<Self> {
        let level = start.level();
        let mut doors_by_condition: BTreeMap<OpeningCondition, Vec<Id>> = BTreeMap::new();
        let goals = level.parts().iter().filter(|part| part.declared.aid == Aid::Wins);
        for (part, range) in solids_with_ranges(level).chain(goals.map(|goal| (goal, goal.entity.body()))) {
            let condition = OpeningCondition {
                tag: part.declared.needs_tag.as_deref(),
                coins: part.declared.needs_coins,
                shuts_again: part.declared.shuts_again,
            };
            let placed = part.entity;
            let now = start.entity(placed.id);
            let has_set_off =
                moving_axes(part, range).any() && (now.position != placed.position || now.mode != placed.mode);
            let has_left_first_state = part.declared.states.is_some() && now.mode != placed.mode;
            let is_still_waiting = now.solidity == placed.solidity && !has_set_off && !has_left_first_state;
            if is_still_waiting && (condition.tag.is_some() || condition.coins > 0) {
                doors_by_condition.entry(condition).or_default().push(placed.id);
            }
        }

        let usable_keys = |tag: &str| -> Vec<Id> {
            level.tagged(tag).iter().copied().filter(|&key| !level.part(key).declared.is_forbidden).collect()
        };
        let mut locks = Vec::new();
        for (OpeningCondition { tag, coins, shuts_again }, doors) in doors_by_condition {
            let lock = Self { doors, keys: tag.map(usable_keys), coins, shuts_again, opens_by_contact: false };
            if !lock.is_open(start) {
                locks.push(lock);
            }
        }
        locks
    }

    /// Returns one lock for each solid that gives way only to the player's body, such as a crumbling block or a brick, and is
    /// still whole in the state `start`. A proof can then treat it as a shut door until the player can get to the right side
    /// of it.
    pub fn opened_by_contact(start: &GameState, waking: &Waking) -> Vec<Self> {
        let mut locks = Vec::new();
        for (part, _) in solids_with_ranges(start.level()) {
            let now = start.entity(part.entity.id);
            let waits = part.declared.waits_for_feet || waking.condition(part).is_some_and(|wake| wake.stays_in_place);
            if waits && now.mode == part.entity.mode && now.solidity == part.entity.solidity {
                let doors = vec![part.entity.id];
                locks.push(Self { doors, keys: None, coins: 0, shuts_again: false, opens_by_contact: true });
            }
        }
        locks
    }

    /// Returns the keys and switches that open this lock, which may be none.
    pub fn keys(&self) -> &[Id] {
        self.keys.as_deref().unwrap_or_default()
    }

    /// Returns whether the player has, in `state`, the key and the coins that this lock needs.
    pub fn is_open(&self, state: &GameState) -> bool {
        let has_key = self.keys.is_none() || self.keys().iter().any(|&key| state.entity(key).mode == Mode::TAKEN);
        has_key && (self.coins == 0 || state.coins() >= self.coins)
    }

    /// Returns whether this lock may ever let the player through. `may_trigger` says whether a key or a coin can be
    /// taken, and `may_touch` says whether the player can touch a box.
    pub fn may_open(
        &self,
        context: &LockContext,
        may_trigger: impl Fn(Id) -> bool,
        may_touch: impl Fn(Area) -> bool,
    ) -> bool {
        let start = context.start;
        if self.opens_by_contact {
            let part = start.level().part(self.doors[0]);
            if !part.declared.waits_for_feet {
                return context.waking.may_wake(part, context.power, may_touch);
            }
            let body = start.entity(part.entity.id).body();
            return may_touch(Area { min: body.min - IVec2::Y, max: body.max.with_y(body.min.y) });
        }
        let may_use_key = |&key: &Id| {
            let part = start.level().part(key);
            // A plain key need only be taken. A plate is a floor switch, which a crate or the player may press.
            let Some(plate) = part.declared.plate else { return may_trigger(key) };
            let switch = start.entity(key);
            if context.crate_areas.iter().any(|area| area.overlaps(switch.body())) {
                return true;
            }
            let may_be_pressed = may_touch(switch.body()) || *switch != part.entity;
            let stays_open = plate == Plate::Latched || !self.shuts_again;
            may_be_pressed && (stays_open || self.may_pass_before_it_shuts(switch.body(), context))
        };
        let has_key = self.keys.is_none() || self.keys().iter().any(may_use_key);
        let available_coins = start.level().parts().iter().filter(|part| part.is_coin && may_trigger(part.entity.id));
        has_key && available_coins.take(self.coins).count() == self.coins
    }

    /// Returns whether the player, or a crate, may get into one of the doors before it shuts, after the player steps
    /// off the held switch in the box `switch`.
    fn may_pass_before_it_shuts(&self, switch: Area, context: &LockContext) -> bool {
        let LockContext { start, crate_areas, limits, .. } = context;
        let level = start.level();
        // The player has three ticks. They may be past the switch when it feels them, the switch learns a tick late
        // that they have left, and the door learns a tick after that.
        let distance = limits.tuning.body + 3 * limits.max_velocity + IVec2::splat(limits.tuning.corner_correction);
        let near_switch = switch.grown(distance);

        let may_be_entered = |&door: &Id| {
            let door = start.entity(door).body();
            door.overlaps(near_switch) || crate_areas.iter().any(|area| area.overlaps(door))
        };
        // A moving solid, a crate or a warp near the switch may move the player faster than they can move themselves.
        let is_nearby_warp = |part: &Part| {
            is_warp(part) && matches!(part.declared.range, Range::Within(range) if range.overlaps(near_switch))
        };
        self.doors.iter().any(may_be_entered)
            || moving_solids(level).any(|(_, range)| range.overlaps(near_switch))
            || crate_areas.iter().any(|area| area.overlaps(near_switch))
            || level.parts().iter().any(is_nearby_warp)
    }
}
