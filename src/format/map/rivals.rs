//! Guesses that give way to better ones elsewhere in the map: the specific beats the general.

use std::collections::BTreeSet;

use glam::DVec2;

use super::model::{Item, Map, Shape};
use super::parameters;
use super::portals::PORTAL;
use super::roles::{Cast, Casting, Reason};
use super::words::{is_path, is_somebodys_spawn};
use crate::format::legend::Role;
use crate::rules::{Kind, Kinds, Tile};

fn is_solid(casting: &Casting) -> bool {
    matches!(casting.role, Role::Tile(Tile::Solid))
}

/// Where a good part of a layer's tiles are flagged as solid, the rest of them aren't.
pub fn leave_unflagged_tiles(cast: &mut Cast) {
    for castings in cast {
        let tiles = |is_sort: fn(Reason) -> bool| -> usize {
            let of_sort = castings.iter().filter(|it| is_solid(it) && it.piece.object.is_none() && is_sort(it.reason));
            of_sort.map(|it| it.piece.count).sum()
        };
        let flagged = tiles(|reason| matches!(reason, Reason::Property(_)));
        if flagged > 0 && flagged * 3 >= tiles(|reason| matches!(reason, Reason::Layer(_))) {
            let rest = castings.iter_mut().filter(|it| is_solid(it) && matches!(it.reason, Reason::Layer(_)));
            rest.filter(|it| it.piece.object.is_none() && !it.piece.collides)
                .for_each(|it| it.leave_out(Reason::Unflagged));
        }
    }
}

/// Where a word makes one IntGrid the ground, another needs a reason.
pub fn leave_other_int_grids(cast: &mut Cast) {
    let is_named = |it: &Casting| is_solid(it) && it.piece.int_grid.is_some() && it.reason < Reason::Shapes;
    if cast.iter().flatten().any(|it| is_named(it) && !it.is_platform) {
        for castings in cast.iter_mut().filter(|castings| !castings.iter().any(is_named)) {
            castings
                .iter_mut()
                .filter(|it| it.reason == Reason::IntGrid)
                .for_each(|it| it.leave_out(Reason::OtherGrid));
        }
    }
}

/// Another game's `Door`, which nothing here opens, is the way out if there is no other.
pub fn open_keyless_doors(cast: &mut Cast, kinds: &Kinds) {
    let has = |roles: &[&str]| cast.iter().flatten().any(|it| roles.contains(&it.role.name()));
    let (has_opener, goal) =
        (has(&["key", "switch", "flock"]), Role::named("goal", kinds).ok().filter(|_| !has(&["goal"])));
    let is_keyless = |it: &&mut Casting| {
        let is_guessed = it.reason == Reason::Kind && it.role.name() == "door" && it.piece.class != "door";
        is_guessed && !has_opener && ["tag", "coins"].iter().all(|name| it.piece.property(name).is_none())
    };
    let mut doors: Vec<&mut Casting> = cast.iter_mut().flatten().filter(is_keyless).collect();
    match (&mut doors[..], goal) {
        ([only], Some(goal)) => (only.role, only.reason) = (goal, Reason::Keyless),
        (doors, _) => doors.iter_mut().for_each(|door| door.leave_out(Reason::Keyless)),
    }
}

/// A line that a platform follows is no ledge, even in a layer of ledges. Nor is the mark that a portal leads to.
pub fn set_paths_aside(cast: &mut Cast, kinds: &Kinds) {
    let (mut followed, mut exits) = (BTreeSet::new(), BTreeSet::new());
    for casting in cast.iter().flatten() {
        let Role::Thing { kind, .. } = casting.role else { continue };
        let given = kinds.get(kind).map_or(&[][..], Kind::parameters).iter().filter(|name| parameters::is_way(name));
        for item in given.filter_map(|name| casting.piece.property(name)).flat_map(|property| &property.items) {
            let ids = if kind == PORTAL { &mut exits } else { &mut followed };
            ids.extend(if let Item::Reference(id) = item { Some(id.as_str()) } else { None });
        }
    }
    for casting in cast.iter_mut().flatten() {
        let Some(object) = &casting.piece.object else { continue };
        let (id, is_plain) = (object.id.as_str(), matches!(casting.role, Role::Tile(_)));
        // No ledge goes straight up, or is called a path.
        let is_a_route = || {
            let is_steep = |ends: &[DVec2]| (ends[1] - ends[0]).y.abs() > 1.2 * (ends[1] - ends[0]).x.abs();
            let is_named = is_path(&casting.piece.name) || is_path(&casting.piece.class);
            casting.is_platform
                && object.shape != Shape::Box
                && (is_named || object.shape == Shape::Line && object.points.windows(2).any(is_steep))
        };
        if is_a_route()
            || (followed.contains(id) && (is_plain || object.shape != Shape::Box))
            || (exits.contains(id) && is_plain)
        {
            casting.leave_out(Reason::Path);
        }
    }
}

pub fn settle_platforms(cast: &mut Cast) {
    let is_named_solid = |casting: &Casting| {
        let is_seen = matches!(casting.reason, Reason::Underfoot | Reason::Likeliest | Reason::OverTiles);
        is_solid(casting) && !casting.is_platform && (casting.reason < Reason::Shapes || is_seen)
    };
    if cast.iter().flatten().any(is_named_solid) {
        let platforms = cast.iter_mut().flatten().filter(|casting| casting.is_platform);
        platforms.for_each(|casting| casting.role = Role::Tile(Tile::OneWay));
    }
}

/// Whether it is the start only for a name such as `BatSpawn`.
pub fn is_a_doubtful_start(casting: &Casting) -> bool {
    let name = match casting.reason {
        Reason::Class => &casting.piece.class,
        Reason::Name => &casting.piece.name,
        _ => return false,
    };
    casting.role.name() == "start" && is_somebodys_spawn(name)
}

/// Such a start is his only if the map has no other.
pub fn leave_others_spawns(cast: &mut Cast) {
    if cast.iter().flatten().filter(|it| it.role.name() == "start").map(|it| it.piece.count).sum::<usize>() > 1 {
        cast.iter_mut().flatten().filter(|it| is_a_doubtful_start(it)).for_each(|it| it.leave_out(Reason::Unknown));
    }
}

/// A layer `SpawnPoints` holds more than the player, so a start known by its class beats one known by its layer.
pub fn keep_surest<'a>(cast: &mut Cast<'a>, role: &'static str) {
    let rank = |casting: &Casting<'a>| match casting.reason {
        // A level can have as many goals as a legend gives it.
        Reason::Key(_) if role == "goal" => None,
        reason => Some(if reason == Reason::Kind { Reason::Class } else { reason }),
    };
    let is_rival = |one: Option<Reason>, other: Option<Reason>| {
        one != other && !matches!((one, other), (Some(Reason::Property(_)), Some(Reason::Property(_))))
    };
    let mut rivals: Vec<&mut Casting> = cast.iter_mut().flatten().filter(|it| it.role.name() == role).collect();
    let Some(best) = rivals.iter().map(|casting| rank(casting)).min() else { return };
    rivals.retain(|casting| is_rival(rank(casting), best));
    rivals.into_iter().for_each(|casting| casting.leave_out(Reason::Outranked(role)));
}

/// Where many tiles are the start only by their layer, it is one that is there once: the leftmost.
pub fn keep_the_lone_start(map: &Map, cast: &mut Cast) {
    for (layer, castings) in map.layers.iter().zip(cast) {
        let is_start = |it: &Casting| {
            it.role.name() == "start" && it.piece.object.is_none() && matches!(it.reason, Reason::Layer(_))
        };
        if castings.iter().filter(|it| is_start(it)).count() < 2 {
            continue;
        }
        let lone = layer.cells().filter(|&(piece, ..)| is_start(&castings[piece]) && layer.pieces[piece].count == 1);
        if let Some((start, ..)) = lone.min_by(|one, other| one.1.x.total_cmp(&other.1.x)) {
            let others = castings.iter_mut().enumerate().filter(|(piece, it)| *piece != start && is_start(it));
            others.for_each(|(_, it)| it.leave_out(Reason::Outranked("start")));
        }
    }
}
