//! Guesses that give way to better ones elsewhere in the map: the specific beats the general.

use std::collections::BTreeSet;

use glam::DVec2;

use super::decision::{Decision, Decisions, Reason};
use crate::format::legend::Role;
use crate::format::map::model::{Form, Item, Map};
use crate::format::map::words::{PORTAL, is_path, is_somebodys_spawn, is_way};
use crate::rules::{Kind, Kinds, Tile};

fn is_solid(decision: &Decision) -> bool {
    matches!(decision.role, Role::Tile(Tile::Solid))
}

/// Where a good part of a layer's tiles are flagged as solid, the rest of them aren't.
pub fn leave_unflagged_tiles(decided: &mut Decisions) {
    for decisions in decided {
        let tiles = |is_sort: fn(Reason) -> bool| -> usize {
            let of_sort = decisions.iter().filter(|it| is_solid(it) && it.piece.object.is_none() && is_sort(it.reason));
            of_sort.map(|it| it.piece.count).sum()
        };
        let flagged = tiles(|reason| matches!(reason, Reason::Property(_)));
        if flagged > 0 && flagged * 3 >= tiles(|reason| matches!(reason, Reason::Layer(_))) {
            let rest = decisions.iter_mut().filter(|it| is_solid(it) && matches!(it.reason, Reason::Layer(_)));
            rest.filter(|it| it.piece.object.is_none() && !it.piece.collides())
                .for_each(|it| it.leave_out(Reason::Unflagged));
        }
    }
}

/// Where a word makes one IntGrid the ground, another needs a reason.
pub fn leave_other_int_grids(decided: &mut Decisions) {
    let is_named = |it: &Decision| is_solid(it) && it.piece.int_grid.is_some() && it.reason < Reason::Shapes;
    if decided.iter().flatten().any(|it| is_named(it) && !it.is_platform) {
        for decisions in decided.iter_mut().filter(|decisions| !decisions.iter().any(is_named)) {
            let unnamed = decisions.iter_mut().filter(|it| it.reason == Reason::IntGrid);
            unnamed.for_each(|it| it.leave_out(Reason::OtherGrid));
        }
    }
}

/// Another game's `Door`, which nothing here opens, is the way out if there is no other.
pub fn open_keyless_doors(decided: &mut Decisions, kinds: &Kinds) {
    let has = |roles: &[&str]| decided.iter().flatten().any(|it| roles.contains(&it.role.name()));
    let (has_opener, goal) =
        (has(&["key", "switch", "flock"]), Role::named("goal", kinds).ok().filter(|_| !has(&["goal"])));
    let is_keyless = |it: &&mut Decision| {
        let is_guessed = it.reason == Reason::Kind && it.role.name() == "door" && it.piece.class != "door";
        is_guessed && !has_opener && ["tag", "coins"].iter().all(|name| it.piece.property(name).is_none())
    };
    let mut doors: Vec<&mut Decision> = decided.iter_mut().flatten().filter(is_keyless).collect();
    match (&mut doors[..], goal) {
        ([only], Some(goal)) => (only.role, only.reason) = (goal, Reason::Keyless),
        (doors, _) => doors.iter_mut().for_each(|door| door.leave_out(Reason::Keyless)),
    }
}

/// A line that a platform follows is no ledge, even in a layer of ledges. Nor is the mark that a portal leads to.
pub fn set_paths_aside(decided: &mut Decisions, kinds: &Kinds) {
    let (mut followed, mut exits) = (BTreeSet::new(), BTreeSet::new());
    for decision in decided.iter().flatten() {
        let Role::Thing { kind, .. } = decision.role else { continue };
        let given = kinds.get(kind).map_or(&[][..], Kind::parameters).iter().filter(|name| is_way(name));
        for item in given.filter_map(|name| decision.piece.property(name)).flat_map(|property| &property.items) {
            let ids = if kind == PORTAL { &mut exits } else { &mut followed };
            ids.extend(if let Item::Reference(id) = item { Some(id.as_str()) } else { None });
        }
    }
    for decision in decided.iter_mut().flatten() {
        let Some(object) = &decision.piece.object else { continue };
        let (id, is_plain) = (object.id.as_str(), matches!(decision.role, Role::Tile(_)));
        // No ledge goes straight up, or is called a path.
        let is_a_route = || {
            let is_steep = |ends: &[DVec2]| (ends[1] - ends[0]).y.abs() > 1.2 * (ends[1] - ends[0]).x.abs();
            let is_named = is_path(&decision.piece.name) || is_path(&decision.piece.class);
            decision.is_platform
                && object.form != Form::Box
                && (is_named || object.form == Form::Line && object.points.windows(2).any(is_steep))
        };
        if is_a_route()
            || (followed.contains(id) && (is_plain || object.form != Form::Box))
            || (exits.contains(id) && is_plain)
        {
            decision.leave_out(Reason::Path);
        }
    }
}

pub fn settle_platforms(decided: &mut Decisions) {
    let is_named_solid = |decision: &Decision| {
        let is_seen = matches!(decision.reason, Reason::Underfoot | Reason::Likeliest | Reason::OverTiles);
        is_solid(decision) && !decision.is_platform && (decision.reason < Reason::Shapes || is_seen)
    };
    if decided.iter().flatten().any(is_named_solid) {
        let platforms = decided.iter_mut().flatten().filter(|decision| decision.is_platform);
        platforms.for_each(|decision| decision.role = Role::Tile(Tile::OneWay));
    }
}

/// Whether it is the start only for a name such as `BatSpawn`.
pub fn is_a_doubtful_start(decision: &Decision) -> bool {
    let name = match decision.reason {
        Reason::Class => &decision.piece.class,
        Reason::Name => &decision.piece.name,
        _ => return false,
    };
    decision.role.name() == "start" && is_somebodys_spawn(name)
}

/// Such a start is his only if the map has no other.
pub fn leave_others_spawns(decided: &mut Decisions) {
    if decided.iter().flatten().filter(|it| it.role.name() == "start").map(|it| it.piece.count).sum::<usize>() > 1 {
        decided.iter_mut().flatten().filter(|it| is_a_doubtful_start(it)).for_each(|it| it.leave_out(Reason::Unknown));
    }
}

/// A layer `SpawnPoints` holds more than the player, so a start known by its class beats one known by its layer.
pub fn keep_surest<'a>(decided: &mut Decisions<'a>, role: &'static str) {
    let rank = |decision: &Decision<'a>| match decision.reason {
        // A level can have as many goals as a legend gives it.
        Reason::Key(_) if role == "goal" => None,
        reason => Some(if reason == Reason::Kind { Reason::Class } else { reason }),
    };
    let is_rival = |one: Option<Reason>, other: Option<Reason>| {
        one != other && !matches!((one, other), (Some(Reason::Property(_)), Some(Reason::Property(_))))
    };
    let mut rivals: Vec<&mut Decision> = decided.iter_mut().flatten().filter(|it| it.role.name() == role).collect();
    let Some(best) = rivals.iter().map(|decision| rank(decision)).min() else { return };
    rivals.retain(|decision| is_rival(rank(decision), best));
    rivals.into_iter().for_each(|decision| decision.leave_out(Reason::Outranked(role)));
}

/// Where many tiles are the start only by their layer, it is one that is there once: the leftmost.
pub fn keep_the_lone_start(map: &Map, decided: &mut Decisions) {
    for (layer, decisions) in map.layers.iter().zip(decided) {
        let is_start = |it: &Decision| {
            it.role.name() == "start" && it.piece.object.is_none() && matches!(it.reason, Reason::Layer(_))
        };
        if decisions.iter().filter(|it| is_start(it)).count() < 2 {
            continue;
        }
        let lone = layer.cells().filter(|&(piece, ..)| is_start(&decisions[piece]) && layer.pieces[piece].count == 1);
        if let Some((start, ..)) = lone.min_by(|one, other| one.1.x.total_cmp(&other.1.x)) {
            let others = decisions.iter_mut().enumerate().filter(|(piece, it)| *piece != start && is_start(it));
            others.for_each(|(_, it)| it.leave_out(Reason::Outranked("start")));
        }
    }
}
