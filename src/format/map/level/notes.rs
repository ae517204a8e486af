//! Lists what was guessed, approximated or left out in reading a map. `boxhop inspect` shows these notes.

use std::collections::{BTreeMap, BTreeSet};

use super::ramps;
use crate::format::legend::{self, Legend, Role};
use crate::format::map::editors::tiled::TiledNote;
use crate::format::map::grid::RasterLosses;
use crate::format::map::model::{ArtOnlyReason, EditorMap, MapLayer, Piece, Property};
use crate::format::map::roles::ambiguous_names::KindMismatch;
use crate::format::map::roles::by_words::kind_named_by_class;
use crate::format::map::roles::decision::{RoleDecision, RoleDecisions, RoleExplanation, RoleReason};
use crate::format::map::roles::fields;
use crate::format::map::roles::selectors::{layer_selectors, piece_selectors, property_selectors};
use crate::format::map::words::{EMPTY, is_plain_name_of, role_word};
use crate::rules::{Detail, Kinds, Level, Message, Tile};

/// A note about how the pieces of a map became a level.
#[derive(Debug)]
pub enum RoleNote {
    InLayer {
        layer: String,
        note: LayerNote,
    },
    /// A ladder was painted through a floor, so the player can climb through it.
    LadderOpensFloor,
    /// These classes name kinds, but were read as ordinary words, because as kinds they caused an error.
    KindsReadAsWords {
        classes: Vec<String>,
        error_as_kinds: Message,
    },
}

impl Detail for RoleNote {}

/// Yields the notes about `level` that its designer should read: all but those that only explain how a map was read.
///
/// A guess that could change the verdict is left out too, since the verdict itself names it when it matters.
pub fn notes_worth_showing(level: &Level) -> impl Iterator<Item = &str> {
    let is_routine = |note: &Message| match note.detail() {
        Some(RoleNote::InLayer { note: LayerNote::Guess(guess), .. }) => guess.mismatch.is_none(),
        Some(RoleNote::InLayer { note, .. }) => {
            matches!(
                note,
                LayerNote::ArtOnly(_)
                    | LayerNote::PropertiesIgnored(_)
                    | LayerNote::TerrainOutsideMap
                    | LayerNote::TileSizeIgnored
                    | LayerNote::RoundedToCells
            )
        }
        _ => matches!(note.detail(), Some(TiledNote::MapPropertiesIgnored(_))),
    };
    level.note_messages().filter(move |note| !is_routine(note)).map(Message::as_str)
}

/// A note about one layer of a map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayerNote {
    /// The whole layer is only art, for this reason.
    ArtOnly(ArtOnlyReason),
    Guess(Box<GuessNote>),
    /// A property wasn't used because of this error.
    PropertyRejected(Message),
    /// The properties with these names mean nothing to boxhop.
    PropertiesIgnored(Vec<String>),
    /// Terrain that is off the grid was rounded to whole cells.
    RoundedToCells,
    /// Slopes or curves were turned into steps of whole cells.
    SlopesBecomeSteps,
    TerrainOutsideMap,
    /// A tile that is larger or smaller than its cell fills just that cell.
    TileSizeIgnored,
    /// A ramp with no heights got its direction from the ground beside it, or from its name.
    RampDirectionGuessed,
    /// Nothing showed which way a ramp rises.
    RampDirectionUnknown,
    /// The start or a thing, which has this role, lies outside the map.
    ThingOutsideMap {
        role: &'static str,
    },
    /// A start was left out because it isn't in the first of the joined rooms.
    StartInLaterRoom,
    /// A start was left out because there already was one.
    ExtraStart,
    /// A portal was made as small as the portal that it leads to.
    PortalShrunk,
}

/// The notes about one layer that arise while the level is built. Each is kept once, however many pieces cause it.
pub type LayerNotes = BTreeSet<LayerNote>;

/// A group of like pieces in one layer, the role that was guessed for them, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GuessNote {
    pub pieces: PieceCount,
    pub int_grid_value: Option<u32>,
    /// It is empty if they have no class.
    pub class: String,
    /// The names of those that have one.
    pub names: BTreeSet<String>,
    pub has_unnamed_pieces: bool,
    /// It is `None` if they are left out.
    pub role: Option<&'static str>,
    pub explanation: RoleExplanation,
    pub are_ramps: bool,
    /// The kind that their class names, if other words overruled it. A legend line would make them that kind.
    pub overruled_kind: Option<&'static str>,
    pub mismatch: Option<KindMismatch>,
}

/// A number of objects, IntGrid cells or tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PieceCount {
    Objects(usize),
    Cells(usize),
    Tiles(usize),
}

impl PieceCount {
    /// Returns a `count` of pieces of the same sort as `example`: objects, IntGrid cells or tiles.
    pub fn of_pieces_like(example: &Piece, count: usize) -> Self {
        if example.object.is_some() {
            Self::Objects(count)
        } else if example.int_grid.is_some() {
            Self::Cells(count)
        } else {
            Self::Tiles(count)
        }
    }
}

/// Returns all the notes about `map`: those from reading its file, then those about each layer, and last any about
/// legend keys that select nothing. `build_notes` holds the notes that building the level gave for each layer.
pub fn collect_notes(
    map: &EditorMap,
    decided: &RoleDecisions,
    build_notes: Vec<LayerNotes>,
    legend: &Legend,
    kinds: &Kinds,
) -> Vec<Message> {
    let mut notes = map.notes.clone();
    let mut used_keys = BTreeSet::new();
    for ((layer, decisions), build_notes) in map.layers.iter().zip(decided).zip(build_notes) {
        let selectors = layer_selectors(layer).chain(layer.pieces.iter().flat_map(piece_selectors));
        used_keys.extend(selectors.filter(|selector| legend.contains_key(selector)));

        let mut layer_notes = Vec::new();
        if let Some(reason) = layer.art_only {
            layer_notes.push(LayerNote::ArtOnly(reason));
        }
        layer_notes.extend(guess_notes(layer, decisions, kinds));
        layer_notes.extend(unused_property_notes(layer, decisions, legend, kinds));
        layer_notes.extend(build_notes);
        for note in layer_notes {
            notes.push(RoleNote::InLayer { layer: layer.name().into(), note }.into());
        }
    }
    notes.extend(legend::unused_key_notes(legend, |selector| used_keys.contains(selector)));
    notes
}

/// Adds to a layer's `notes` each way in which its terrain differs from what was drawn.
///
/// `losses` says what was lost in fitting the layer to cells, and `decisions` are about the layer's pieces.
pub fn note_approximations(losses: RasterLosses, decisions: &[RoleDecision], kinds: &Kinds, notes: &mut LayerNotes) {
    if losses.off_grid {
        notes.insert(LayerNote::RoundedToCells);
    }
    if losses.sloped {
        notes.insert(LayerNote::SlopesBecomeSteps);
    }
    if losses.outside {
        notes.insert(LayerNote::TerrainOutsideMap);
    }
    let is_terrain = |decision: &RoleDecision| {
        is_built_in_terrain(decision) || kinds.get(decision.role.name()).is_some_and(|kind| kind.tile().is_some())
    };
    if decisions.iter().any(|decision| decision.piece.is_other_size_than_cell && is_terrain(decision)) {
        notes.insert(LayerNote::TileSizeIgnored);
    }
}

/// Returns notes that tell the designer what the tiles and objects of `layer` were guessed to be, and why.
///
/// Pieces that have the same class and were guessed in the same way share one note.
fn guess_notes(layer: &MapLayer, decisions: &[RoleDecision], kinds: &Kinds) -> Vec<LayerNote> {
    let mut groups: BTreeMap<_, Vec<&RoleDecision>> = BTreeMap::new();
    for decision in decisions.iter().filter(|decision| is_guess(decision, layer)) {
        let piece = decision.piece;
        let is_ramp = ramps::ramp_of(decision, layer).is_some();
        let key = (&decision.reason, decision.role.name(), &piece.class, piece.int_grid, &decision.mismatch, is_ramp);
        groups.entry(key).or_default().push(decision);
    }
    groups.values().map(|group| LayerNote::Guess(Box::new(describe_group(group, layer, kinds)))).collect()
}

/// Returns whether the `decision` about a piece of `layer` was a guess. It wasn't if the legend made it, or if the piece or its
/// layer has the role's own name.
fn is_guess(decision: &RoleDecision, layer: &MapLayer) -> bool {
    let role = decision.role.name();
    match decision.reason {
        RoleReason::LegendKey(_) => false,
        // The letter case matters, because another game's `Door` may be only scenery.
        RoleReason::KindName | RoleReason::Class => decision.piece.class != role,
        RoleReason::Name => decision.mismatch.is_some() || !is_plain_name_of(role, &decision.piece.name),
        RoleReason::Layer { depth: 0 } => {
            !decision.piece.class.is_empty() || !decision.piece.name.is_empty() || !is_plain_name_of(role, layer.name())
        }
        _ => true,
    }
}

/// Makes the note that tells the designer what a `group` of tiles or objects in `layer` were guessed to be, and why.
///
/// The group mustn't be empty, and its decisions must have the same class, role and reason, since the first speaks for
/// all.
fn describe_group(group: &[&RoleDecision], layer: &MapLayer, kinds: &Kinds) -> GuessNote {
    let first = group[0];
    let piece = first.piece;
    let mut names: BTreeSet<String> = group.iter().map(|decision| decision.piece.name.clone()).collect();
    let has_unnamed_pieces = names.remove("");
    // The note names a kind that the class matches but that lost to other words, unless the piece can't be of that kind
    // or only marks a path.
    let could_be_other_kind = first.mismatch.is_none() && first.reason != RoleReason::UsedAsPath;
    let named_kind = kind_named_by_class(piece, kinds).map(|kind| kind.name());
    GuessNote {
        pieces: PieceCount::of_pieces_like(piece, group.iter().map(|decision| decision.piece.count).sum()),
        int_grid_value: piece.int_grid,
        class: piece.class.clone(),
        names,
        has_unnamed_pieces,
        role: if first.is_left_out() { None } else { Some(first.role.name()) },
        explanation: first.explain(layer),
        are_ramps: is_built_in_terrain(first) && ramps::ramp_of(first, layer).is_some(),
        overruled_kind: named_kind.filter(|&kind| could_be_other_kind && kind != first.role.name()),
        mismatch: first.mismatch.clone(),
    }
}

/// Returns notes that tell the designer which custom properties had no effect, on `layer` or on its tiles and objects.
///
/// Most are just listed by name. But if a piece's class is the name of a kind, such as `walker`, its unused property is
/// probably a misspelt parameter, and gets a note of its own.
fn unused_property_notes(
    layer: &MapLayer,
    decisions: &[RoleDecision],
    legend: &Legend,
    kinds: &Kinds,
) -> Vec<LayerNote> {
    let mut ignored = BTreeSet::new();
    for property in &layer.labels[0].properties {
        let suggests_role = role_word([property.name.as_str()]).is_some_and(|word| word != EMPTY);
        if !suggests_role && !is_selected_by_legend(property, legend) {
            ignored.insert(property.name.as_str());
        }
    }
    let mut misspelt = BTreeSet::new();
    for decision in decisions {
        // Skips decor, and pieces that are left out of the level.
        if matches!(decision.role, Role::Tile(_)) && !is_built_in_terrain(decision) {
            continue;
        }
        for property in &decision.piece.properties {
            if property.values.is_empty() || is_property_used(property, decision, layer, legend, kinds) {
                continue;
            }
            if decision.reason == RoleReason::KindName && kinds.get(decision.role.name()).is_some() {
                misspelt.insert((decision.role.name(), property.name.as_str()));
            } else {
                ignored.insert(property.name.as_str());
            }
        }
    }

    let mut notes = Vec::new();
    for (kind, name) in misspelt {
        if let Some(kind) = kinds.get(kind)
            && let Err(problem) = kind.check_parameter(name)
        {
            notes.push(LayerNote::PropertyRejected(problem.cause));
        }
    }
    if !ignored.is_empty() {
        notes.push(LayerNote::PropertiesIgnored(ignored.into_iter().map(String::from).collect()));
    }
    notes
}

/// Returns whether a `property` of the piece in `decision` has any effect on the level.
fn is_property_used(
    property: &Property,
    decision: &RoleDecision,
    layer: &MapLayer,
    legend: &Legend,
    kinds: &Kinds,
) -> bool {
    let gave_the_role = matches!(&decision.reason, RoleReason::Property(name) if *name == property.name);
    let is_parameter = kinds.get(decision.role.name()).is_some_and(|kind| {
        kind.parameters().iter().any(|parameter| parameter.eq_ignore_ascii_case(property.name.trim()))
    });
    let gave_the_class = decision.piece.type_property().is_some_and(|own| std::ptr::eq(own, property));
    gave_the_role
        || gave_the_class
        || is_parameter
        || is_selected_by_legend(property, legend)
        || fields::is_parameter_source(property, legend)
        || (ramps::ramp_of(decision, layer).is_some() && ramps::is_ramp_property(property))
}

/// Returns whether `legend` has a `prop:` key that matches `property`.
fn is_selected_by_legend(property: &Property, legend: &Legend) -> bool {
    property_selectors(std::slice::from_ref(property)).any(|selector| legend.contains_key(&selector))
}

/// Returns whether `decision` makes a piece ground, a slope, spikes or a ladder. Kinds such as ice don't count.
fn is_built_in_terrain(decision: &RoleDecision) -> bool {
    match decision.role {
        Role::Tile(tile) => tile > Tile::Decor,
        Role::Slope(_) => true,
        Role::Start | Role::Thing { .. } => false,
    }
}
