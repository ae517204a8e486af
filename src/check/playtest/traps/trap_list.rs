//! Collects the traps that are found, and merges those that a designer would see as one mistake.

use std::hash::BuildHasher;

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::check::playtest::changes::player_cell;
use crate::check::playtest::findings::{Finding, FindingKind};
use crate::check::playtest::graph::{ReachabilityGraph, VisitId};
use crate::rules::{Entity, Mode, Phase};

/// A trap that has been found, with what is needed to recognise it from another state.
pub struct FoundTrap {
    pub finding: Finding,
    /// The cells that the player can get to from inside the trap.
    pub cells: FxHashSet<IVec2>,
    /// The [`circumstances`] in which these cells are a trap. It is `None` if no win is known from any of them, so that
    /// they are taken to be a trap always.
    pub circumstances: Option<u64>,
    /// The cell of the obstacle that stops the player, if there is a proof.
    pub obstacle: Option<IVec2>,
    /// The entity that the player has moved or used up, if that may be the cause.
    pub changed_entity: Option<Entity>,
}

/// Hashes the player's keys and powers at `visit`, and all that they have moved or used up.
pub fn circumstances(graph: &ReachabilityGraph, visit: VisitId) -> u64 {
    let visit = &graph.visits[visit];
    FxBuildHasher.hash_one((graph.nodes[visit.node].situation.progress, &visit.changes))
}

impl FoundTrap {
    fn is_proved(&self) -> bool {
        matches!(self.finding.kind, FindingKind::Trap { proved: true, .. })
    }

    /// Returns whether a designer would see this trap and `other` as one mistake. Either the same entity was misused in
    /// both, or the player can get from one to the other and nothing tells their causes apart.
    fn is_same_mistake_as(&self, other: &Self) -> bool {
        if let (Some(own), Some(others)) = (self.changed_entity, other.changed_entity)
            && own.id == others.id
        {
            return true;
        }
        let has_same_cause = match (self.circumstances, other.circumstances) {
            (None, None) => true,
            (Some(_), Some(_)) => {
                self.obstacle.is_none() || other.obstacle.is_none() || self.obstacle == other.obstacle
            }
            _ => false,
        };
        has_same_cause && (self.cells.contains(&other.finding.cell) || other.cells.contains(&self.finding.cell))
    }

    /// Returns the finding to report. If the trap doesn't depend on what the player has done, the finding lists its cells.
    fn to_finding(&self) -> Finding {
        let mut finding = self.finding.clone();
        if self.circumstances.is_none()
            && let FindingKind::Trap { cells, .. } = &mut finding.kind
        {
            cells.extend(&self.cells);
            cells.sort_by_key(|cell| (cell.y, cell.x));
        }
        finding
    }
}

/// The traps that have been found in a level, including those that repeat a mistake.
#[derive(Default)]
pub struct TrapList(Vec<FoundTrap>);

impl TrapList {
    pub fn extend(&mut self, trap: Option<FoundTrap>) {
        self.0.extend(trap);
    }

    /// Returns whether a trap that is already on the list accounts for the player's being stuck at `visit`.
    pub fn covers(&self, graph: &ReachabilityGraph, visit: VisitId) -> bool {
        let state = &graph.visits[visit].state;
        self.0.iter().any(|trap| {
            let is_inside = trap.cells.contains(&player_cell(state))
                && trap.circumstances.is_none_or(|hash| hash == circumstances(graph, visit));
            // Misusing an entity is one mistake, wherever the player goes afterwards. But a crate may have been left in
            // many places, and it is worth testing them until one is proved to be a trap.
            let has_same_cause = trap.changed_entity.is_some_and(|entity| {
                let is_crate = state.level().part(entity.id).phase == Phase::Loose && entity.mode != Mode::DEAD;
                graph.visits[visit].changes.entities().any(|id| id == entity.id) && (trap.is_proved() || !is_crate)
            });
            is_inside || has_same_cause
        })
    }

    /// Returns one finding for each mistake, which is a proved one if there is any.
    pub fn findings(&self) -> Vec<Finding> {
        let mut by_strength: Vec<&FoundTrap> = self.0.iter().collect();
        by_strength.sort_by_key(|trap| (!trap.is_proved(), trap.changed_entity.is_some()));
        let mut distinct: Vec<&FoundTrap> = Vec::new();
        for trap in by_strength {
            if !distinct.iter().any(|earlier| trap.is_same_mistake_as(earlier)) {
                distinct.push(trap);
            }
        }
        distinct.into_iter().map(FoundTrap::to_finding).collect()
    }
}
