//! Corrects guesses that conflict with better evidence elsewhere in the map. Specific evidence beats general evidence.

use std::collections::BTreeSet;

use super::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::legend::Role;
use crate::format::map::model::{EditorMap, MapObject, OutlineForm, PropertyValue};
use crate::format::map::words::{GOAL, PORTAL, START, is_path_name, is_route_parameter, may_be_enemy_spawn};
use crate::rules::{Kinds, Tile};

/// A line that rises more than this for each unit across is too steep to have been drawn as a ledge.
const STEEPEST_LEDGE: f64 = 1.2;

/// Leaves out tiles that are solid only because of their layer's name, where the tileset flags its solid tiles.
///
/// That applies to a layer in which at least a quarter of the ground is flagged with a property such as `collides`.
/// Tiles with collision shapes stay solid.
pub fn leave_out_unflagged_tiles(decided: &mut RoleDecisions) {
    let is_solid_tile = |decision: &RoleDecision| decision.is_plain_solid() && decision.piece.object.is_none();
    for decisions in decided {
        let mut flagged_count = 0;
        let mut unflagged_count = 0;
        for decision in decisions.iter().filter(|decision| is_solid_tile(decision)) {
            match decision.reason {
                RoleReason::Property(_) => flagged_count += decision.piece.count,
                RoleReason::Layer { .. } => unflagged_count += decision.piece.count,
                _ => {}
            }
        }
        // Fewer than one flagged tile to three others is less than a quarter.
        if flagged_count == 0 || flagged_count * 3 < unflagged_count {
            continue;
        }
        for decision in decisions {
            if is_solid_tile(decision) && decision.reason.is_by_layer() && !decision.piece.has_collision_shapes() {
                decision.leave_out(RoleReason::NotFlaggedSolid);
            }
        }
    }
}

/// Stops every IntGrid layer (LDtk's grid of numbers) from being solid once one of them is known to be the ground.
///
/// A value with no known name is solid by default. But if a name or the legend makes a value of one layer solid, such
/// defaults in the layers that have no named ground are left out of the level.
pub fn leave_out_other_int_grids(decided: &mut RoleDecisions) {
    let is_named_ground = |decision: &RoleDecision| {
        decision.is_plain_solid() && decision.piece.int_grid.is_some() && decision.reason.is_explicit()
    };
    if !decided.iter().flatten().any(|decision| is_named_ground(decision) && !decision.is_called_platform) {
        return;
    }
    for decisions in decided {
        if decisions.iter().any(is_named_ground) {
            continue;
        }
        for decision in decisions.iter_mut().filter(|decision| decision.reason == RoleReason::IntGridDefault) {
            decision.leave_out(RoleReason::OtherIntGridIsGround);
        }
    }
}

/// Decides what objects of a class such as `Door` are, in a map with no key, switch or flock that could open them.
///
/// They were probably drawn for another game. If there is just one and the map has no goal, it becomes the goal.
/// Otherwise they are all left out of the level. A door with a `tag` or `coins`, or the class `door` in lower case, was
/// meant for boxhop and stays a door.
pub fn settle_doors_without_keys(decided: &mut RoleDecisions, kinds: &Kinds) {
    let has_role = |role: &str| decided.iter().flatten().any(|decision| decision.role.name() == role);
    if has_role("key") || has_role("switch") || has_role("flock") {
        return;
    }
    let missing_goal = if has_role(GOAL) { None } else { Role::named(GOAL, kinds).ok() };
    let is_foreign_door = |decision: &RoleDecision| {
        let piece = decision.piece;
        let is_guessed_door = decision.reason == RoleReason::KindName && decision.role.name() == "door";
        is_guessed_door && piece.class != "door" && piece.property("tag").is_none() && piece.property("coins").is_none()
    };
    let mut doors: Vec<_> = decided.iter_mut().flatten().filter(|decision| is_foreign_door(decision)).collect();
    if let [only_door] = &mut doors[..]
        && let Some(goal) = missing_goal
    {
        only_door.role = goal;
        only_door.reason = RoleReason::DoorWithoutKey;
        return;
    }
    for door in doors {
        door.leave_out(RoleReason::DoorWithoutKey);
    }
}

/// Leaves out the objects that only show where something goes, so that they don't become ground in a layer of ground.
///
/// Those are the lines and marks that a thing's `to` or `path` refers to, and lines that look like a platform's path.
pub fn leave_out_paths(decided: &mut RoleDecisions, kinds: &Kinds) {
    let mut path_ids = BTreeSet::new();
    let mut portal_exit_ids = BTreeSet::new();
    for decision in decided.iter().flatten() {
        let ids = if decision.role.name() == PORTAL { &mut portal_exit_ids } else { &mut path_ids };
        ids.extend(route_references(decision, kinds));
    }
    for decision in decided.iter_mut().flatten() {
        let Some(object) = &decision.piece.object else { continue };
        // A box that is itself a thing stays one, as does any thing that a portal leads to.
        let is_terrain = matches!(decision.role, Role::Tile(_));
        let is_path = path_ids.contains(object.id.as_str()) && (is_terrain || object.form != OutlineForm::Box);
        let is_portal_exit = portal_exit_ids.contains(object.id.as_str()) && is_terrain;
        if is_path || is_portal_exit || looks_like_platform_path(decision, object) {
            decision.leave_out(RoleReason::UsedAsPath);
        }
    }
}

/// Returns the ids of the map objects that mark where a thing goes, such as the line that a moving platform follows.
///
/// They are what the `to` or `path` property of the piece in `decision` refers to. There are none unless the piece's
/// kind has such a parameter.
fn route_references<'a>(decision: &RoleDecision<'a>, kinds: &Kinds) -> Vec<&'a str> {
    let mut ids = Vec::new();
    let Role::Thing { kind, .. } = decision.role else { return ids };
    let Some(kind) = kinds.get(kind) else { return ids };
    for name in kind.parameters().iter().filter(|name| is_route_parameter(name)) {
        let Some(property) = decision.piece.property(name) else { continue };
        for value in &property.values {
            if let PropertyValue::Reference(id) = value {
                ids.push(id.as_str());
            }
        }
    }
    ids
}

/// Returns whether an `object` that was taken for ground only because of the word `platform` is more likely the path of
/// a moving platform. `decision` is the guess about it.
///
/// A line or a polygon is such a path if it is called one, as in `PlatformRoute`. So is a line with a stretch that is
/// too steep for a ledge.
fn looks_like_platform_path(decision: &RoleDecision, object: &MapObject) -> bool {
    if !decision.is_called_platform || object.form == OutlineForm::Box {
        return false;
    }
    let has_steep_stretch = object.points.windows(2).any(|ends| {
        let extent = (ends[1] - ends[0]).abs();
        extent.y > STEEPEST_LEDGE * extent.x
    });
    is_path_name(&decision.piece.name)
        || is_path_name(&decision.piece.class)
        || (object.form == OutlineForm::Line && has_steep_stretch)
}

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

/// Leaves out of the level each object or tile that was taken for the player's start because of a name such as
/// `BatSpawn`.
///
/// It more likely marks where an enemy appears. It is kept only if it is the map's one and only start.
pub fn leave_out_enemy_spawns(decided: &mut RoleDecisions) {
    let starts = decided.iter().flatten().filter(|decision| decision.role.name() == START);
    let start_count: usize = starts.map(|decision| decision.piece.count).sum();
    if start_count <= 1 {
        return;
    }
    for decision in decided.iter_mut().flatten().filter(|decision| is_doubtful_start(decision)) {
        decision.leave_out(RoleReason::Unknown);
    }
}

/// Where several tiles or objects were taken for `role`, which is the start or the goal, keeps only those with the
/// strongest evidence. The rest are left out of the level.
///
/// For example, everything in a layer named `SpawnPoints` is taken for the start, but an object named `Player` beats
/// the others.
pub fn keep_best_candidates(decided: &mut RoleDecisions, role: &'static str) {
    let has_role = |decision: &RoleDecision| decision.role.name() == role;
    let candidates = decided.iter().flatten().filter(|decision| has_role(decision));
    let Some(best_rank) = candidates.map(|decision| rank(&decision.reason, role)).min() else { return };
    for decision in decided.iter_mut().flatten() {
        if has_role(decision) && rank(&decision.reason, role) != best_rank {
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
