//! A map's guesses as the lines of a legend, for the user to correct.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Layer, Map};
use super::notes::{counted, quoted, why};
use super::roles::{Cast, Casting, Reason, selectors};
use super::words::holds;
use crate::format::legend::{Legend, Selector};
use crate::format::suggestions::{Suggestion, toml_string};
use crate::rules::{Kinds, Problem};

/// A key for each guess. Together with `legend`, they read the map just as it is read without them.
pub fn suggestions(map: &Map, cast: &Cast, legend: &Legend, kinds: &Kinds) -> Vec<Suggestion> {
    let mut suggestions: Vec<Suggestion> = Vec::new();
    let mut offered = BTreeSet::new();
    let mut active: BTreeMap<Selector, usize> = BTreeMap::new();
    let followed = |casting: &&Casting| casting.reason != Reason::Path;
    for (layer, castings) in map.layers.iter().zip(cast) {
        for casting in castings.iter().filter(followed).filter(|it| !matches!(it.reason, Reason::Key(_))) {
            let key = key(layer, casting);
            let Some(selector) = Selector::parse(&key).filter(|it| !legend.contains_key(it)) else { continue };
            if offered.insert(selector.clone()) {
                let (role, is_active) = (casting.role.name(), is_safe(&selector, casting));
                let mut comment =
                    format!("{} {}", if role == "empty" { "left out:" } else { "by" }, why(casting.reason, layer));
                comment.extend(other_terrain(layer, casting, kinds).map(|kind| format!("; or \"{kind}\"")));
                active.extend(is_active.then_some((selector, suggestions.len())));
                suggestions.push(Suggestion { key, role, comment, is_active });
            }
        }
    }

    // A key beats every guess, so one that would also take hold of something else is only offered as a comment.
    let mut count = usize::MAX;
    while std::mem::replace(&mut count, active.len()) != active.len() {
        for (layer, castings) in map.layers.iter().zip(cast) {
            for casting in castings.iter().filter(followed) {
                for selector in selectors(casting.piece).take_while(|it| !legend.contains_key(it)) {
                    let Some(suggestion) = active.get(&selector).map(|&index| &mut suggestions[index]) else {
                        continue;
                    };
                    if suggestion.role == casting.role.name() && !matches!(casting.reason, Reason::Key(_)) {
                        break;
                    }
                    suggestion.is_active = false;
                    suggestion.comment = format!("would also change part of layer {}", quoted(layer.name()));
                    active.remove(&selector);
                }
            }
        }
    }
    suggestions
}

/// A kind of terrain that the piece or its layer is named after, though it wasn't taken for one.
fn other_terrain(layer: &Layer, casting: &Casting, kinds: &Kinds) -> Option<&'static str> {
    let names = [&casting.piece.class, &casting.piece.name, layer.name()];
    let mut terrain = kinds.placeable().filter(|kind| kind.tile().is_some()).map(|kind| kind.name());
    terrain.find(|kind| names.iter().any(|name| holds(name, kind))).filter(|&kind| kind != casting.role.name())
}

/// Whether a key can't hide what is drawn later. One for a whole layer, a tile's number or a property would overrule
/// the class of a later wall or spike, and one that leaves things out would do so with no note.
fn is_safe(selector: &Selector, casting: &Casting) -> bool {
    let goes_by_its_own_word = matches!(
        (selector, casting.reason),
        (Selector::Class(_), Reason::Class | Reason::Kind) | (Selector::Name(_), Reason::Name)
    );
    goes_by_its_own_word && casting.lack.is_none() && !["empty", "decor"].contains(&casting.role.name())
}

pub fn key(layer: &Layer, casting: &Casting) -> String {
    let piece = casting.piece;
    match (casting.reason, piece.tile, piece.int_grid) {
        (Reason::Property(name), ..) => format!("prop:{name}"),
        (Reason::Vetoed(name), ..) => format!("prop:{name}=false"),
        (Reason::Name, ..) => format!("name:{}", piece.name),
        (Reason::Shapes | Reason::Floating, Some(tile), _) => format!("tile:{tile}"),
        _ if !piece.class.is_empty() => format!("class:{}", piece.class),
        (.., Some(value)) => format!("intgrid:{value}"),
        (Reason::Layer(_), ..) => format!("layer:{}", layer.name()),
        _ if !piece.name.is_empty() => format!("name:{}", piece.name),
        _ => format!("layer:{}", layer.name()),
    }
}

/// The problem that nothing in a map is ground: what it holds, and a key that would mend it.
pub fn no_terrain(map: &Map, cast: &Cast) -> Problem {
    let likelihood = |(layer, castings): &(&Layer, &Vec<Casting>)| {
        (!layer.blocks.is_empty(), castings.iter().any(|casting| casting.reason == Reason::Unknown), layer.count())
    };
    let likeliest = map.layers.iter().zip(cast).filter(|(layer, _)| layer.count() > 0).max_by_key(likelihood);
    Problem::new(format!(
        "no terrain was found: {}. Draw it in a layer called `Ground`, or say what is solid in a legend, as in \
         [legend] {} = \"solid\". `boxhop inspect --write-legend` writes one to edit",
        holdings(map, cast),
        toml_string(&format!("layer:{}", likeliest.map_or("NAME", |(layer, _)| layer.name()))),
    ))
}

/// The problem that a map is solid throughout, as the ground of one that is seen from above is.
pub fn no_air(map: &Map, cast: &Cast) -> Problem {
    Problem::new(format!(
        "every cell is solid: {}. Say which layer is only a picture in a legend, as in [legend] \"layer:NAME\" = \"decor\"",
        holdings(map, cast)
    ))
}

fn holdings(map: &Map, cast: &Cast) -> String {
    let holding = |(layer, castings): (&Layer, &Vec<Casting>)| {
        let roles: BTreeSet<&str> = castings.iter().map(|it| it.role.name()).filter(|&it| it != "empty").collect();
        let roles = if roles.is_empty() { "no role".into() } else { Vec::from_iter(roles).join(", ") };
        let nothing = if layer.picture.is_some() { "a picture" } else { "empty" };
        let content = layer.pieces.first().map(|piece| format!("{}: {roles}", counted(layer.count(), piece)));
        format!("{} ({})", quoted(layer.name()), content.as_deref().unwrap_or(nothing))
    };
    match map.layers.iter().zip(cast).map(holding).collect::<Vec<_>>() {
        layers if layers.is_empty() => "the map has no layers".into(),
        layers => format!("the map's layers are {}", layers.join(", ")),
    }
}
