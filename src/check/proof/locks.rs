//! The solids that wait for a key or for coins, and whether he can ever open them.

use std::collections::BTreeMap;

use glam::IVec2;

use super::flight::MovementLimits;
use crate::check::declared::{moving_axes, moving_solids, solids_with_ranges};
use crate::rules::{Aid, Area, GameState, Id, Mode, Part, Plate, Range};

/// Solids that one thing opens.
pub struct Lock {
    pub doors: Vec<Id>,
    /// The entities with their tag, any of which will do. None if they have no tag.
    pub keys: Option<Vec<Id>>,
    pub coins: usize,
    pub shuts_again: bool,
    /// Whether it is one solid, which his feet open.
    pub is_underfoot: bool,
}

/// What may get a plate pressed, or get him from it to a door.
pub struct Ways<'a> {
    pub start: &'a GameState,
    pub crates: &'a [Area],
    pub envelope: &'a MovementLimits,
}

impl Lock {
    /// Those that are shut in `start`.
    pub fn all(start: &GameState) -> Vec<Self> {
        let level = start.level();
        let mut doors: BTreeMap<_, Vec<Id>> = BTreeMap::new();
        for (part, range) in solids_with_ranges(level) {
            let (now, placed, declared) = (start.entity(part.entity.id), part.entity, &part.declared);
            let waits = now.solidity == placed.solidity
                && (!moving_axes(part, range).any() || (now.position, now.mode) == (placed.position, placed.mode));
            if waits && (declared.needs_tag.is_some() || declared.needs_coins > 0) {
                let needs = (declared.needs_tag.as_deref(), declared.needs_coins, declared.shuts_again);
                doors.entry(needs).or_default().push(placed.id);
            }
        }
        let locks = doors.into_iter().map(|((tag, coins, shuts_again), doors)| Self {
            doors,
            keys: tag.map(|tag| {
                level.tagged(tag).iter().copied().filter(|&key| !level.part(key).declared.is_forbidden).collect()
            }),
            coins,
            shuts_again,
            is_underfoot: false,
        });
        locks.filter(|lock| !lock.is_open(start)).collect()
    }

    /// One for each solid that waits for him to stand on it.
    pub fn underfoot(start: &GameState) -> impl Iterator<Item = Self> {
        let is_waiting = |(part, _): &(&Part, Area)| {
            let now = start.entity(part.entity.id);
            part.declared.waits_for_feet && (now.mode, now.solidity) == (part.entity.mode, part.entity.solidity)
        };
        solids_with_ranges(start.level()).filter(is_waiting).map(|(part, _)| Self {
            doors: vec![part.entity.id],
            keys: None,
            coins: 0,
            shuts_again: false,
            is_underfoot: true,
        })
    }

    pub fn keys(&self) -> &[Id] {
        self.keys.as_deref().unwrap_or_default()
    }

    pub fn is_open(&self, state: &GameState) -> bool {
        let has_key = self.keys.is_none() || self.keys().iter().any(|&key| state.entity(key).mode == Mode::TAKEN);
        has_key && (self.coins == 0 || state.coins() >= self.coins)
    }

    /// Whether it may ever let him by, given which entities he `may_stir` and which areas he `touches`.
    pub fn may_open(&self, ways: &Ways, may_stir: impl Fn(Id) -> bool, touches: impl Fn(Area) -> bool) -> bool {
        let level = ways.start.level();
        if self.is_underfoot {
            let body = ways.start.entity(self.doors[0]).body();
            return touches(Area { min: body.min - IVec2::Y, max: body.max.with_y(body.min.y) });
        }
        let may_take = |&key: &Id| {
            let (part, body) = (level.part(key), ways.start.entity(key).body());
            let Some(plate) = part.declared.plate else { return may_stir(key) };
            let is_pressed = touches(body) || *ways.start.entity(key) != part.entity;
            let lets_him_by = || plate == Plate::Latched || !self.shuts_again || self.is_near_enough(body, ways);
            ways.crates.iter().any(|area| area.overlaps(body)) || is_pressed && lets_him_by()
        };
        let mut coins = level.parts().iter().filter(|part| part.is_coin && may_stir(part.entity.id));
        (self.keys.is_none() || self.keys().iter().any(may_take))
            && (self.coins == 0 || coins.nth(self.coins - 1).is_some())
    }

    /// Whether he, or a crate, may be in one of the doors before it shuts, when he leaves the `plate`.
    fn is_near_enough(&self, plate: Area, Ways { start, crates, envelope }: &Ways) -> bool {
        // The plate hears of it a tick late, and the door another; and he may have been past it when it felt him.
        let near = plate
            .grown(envelope.tuning.body + 3 * envelope.max_velocity + IVec2::splat(envelope.tuning.corner_correction));
        let level = start.level();
        let hastens = |part: &Part| match (part.declared.aid, part.declared.range) {
            (Aid::Warp(_), Range::Within(range)) => range.overlaps(near),
            _ => false,
        };
        let doors = || self.doors.iter().map(|&door| start.entity(door).body());
        doors().any(|door| door.overlaps(near) || crates.iter().any(|area| area.overlaps(door)))
            || moving_solids(level).any(|(_, range)| range.overlaps(near))
            || crates.iter().any(|area| area.overlaps(near))
            || level.parts().iter().any(hastens)
    }
}
