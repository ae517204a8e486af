//! Says what was guessed, approximated or left out of a map.

use std::collections::{BTreeMap, BTreeSet};

use super::grid::Losses;
use super::model::{Layer, Map, Piece, Property};
use super::roles::{Cast, Casting, Reason, layer_selectors, named_kind, property_selectors, selectors};
use super::words::meaning;
use super::{fields, ramps};
use crate::format::legend::{self, Legend, Role};
use crate::rules::{Kinds, Tile};

const MOST_LISTED: usize = 12;
/// Characters of a name that a note shows.
const LONGEST_NAME: usize = 80;

/// `remarks` holds what else there is to say of each layer.
pub fn all(map: &Map, cast: &Cast, remarks: &[BTreeSet<String>], legend: &Legend, kinds: &Kinds) -> Vec<String> {
    let mut notes = map.notes.clone();
    let mut used = BTreeSet::new();
    for ((layer, castings), remarks) in map.layers.iter().zip(cast).zip(remarks) {
        let selecting = layer_selectors(layer).chain(layer.pieces.iter().flat_map(selectors));
        used.extend(selecting.filter(|selector| legend.contains_key(selector)));
        let picture = layer.picture.map(|why| format!("left out, as {why}"));
        let lines = (picture.into_iter().chain(guesses(layer, castings, kinds)))
            .chain(unused_properties(layer, castings, legend, kinds))
            .chain(remarks.iter().cloned());
        notes.extend(lines.map(|line| format!("layer {}: {line}", quoted(layer.name()))));
    }
    notes.extend(legend::unused_keys(legend, |selector| used.contains(selector)));
    notes
}

pub fn losses(losses: Losses, castings: &[Casting], kinds: &Kinds) -> impl Iterator<Item = String> + use<> {
    let is_material = |casting: &Casting| kinds.get(casting.role.name()).is_some_and(|kind| kind.tile().is_some());
    let misfits = castings.iter().any(|it| it.piece.misfits && (is_terrain(it) || is_material(it)));
    let remarks = [
        (losses.off_grid, "what is off the grid takes the cells whose centres it covers, and at least one each way"),
        (losses.sloped, "slopes and curves become steps where they take whole cells, as water and ladders do"),
        (losses.outside, "terrain that lies outside the map is dropped"),
        (misfits, "a tile with no collision shapes takes just the cell that it is placed in, whatever its own size"),
    ];
    remarks.into_iter().filter(|&(applies, _)| applies).map(|(_, remark)| remark.into())
}

/// The note for the properties of a whole map or room.
pub fn unused_settings(owner: &str, properties: &[Property]) -> Option<String> {
    let mut names = properties.iter().filter(|it| !it.items.is_empty()).map(|it| it.name.as_str()).peekable();
    names.peek()?;
    Some(format!("the {owner}'s own properties are left out, as settings go in a legend: {}", listed(names)))
}

/// Names in backquotes: the first few, and how many more there are.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(MOST_LISTED).map(quoted).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

pub fn quoted(name: &str) -> String {
    format!("`{name:.LONGEST_NAME$}`")
}

/// `3 tiles`, `1 cell` or `2 objects`.
pub fn counted(count: usize, piece: &Piece) -> String {
    let noun = match (&piece.object, piece.int_grid) {
        (Some(_), _) => "object",
        (None, Some(_)) => "cell",
        (None, None) => "tile",
    };
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A line for each class in the layer and each way that it was guessed at.
fn guesses(layer: &Layer, castings: &[Casting], kinds: &Kinds) -> Vec<String> {
    let is_guessed = |casting: &&Casting| match casting.reason {
        Reason::Key(_) => false,
        // Another game's `Door` may be scenery.
        Reason::Kind | Reason::Class => casting.piece.class != casting.role.name(),
        _ => true,
    };
    let mut groups: BTreeMap<_, Vec<&Casting>> = BTreeMap::new();
    for casting in castings.iter().filter(is_guessed) {
        let piece = casting.piece;
        let is_ramp = ramps::slope_of(casting, layer).is_some();
        let key = (casting.reason, casting.role.name(), &piece.class, piece.int_grid, &casting.lack, is_ramp);
        groups.entry(key).or_default().push(casting);
    }
    let line = |group: &Vec<&Casting>| {
        let Casting { piece, role, reason, lack, .. } = group[0];
        let names: BTreeSet<&str> = group.iter().map(|it| it.piece.name.as_str()).filter(|it| !it.is_empty()).collect();
        let some = if group.iter().any(|casting| casting.piece.name.is_empty()) { "some " } else { "" };
        let mut line = counted(group.iter().map(|casting| casting.piece.count).sum(), piece);
        line.extend(piece.int_grid.map(|value| format!(" of value {value}")));
        line.extend((!piece.class.is_empty()).then(|| format!(" of class {}", quoted(&piece.class))));
        line.extend((!names.is_empty()).then(|| format!(" ({some}named {})", listed(names))));
        line += &match role.name() {
            "empty" => format!(" left out: {}", why(*reason, layer)),
            role => format!(" taken as {role}, by {}", why(*reason, layer)),
        };
        line.extend((is_terrain(group[0]) && ramps::slope_of(group[0], layer).is_some()).then_some(", as ramps"));
        let kind = named_kind(piece, kinds).map(|kind| kind.name());
        let kind = kind.filter(|&kind| kind != role.name() && lack.is_none() && *reason != Reason::Path);
        line.extend(kind.map(|kind| format!("; for the kind, write \"class:{kind}\" = \"{kind}\" in a legend")));
        line.extend(lack.iter().map(|lack| format!("; {lack}")));
        line
    };
    groups.values().map(line).collect()
}

pub fn why(reason: Reason, layer: &Layer) -> String {
    match reason {
        Reason::Key(_) => "the legend".into(),
        Reason::Kind | Reason::Class => "the class".into(),
        Reason::TileClass if layer.pieces[0].int_grid.is_some() => "the value's group".into(),
        Reason::TileClass => "the tile's class".into(),
        Reason::Name => "the name".into(),
        Reason::Property(name) => format!("the property {}", quoted(name)),
        Reason::Layer(0) => "the layer".into(),
        Reason::Layer(out) => format!("the group {}", quoted(&layer.headings[out].name)),
        Reason::Shapes => "the tile's collision shapes".into(),
        Reason::Ramp => "the word for it".into(),
        Reason::IntGrid => "default for an IntGrid".into(),
        Reason::Underfoot => "what stands on it, where words name too little ground".into(),
        Reason::Likeliest => "being the layer most like ground, where words name none".into(),
        Reason::OverTiles => "lying over the tiles that are drawn".into(),
        Reason::Distant => "its layer has parallax".into(),
        Reason::Keyless => "being a door that nothing here opens".into(),
        Reason::Unflagged => "other tiles of the layer are flagged as solid, and these aren't".into(),
        Reason::Floating => "it mostly hangs alone in the air, as a coin would".into(),
        Reason::OtherGrid => "another IntGrid is named as the ground".into(),
        Reason::Vetoed(name) => format!("{} is false", quoted(name)),
        Reason::Moving => "moving, but with no `to` or `path`".into(),
        Reason::Lacking => "it lacks what its kind in the legend needs".into(),
        Reason::Path => "it only shows where another object goes".into(),
        Reason::Outranked(role) => format!("something else is more surely the {role}"),
        Reason::Unknown => "no known word or legend key gives a role".into(),
    }
}

fn unused_properties(layer: &Layer, castings: &[Casting], legend: &Legend, kinds: &Kinds) -> Vec<String> {
    let is_keyed = |property| property_selectors(std::slice::from_ref(property)).any(|it| legend.contains_key(&it));
    let of_layer = layer.headings[0]
        .properties
        .iter()
        .filter(|&it| !is_keyed(it) && meaning([&*it.name]).is_none_or(|word| word == "empty"));
    let mut unused: BTreeSet<&str> = of_layer.map(|property| property.name.as_str()).collect();
    let mut misspelt = BTreeSet::new();
    for casting in castings.iter().filter(|it| is_terrain(it) || !matches!(it.role, Role::Tile(_))) {
        let kind = kinds.get(casting.role.name());
        for property in casting.piece.properties.iter().filter(|property| !property.items.is_empty()) {
            let name = property.name.as_str();
            let is_parameter = |known: &&str| known.eq_ignore_ascii_case(name.trim());
            let is_used = casting.reason == Reason::Property(name)
                || kind.is_some_and(|kind| kind.parameters().iter().any(is_parameter))
                || is_keyed(property)
                || fields::is_lent(property, legend)
                || ramps::slope_of(casting, layer).is_some() && ramps::is_read(property);
            match kind {
                _ if is_used => {}
                Some(kind) if casting.reason == Reason::Kind => _ = misspelt.insert((kind.name(), name)),
                _ => _ = unused.insert(name),
            }
        }
    }
    let problems = misspelt.into_iter().filter_map(|(kind, name)| kinds.get(kind)?.check_parameter(name).err());
    let unused = (!unused.is_empty()).then(|| format!("properties left out: {}", listed(unused)));
    problems.map(|problem| format!("a property is left out: {}", problem.cause)).chain(unused).collect()
}

fn is_terrain(casting: &Casting) -> bool {
    matches!(casting.role, Role::Tile(tile) if tile > Tile::Decor) || matches!(casting.role, Role::Slope(_))
}
