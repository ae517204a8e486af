//! Guesses that give way to better ones elsewhere in the map: the specific beats the general.

use std::collections::BTreeSet;

use glam::DVec2;

use super::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::legend::Role;
use crate::format::map::model::{EditorMap, OutlineForm, PropertyValue};
use crate::format::map::words::{PORTAL, is_path_name, is_route_parameter, is_somebodys_spawn};
use crate::rules::{Kind, Kinds, Tile};

fn is_solid(decision: &RoleDecision) -> bool {
    matches!(decision.role, Role::Tile(Tile::Solid))
}

/// Where a good part of a layer's tiles are flagged as solid, the rest of them aren't.
pub fn leave_unflagged_tiles(decided: &mut RoleDecisions) {
    for decisions in decided {
        let tiles = |is_sort: fn(RoleReason) -> bool| -> usize {
            let of_sort = decisions.iter().filter(|it| is_solid(it) && it.piece.object.is_none() && is_sort(it.reason));
            of_sort.map(|it| it.piece.count).sum()
        };
        let flagged = tiles(|reason| matches!(reason, RoleReason::Property(_)));
        if flagged > 0 && flagged * 3 >= tiles(|reason| matches!(reason, RoleReason::Layer(_))) {
            let rest = decisions.iter_mut().filter(|it| is_solid(it) && matches!(it.reason, RoleReason::Layer(_)));
            rest.filter(|it| it.piece.object.is_none() && !it.piece.has_collision_shapes())
                .for_each(|it| it.leave_out(RoleReason::NotFlaggedSolid));
        }
    }
}

/// Where a word makes one IntGrid the ground, another needs a reason.
pub fn leave_other_int_grids(decided: &mut RoleDecisions) {
    let is_named =
        |it: &RoleDecision| is_solid(it) && it.piece.int_grid.is_some() && it.reason < RoleReason::CollisionShapes;
    if decided.iter().flatten().any(|it| is_named(it) && !it.is_platform) {
        for decisions in decided.iter_mut().filter(|decisions| !decisions.iter().any(is_named)) {
            let unnamed = decisions.iter_mut().filter(|it| it.reason == RoleReason::IntGridDefault);
            unnamed.for_each(|it| it.leave_out(RoleReason::OtherIntGridIsGround));
        }
    }
}

/// Another game's `Door`, which nothing here opens, is the way out if there is no other.
pub fn open_keyless_doors(decided: &mut RoleDecisions, kinds: &Kinds) {
    let has = |roles: &[&str]| decided.iter().flatten().any(|it| roles.contains(&it.role.name()));
    let (has_opener, goal) =
        (has(&["key", "switch", "flock"]), Role::named("goal", kinds).ok().filter(|_| !has(&["goal"])));
    let is_keyless = |it: &&mut RoleDecision| {
        let is_guessed = it.reason == RoleReason::KindName && it.role.name() == "door" && it.piece.class != "door";
        is_guessed && !has_opener && ["tag", "coins"].iter().all(|name| it.piece.property(name).is_none())
    };
    let mut doors: Vec<&mut RoleDecision> = decided.iter_mut().flatten().filter(is_keyless).collect();
    match (&mut doors[..], goal) {
        ([only], Some(goal)) => (only.role, only.reason) = (goal, RoleReason::DoorWithoutKey),
        (doors, _) => doors.iter_mut().for_each(|door| door.leave_out(RoleReason::DoorWithoutKey)),
    }
}

/// A line that a platform follows is no ledge, even in a layer of ledges. Nor is the mark that a portal leads to.
pub fn set_paths_aside(decided: &mut RoleDecisions, kinds: &Kinds) {
    let (mut followed, mut exits) = (BTreeSet::new(), BTreeSet::new());
    for decision in decided.iter().flatten() {
        let Role::Thing { kind, .. } = decision.role else { continue };
        let given = kinds.get(kind).map_or(&[][..], Kind::parameters).iter().filter(|name| is_route_parameter(name));
        for item in given.filter_map(|name| decision.piece.property(name)).flat_map(|property| &property.values) {
            let ids = if kind == PORTAL { &mut exits } else { &mut followed };
            ids.extend(if let PropertyValue::Reference(id) = item { Some(id.as_str()) } else { None });
        }
    }
    for decision in decided.iter_mut().flatten() {
        let Some(object) = &decision.piece.object else { continue };
        let (id, is_plain) = (object.id.as_str(), matches!(decision.role, Role::Tile(_)));
        // No ledge goes straight up, or is called a path.
        let is_a_route = || {
            let is_steep = |ends: &[DVec2]| (ends[1] - ends[0]).y.abs() > 1.2 * (ends[1] - ends[0]).x.abs();
            let is_named = is_path_name(&decision.piece.name) || is_path_name(&decision.piece.class);
            decision.is_platform
                && object.form != OutlineForm::Box
                && (is_named || object.form == OutlineForm::Line && object.points.windows(2).any(is_steep))
        };
        if is_a_route()
            || (followed.contains(id) && (is_plain || object.form != OutlineForm::Box))
            || (exits.contains(id) && is_plain)
        {
            decision.leave_out(RoleReason::UsedAsPath);
        }
    }
}

pub fn settle_platforms(decided: &mut RoleDecisions) {
    let is_named_solid = |decision: &RoleDecision| {
        let is_seen = matches!(
            decision.reason,
            RoleReason::ThingsStandOnIt | RoleReason::MostLikeGround | RoleReason::BoxOverTiles
        );
        is_solid(decision) && !decision.is_platform && (decision.reason < RoleReason::CollisionShapes || is_seen)
    };
    if decided.iter().flatten().any(is_named_solid) {
        let platforms = decided.iter_mut().flatten().filter(|decision| decision.is_platform);
        platforms.for_each(|decision| decision.role = Role::Tile(Tile::OneWay));
    }
}

/// Whether it is the start only for a name such as `BatSpawn`.
pub fn is_a_doubtful_start(decision: &RoleDecision) -> bool {
    let name = match decision.reason {
        RoleReason::Class => &decision.piece.class,
        RoleReason::Name => &decision.piece.name,
        _ => return false,
    };
    decision.role.name() == "start" && is_somebodys_spawn(name)
}

/// Such a start is his only if the map has no other.
pub fn leave_others_spawns(decided: &mut RoleDecisions) {
    if decided.iter().flatten().filter(|it| it.role.name() == "start").map(|it| it.piece.count).sum::<usize>() > 1 {
        decided
            .iter_mut()
            .flatten()
            .filter(|it| is_a_doubtful_start(it))
            .for_each(|it| it.leave_out(RoleReason::Unknown));
    }
}

/// A layer `SpawnPoints` holds more than the player, so a start known by its class beats one known by its layer.
pub fn keep_surest<'a>(decided: &mut RoleDecisions<'a>, role: &'static str) {
    let rank = |decision: &RoleDecision<'a>| match decision.reason {
        // A level can have as many goals as a legend gives it.
        RoleReason::LegendKey(_) if role == "goal" => None,
        reason => Some(if reason == RoleReason::KindName { RoleReason::Class } else { reason }),
    };
    let is_rival = |one: Option<RoleReason>, other: Option<RoleReason>| {
        one != other && !matches!((one, other), (Some(RoleReason::Property(_)), Some(RoleReason::Property(_))))
    };
    let mut rivals: Vec<&mut RoleDecision> = decided.iter_mut().flatten().filter(|it| it.role.name() == role).collect();
    let Some(best) = rivals.iter().map(|decision| rank(decision)).min() else { return };
    rivals.retain(|decision| is_rival(rank(decision), best));
    rivals.into_iter().for_each(|decision| decision.leave_out(RoleReason::Outranked(role)));
}

/// Where many tiles are the start only by their layer, it is one that is there once: the leftmost.
pub fn keep_the_lone_start(map: &EditorMap, decided: &mut RoleDecisions) {
    for (layer, decisions) in map.layers.iter().zip(decided) {
        let is_start = |it: &RoleDecision| {
            it.role.name() == "start" && it.piece.object.is_none() && matches!(it.reason, RoleReason::Layer(_))
        };
        if decisions.iter().filter(|it| is_start(it)).count() < 2 {
            continue;
        }
        let lone =
            layer.filled_cells().filter(|&(piece, ..)| is_start(&decisions[piece]) && layer.pieces[piece].count == 1);
        if let Some((start, ..)) = lone.min_by(|one, other| one.1.x.total_cmp(&other.1.x)) {
            let others = decisions.iter_mut().enumerate().filter(|(piece, it)| *piece != start && is_start(it));
            others.for_each(|(_, it)| it.leave_out(RoleReason::Outranked("start")));
        }
    }
}
