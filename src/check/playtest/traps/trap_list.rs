//! Collects the traps that are found, and merges those that a designer would see as one mistake.

use glam::IVec2;
use rustc_hash::FxHashSet;

use crate::check::playtest::findings::{Finding, FindingKind};
use crate::rules::{Entity, Id, TILE};

/// Two positions of one crate that are within this distance count as the same mistake.
const SAME_POSITION_DISTANCE: IVec2 = IVec2::splat(TILE);

/// A trap that has been found, with what is needed to recognise it from another state.
pub struct FoundTrap {
    pub finding: Finding,
    /// The cells that the player can get to from inside the trap.
    pub cells: FxHashSet<IVec2>,
    /// The hash of the player's progress and the crates' positions with which these cells are a trap. It is `None` if no
    /// win is known from any of them, so that they are taken to be a trap always.
    pub world_hash: Option<u64>,
    /// The cell of the obstacle that stops the player, if there is a proof.
    pub obstacle: Option<IVec2>,
    /// The nearest entity that the player has moved or changed permanently.
    pub changed_entity: Option<Entity>,
}

impl FoundTrap {
    fn is_proved(&self) -> bool {
        matches!(self.finding.kind, FindingKind::Trap { proved: true, .. })
    }

    /// Returns whether a designer would see this new trap, a place where the player is stuck, as the same mistake as an
    /// `earlier` one.
    ///
    /// The player must be able to get from this trap to the earlier one's cell, and both must have the same cause.
    /// Either both are traps whatever the player has done, or both depend on keys or crates and have the same obstacle.
    fn is_same_mistake_as(&self, earlier: &Self) -> bool {
        let has_same_cause = match (self.world_hash, earlier.world_hash) {
            (None, None) => true,
            (Some(_), Some(_)) => self.obstacle == earlier.obstacle,
            _ => false,
        };
        has_same_cause && self.cells.contains(&earlier.finding.cell)
    }

    /// Returns whether this is an unproved trap that adds nothing to the proved trap `other`, because both come from
    /// leaving the same entity in nearly the same place.
    fn is_weaker_copy_of(&self, other: &Self) -> bool {
        let (Some(own_entity), Some(other_entity)) = (self.changed_entity, other.changed_entity) else { return false };
        !self.is_proved()
            && other.is_proved()
            && own_entity.id == other_entity.id
            && own_entity.body().grown(SAME_POSITION_DISTANCE).overlaps(other_entity.body())
    }

    /// Returns the finding to report. If the trap doesn't depend on the level's state, the finding lists its cells.
    fn to_finding(&self) -> Finding {
        let mut finding = self.finding.clone();
        if self.world_hash.is_none()
            && let FindingKind::Trap { cells, .. } = &mut finding.kind
        {
            cells.extend(&self.cells);
            cells.sort_by_key(|cell| (cell.y, cell.x));
        }
        finding
    }
}

/// The traps that have been found in a level.
#[derive(Default)]
pub struct TrapList {
    distinct: Vec<FoundTrap>,
    /// Traps that repeat a distinct one in another state of the level. They aren't reported, but knowing them saves
    /// testing each of their cells.
    repeats: Vec<FoundTrap>,
}

impl TrapList {
    /// Adds `trap` to the list, or merges it into an earlier trap that is the same mistake.
    pub fn add(&mut self, trap: FoundTrap) {
        match self.distinct.iter_mut().find(|earlier| trap.is_same_mistake_as(earlier)) {
            Some(earlier) if earlier.world_hash == trap.world_hash => earlier.cells.extend(trap.cells),
            // The same mistake, with other keys or crates. It isn't reported, but knowing it saves testing its cells.
            Some(_) => self.repeats.push(trap),
            None => self.distinct.push(trap),
        }
    }

    /// Returns whether a player in `cell` is stuck in a trap that is already on the list, so that it needn't be tested
    /// again.
    ///
    /// `world_hash` sums up their progress and the crates' positions. `used_up` holds the entities that the known win
    /// bounces on, but that this player has already changed.
    pub fn covers(&self, cell: IVec2, world_hash: u64, used_up: &[Id]) -> bool {
        self.distinct.iter().chain(&self.repeats).any(|trap| {
            let is_inside = trap.cells.contains(&cell) && trap.world_hash.is_none_or(|hash| hash == world_hash);
            // Using up a needed entity too early is one mistake, wherever the player goes afterwards.
            let has_same_cause = trap.changed_entity.is_some_and(|entity| used_up.contains(&entity.id));
            is_inside || has_same_cause
        })
    }

    /// Returns a finding for each distinct trap, except unproved ones that only repeat a proved one.
    pub fn findings(&self) -> Vec<Finding> {
        let is_worth_reporting = |trap: &&FoundTrap| !self.distinct.iter().any(|other| trap.is_weaker_copy_of(other));
        self.distinct.iter().filter(is_worth_reporting).map(FoundTrap::to_finding).collect()
    }
}
