//! A hop: a short run that takes the player from one situation to the next.

use crate::check::playtest::analysis::{Analysis, Situation};
use crate::check::playtest::changes::{Changes, Resource, Resources, crates_in, slowest_recovery};
use crate::check::playtest::ledges::{Footing, Place};
use crate::rules::{Aid, Buttons, GameState, Id};
use crate::timeline::Tape;

/// A run from a known state to the next situation: a walk, a jump, a fall, a climb or a ride.
#[derive(Clone)]
pub struct Hop {
    pub inputs: Tape<Buttons>,
    /// The tick of the run at which the player stands still, ready to set off. What comes before is only a stroll to
    /// that spot. It is `None` if the player never stops.
    pub rest_tick: Option<u32>,
    pub to: Situation,
    /// What has been moved or used up when the hop ends.
    pub changes: Changes,
    /// What the hop depends on.
    pub uses: Resources,
    /// Whether the player dies and respawns on the way.
    pub has_death: bool,
    /// Whether the player touches a new checkpoint.
    pub moves_respawn: bool,
    /// The entity that will take longest to change back when the hop ends, and the ticks left.
    pub recovery: Option<(Id, u32)>,
}

impl Hop {
    /// Describes the run `inputs`, which leads from the state `start` in the place `from` to the state `end`.
    pub fn new(
        analysis: &Analysis,
        from: Place,
        start: &GameState,
        inputs: Tape<Buttons>,
        to: Situation,
        end: &GameState,
    ) -> Self {
        let changes = analysis.tracker.changes(end);
        let mut uses = Resources::new();
        // A crate may be a step or be in the way, so any that is near counts as used.
        uses.extend(crates_in(analysis.surroundings(from, start), start).map(|entity| Resource::Entity(entity.id)));
        if let Footing::Solid(id) | Footing::Bounce(id) = to.place.footing {
            uses.push(Resource::Entity(id));
        }
        for id in start.awake().chain(end.changed_blocks()).map(|entity| entity.id) {
            let (before, after) = (start.entity(id), end.entity(id));
            let can_help = !matches!(start.level().part(before.id).declared.aid, Aid::Nothing);
            if before.mode != after.mode && can_help {
                uses.push(Resource::Entity(before.id));
            }
        }
        if analysis.tracker.wants_coins(start) && end.coins() > start.coins() {
            uses.push(Resource::Coins);
        }
        let has_death = end.deaths() > start.deaths();
        uses.sort_unstable();
        uses.dedup();
        let moves_respawn = end.respawn() != start.respawn();
        Self { inputs, rest_tick: None, to, changes, uses, has_death, moves_respawn, recovery: slowest_recovery(end) }
    }

    /// Returns how many times the buttons change after the player has set off.
    pub fn complexity(&self) -> usize {
        let mut tick = 0;
        let is_timed = |&(_, ticks): &(Buttons, u32)| {
            tick += ticks;
            tick > self.rest_tick.unwrap_or(0)
        };
        self.inputs.runs().filter(is_timed).count()
    }

    /// Returns how long the hop takes after the player has set off.
    pub fn duration(&self) -> u32 {
        self.inputs.ticks() - self.rest_tick.unwrap_or(0)
    }
}
