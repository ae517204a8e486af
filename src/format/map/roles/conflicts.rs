//! Corrects guesses that conflict with better evidence elsewhere in the map. Specific evidence beats general evidence.

use super::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::legend::Role;
use crate::format::map::model::EditorMap;
use crate::format::map::words::{GOAL, START, may_be_enemy_spawn};
use crate::rules::Tile;

/// Makes the pieces that are ground only through the word `platform` one-way, if the map has other solid ground.
///
/// Ground that is solid only by default, such as a tile with collision shapes, doesn't count as other ground.
pub fn make_platforms_one_way(decided: &mut RoleDecisions) {
    let is_other_ground = |decision: &RoleDecision| {
        let is_found_from_layout = matches!(
            decision.reason,
            RoleReason::ThingsStandOnIt | RoleReason::MostLikeGround | RoleReason::BoxOverTiles
        );
        decision.is_plain_solid()
            && !decision.is_called_platform
            && (decision.reason.is_explicit() || is_found_from_layout)
    };
    if !decided.iter().flatten().any(is_other_ground) {
        return;
    }
    for decision in decided.iter_mut().flatten().filter(|decision| decision.is_called_platform) {
        decision.role = Role::Tile(Tile::OneWay);
    }
}

/// Returns whether a piece is the start only because of a class or a name such as `BatSpawn`, which may be an enemy's.
pub fn is_doubtful_start(decision: &RoleDecision) -> bool {
    let name = match decision.reason {
        RoleReason::Class => &decision.piece.class,
        RoleReason::Name => &decision.piece.name,
        _ => return false,
    };
    decision.role.name() == START && may_be_enemy_spawn(name)
}

/// Where several tiles or objects were taken for `role`, which is the start or the goal, keeps only those with the
/// strongest evidence. The rest are left out of the level.
///
/// For example, everything in a layer named `SpawnPoints` is taken for the start, but an object named `Player` beats
/// the others. A name such as `BatSpawn` is the weakest evidence of all.
pub fn keep_best_candidates(decided: &mut RoleDecisions, role: &'static str) {
    let has_role = |decision: &RoleDecision| decision.role.name() == role;
    let rank_of = |decision: &RoleDecision| (is_doubtful_start(decision), rank(&decision.reason, role));
    let candidates = decided.iter().flatten().filter(|decision| has_role(decision));
    let Some(best_rank) = candidates.map(rank_of).min() else { return };
    for decision in decided.iter_mut().flatten() {
        if has_role(decision) && rank_of(decision) != best_rank {
            decision.leave_out(RoleReason::Outranked(role));
        }
    }
}

/// Returns a sort key for the `reason` why a tile or an object was taken for `role`, which is the start or the goal. A
/// lower key is stronger evidence.
///
/// The key is `reason` itself, except that reasons which should tie get the same key. For example, it doesn't matter
/// which property suggested the role.
fn rank(reason: &RoleReason, role: &str) -> Option<RoleReason> {
    match reason {
        // All the goals that a legend gives are kept, whichever keys give them. `None` sorts before every reason.
        RoleReason::LegendKey(_) if role == GOAL => None,
        RoleReason::KindName => Some(RoleReason::Class),
        RoleReason::Property(_) => Some(RoleReason::Property(String::new())),
        other => Some(other.clone()),
    }
}

/// Picks the player's start from a layer with a name such as `Spawns`, whose different tiles were all taken for the
/// start.
///
/// Such a layer usually has one tile for the player and many for the enemies. So the leftmost tile that is painted just
/// once is kept, and the others are left out. If there is no such tile, nothing changes.
pub fn choose_one_start_tile(map: &EditorMap, decided: &mut RoleDecisions) {
    let is_start_by_layer = |decision: &RoleDecision| {
        decision.role.name() == START && decision.piece.object.is_none() && decision.reason.is_by_layer()
    };
    for (layer, decisions) in map.layers.iter().zip(decided) {
        if decisions.iter().filter(|decision| is_start_by_layer(decision)).count() < 2 {
            continue;
        }
        let unique_starts = layer
            .filled_cells()
            .filter(|&(index, ..)| is_start_by_layer(&decisions[index]) && layer.pieces[index].count == 1);
        let leftmost = unique_starts.min_by(|(_, one, _), (_, other, _)| one.x.total_cmp(&other.x));
        let Some((chosen_index, ..)) = leftmost else { continue };
        for (index, decision) in decisions.iter_mut().enumerate() {
            if index != chosen_index && is_start_by_layer(decision) {
                decision.leave_out(RoleReason::Outranked(START));
            }
        }
    }
}
