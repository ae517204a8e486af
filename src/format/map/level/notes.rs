//! Says what was guessed, approximated or left out of a map.

use std::collections::{BTreeMap, BTreeSet};

use super::ramps;
use crate::format::legend::{self, Legend, Role};
use crate::format::map::model::{EditorMap, MapLayer, Property};
use crate::format::map::roles::by_words::named_kind;
use crate::format::map::roles::decision::{RoleDecision, RoleDecisions, RoleReason, why};
use crate::format::map::roles::selectors::{layer_selectors, property_selectors, selectors};
use crate::format::map::wording::{counted, listed, quoted};
use crate::format::map::{grid::RasterLosses, roles::fields, words::role_word};
use crate::rules::{Kinds, Tile};

/// `remarks` holds what else there is to say of each layer.
pub fn all(
    map: &EditorMap,
    decided: &RoleDecisions,
    remarks: &[BTreeSet<String>],
    legend: &Legend,
    kinds: &Kinds,
) -> Vec<crate::rules::Message> {
    let mut notes = map.notes.clone();
    let mut used = BTreeSet::new();
    for ((layer, decisions), remarks) in map.layers.iter().zip(decided).zip(remarks) {
        let selecting = layer_selectors(layer).chain(layer.pieces.iter().flat_map(selectors));
        used.extend(selecting.filter(|selector| legend.contains_key(selector)));
        let picture = layer.art_only.map(|why| format!("left out, as {why}"));
        let lines = (picture.into_iter().chain(guesses(layer, decisions, kinds)))
            .chain(unused_properties(layer, decisions, legend, kinds))
            .chain(remarks.iter().cloned());
        notes.extend(lines.map(|line| format!("layer {}: {line}", quoted(layer.name())).into()));
    }
    notes.extend(legend::unused_key_notes(legend, |selector| used.contains(selector)));
    notes
}

pub fn losses(losses: RasterLosses, decisions: &[RoleDecision], kinds: &Kinds) -> impl Iterator<Item = String> + use<> {
    let is_material =
        |decision: &RoleDecision| kinds.get(decision.role.name()).is_some_and(|kind| kind.tile().is_some());
    let misfits = decisions.iter().any(|it| it.piece.is_other_size_than_cell && (is_terrain(it) || is_material(it)));
    let remarks = [
        (losses.off_grid, "what is off the grid takes the cells whose centres it covers, and at least one each way"),
        (losses.sloped, "slopes and curves become steps where they take whole cells, as water and ladders do"),
        (losses.outside, "terrain that lies outside the map is dropped"),
        (misfits, "a tile with no collision shapes takes just the cell that it is placed in, whatever its own size"),
    ];
    remarks.into_iter().filter(|&(applies, _)| applies).map(|(_, remark)| remark.into())
}

/// A line for each class in the layer and each way that it was guessed at.
fn guesses(layer: &MapLayer, decisions: &[RoleDecision], kinds: &Kinds) -> Vec<String> {
    let is_guessed = |decision: &&RoleDecision| match decision.reason {
        RoleReason::LegendKey(_) => false,
        // Another game's `Door` may be scenery.
        RoleReason::KindName | RoleReason::Class => decision.piece.class != decision.role.name(),
        _ => true,
    };
    let mut groups: BTreeMap<_, Vec<&RoleDecision>> = BTreeMap::new();
    for decision in decisions.iter().filter(is_guessed) {
        let piece = decision.piece;
        let is_ramp = ramps::slope_of(decision, layer).is_some();
        let key = (decision.reason, decision.role.name(), &piece.class, piece.int_grid, &decision.lack, is_ramp);
        groups.entry(key).or_default().push(decision);
    }
    let line = |group: &Vec<&RoleDecision>| {
        let RoleDecision { piece, role, reason, lack, .. } = group[0];
        let names: BTreeSet<&str> = group.iter().map(|it| it.piece.name.as_str()).filter(|it| !it.is_empty()).collect();
        let some = if group.iter().any(|decision| decision.piece.name.is_empty()) { "some " } else { "" };
        let mut line = counted(group.iter().map(|decision| decision.piece.count).sum(), piece);
        line.extend(piece.int_grid.map(|value| format!(" of value {value}")));
        line.extend((!piece.class.is_empty()).then(|| format!(" of class {}", quoted(&piece.class))));
        line.extend((!names.is_empty()).then(|| format!(" ({some}named {})", listed(names))));
        line += &match role.name() {
            "empty" => format!(" left out: {}", why(*reason, layer)),
            role => format!(" taken as {role}, by {}", why(*reason, layer)),
        };
        line.extend((is_terrain(group[0]) && ramps::slope_of(group[0], layer).is_some()).then_some(", as ramps"));
        let kind = named_kind(piece, kinds).map(|kind| kind.name());
        let kind = kind.filter(|&kind| kind != role.name() && lack.is_none() && *reason != RoleReason::UsedAsPath);
        line.extend(kind.map(|kind| format!("; for the kind, write \"class:{kind}\" = \"{kind}\" in a legend")));
        line.extend(lack.iter().map(|lack| format!("; {lack}")));
        line
    };
    groups.values().map(line).collect()
}

fn unused_properties(layer: &MapLayer, decisions: &[RoleDecision], legend: &Legend, kinds: &Kinds) -> Vec<String> {
    let is_keyed = |it: &Property| property_selectors(std::slice::from_ref(it)).any(|it| legend.contains_key(&it));
    let is_unused = |it: &Property| !is_keyed(it) && role_word([&*it.name]).is_none_or(|word| word == "empty");
    let of_layer = layer.labels[0].properties.iter().filter(|&it| is_unused(it));
    let mut unused: BTreeSet<&str> = of_layer.map(|property| property.name.as_str()).collect();
    let mut misspelt = BTreeSet::new();
    for decision in decisions.iter().filter(|it| is_terrain(it) || !matches!(it.role, Role::Tile(_))) {
        let kind = kinds.get(decision.role.name());
        for property in decision.piece.properties.iter().filter(|property| !property.values.is_empty()) {
            let name = property.name.as_str();
            let is_parameter = |known: &&str| known.eq_ignore_ascii_case(name.trim());
            let is_used = decision.reason == RoleReason::Property(name)
                || kind.is_some_and(|kind| kind.parameters().iter().any(is_parameter))
                || is_keyed(property)
                || fields::is_lent(property, legend)
                || ramps::slope_of(decision, layer).is_some() && ramps::is_read(property);
            match kind {
                _ if is_used => {}
                Some(kind) if decision.reason == RoleReason::KindName => _ = misspelt.insert((kind.name(), name)),
                _ => _ = unused.insert(name),
            }
        }
    }
    let problems = misspelt.into_iter().filter_map(|(kind, name)| kinds.get(kind)?.check_parameter(name).err());
    let unused = (!unused.is_empty()).then(|| format!("properties left out: {}", listed(unused)));
    problems.map(|problem| format!("a property is left out: {}", problem.cause)).chain(unused).collect()
}

fn is_terrain(decision: &RoleDecision) -> bool {
    matches!(decision.role, Role::Tile(tile) if tile > Tile::Decor) || matches!(decision.role, Role::Slope(_))
}
