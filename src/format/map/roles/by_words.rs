//! Guesses a piece's role from the words in its class, its name, its properties and its layer.

use std::collections::BTreeMap;

use super::decision::{LEFT_OUT, RoleDecision, RoleReason};
use super::{ambiguous_names, parameters};
use crate::format::legend::Role;
use crate::format::map::model::{LayerLabel, MapLayer, Piece, Property, ShapeLabel};
use crate::format::map::words::{
    DECOR, EMPTY, MOVING, PLATFORM, SOLID, has_only_role_words, is_backdrop_name, is_foreground_name, is_ramp_name,
    role_word,
};
use crate::rules::{Kind, Kinds, Tile};

/// The terrain that a collision shape can become through its class, its name or a property.
const SHAPE_TERRAIN: [&str; 5] = ["spikes", "ladder", "oneway", DECOR, SOLID];
/// The things that a collision shape can become through its class.
const SHAPE_THINGS: [&str; 4] = ["spring", "coin", "checkpoint", "goal"];

/// A role word that was found for a piece, and where it was found.
#[derive(Clone)]
struct WordMatch {
    word: &'static str,
    reason: RoleReason,
}

/// Guesses the roles of one layer's pieces. It holds what the words of the layer and of its groups suggest.
pub struct LayerGuesser<'a> {
    layer: &'a MapLayer,
    roles_by_name: &'a BTreeMap<&'a str, Role>,
    kinds: &'a Kinds,
    /// The word of the layer, or else of the nearest group that has one.
    layer_word: Option<WordMatch>,
    /// Set if the layer or one of its groups is named as decor or as moving, so that its pieces aren't terrain.
    non_terrain_word: Option<WordMatch>,
    /// Whether the layer or one of its groups is named as a picture. A layer that is only named `Water` isn't.
    is_backdrop: bool,
    /// The name of a false property of the layer, such as `collides`, which stops its pieces from being guessed solid.
    false_solid_property: Option<&'a str>,
}

impl<'a> LayerGuesser<'a> {
    /// Prepares to guess the pieces of `layer`, by reading the words of the layer and of the groups that hold it.
    pub fn new(layer: &'a MapLayer, roles_by_name: &'a BTreeMap<&'a str, Role>, kinds: &'a Kinds) -> Self {
        let mut label_words = Vec::new();
        for (depth, label) in layer.labels.iter().enumerate() {
            if let Some(word) = word_of_label(label) {
                label_words.push(WordMatch { word, reason: RoleReason::Layer { depth } });
            }
        }
        Self {
            layer,
            roles_by_name,
            kinds,
            layer_word: label_words.first().cloned(),
            non_terrain_word: label_words.into_iter().find(|found| [DECOR, MOVING].contains(&found.word)),
            is_backdrop: layer.labels.iter().any(|label| is_backdrop_label(label)),
            false_solid_property: find_false_solid_property(&layer.labels[0].properties),
        }
    }

    /// Guesses what the tile or object `piece` is (its role) from the words in its names, its properties and its layer.
    ///
    /// `kind` is the kind whose name is the piece's class, unless that kind has been ruled out. Unless the piece is the
    /// start or a thing such as a coin, a word on its collision shapes wins: a shape named `spikes` on a ground tile is
    /// spikes.
    pub fn guess<'m>(&self, piece: &'m Piece, kind: Option<&Kind>) -> RoleDecision<'m> {
        let decision = self.guess_ignoring_shape_label(piece, kind);
        let is_terrain_kind = kind.is_some_and(|kind| kind.tile().is_some());
        let is_thing = matches!(decision.role, Role::Start | Role::Thing { .. }) && !is_terrain_kind;
        if !is_thing
            && !self.layer.has_parallax
            && let Some(label) = &piece.shape_label
            && let Some(word) = self.word_of_shape_label(label)
            && let Some(role) = self.roles_by_name.get(word)
        {
            return RoleDecision::new(piece, role.clone(), RoleReason::ShapeLabel);
        }
        decision
    }

    /// Returns the role, such as `spikes`, that a tile's collision shape gets from its own class, name or properties
    /// (its `label`). Returns `None` if the shape should keep its tile's role.
    fn word_of_shape_label(&self, label: &ShapeLabel) -> Option<&'static str> {
        let property_word = word_of_properties(&label.properties).map(|found| found.word);
        if self.non_terrain_word.is_some() {
            // In a decor layer only a property can make terrain, and never solid ground. The same holds for a tile.
            return property_word.filter(|word| ["spikes", "ladder", "oneway"].contains(word));
        }
        let kind = self.kinds.placeable().find(|kind| kind.is_named_by(&label.class));
        // In order of priority: a class that names a kind, and then a known word in the class, the name or a property.
        let words = [
            kind.filter(|kind| kind.tile().is_some() || SHAPE_THINGS.contains(&kind.name())).map(Kind::name),
            role_word([label.class.as_str()])
                .filter(|word| SHAPE_TERRAIN.contains(word) || SHAPE_THINGS.contains(word)),
            role_word([label.name.as_str()]).filter(|word| SHAPE_TERRAIN.contains(word)),
            property_word.filter(|word| SHAPE_TERRAIN.contains(word)),
        ];
        if let Some(word) = words.into_iter().flatten().find(|&word| word != SOLID) {
            return Some(word);
        }
        if find_false_solid_property(&label.properties).is_some() {
            return Some(EMPTY);
        }
        // A tile's only shape may be called `hitbox` even if the tile is spikes, so it counts only beside other shapes.
        (words.contains(&Some(SOLID)) && label.has_others).then_some(SOLID)
    }

    /// Guesses what the tile or object `piece` is from the words in its class, name, properties and layer. The names
    /// and properties of its collision shapes are ignored.
    ///
    /// `kind` is the kind whose name is the piece's class, unless that kind has been ruled out.
    fn guess_ignoring_shape_label<'m>(&self, piece: &'m Piece, kind: Option<&Kind>) -> RoleDecision<'m> {
        let leave_out = |reason| RoleDecision::new(piece, LEFT_OUT, reason);
        // A layer that scrolls at its own speed is only a picture.
        if self.layer.has_parallax {
            return leave_out(RoleReason::Parallax);
        }
        if let Some(kind) = kind
            && self.class_overrides_words(piece, kind)
        {
            return self.assign(piece, kind.name(), RoleReason::KindName);
        }
        let first_match = self.first_word_match(piece);
        if let Some(WordMatch { word: MOVING | PLATFORM, reason }) = &first_match
            && parameters::has_usable_path(piece)
        {
            return self.assign(piece, "platform", reason.clone());
        }

        // A property such as `collides = false`, on the piece or on its layer, stops the piece from being guessed
        // solid.
        let false_property = find_false_solid_property(&piece.properties).or(self.false_solid_property);
        let Some(WordMatch { word, reason }) = self.apply_layer_rules(piece, first_match) else {
            return match (kind, false_property) {
                (Some(kind), _) => self.assign(piece, kind.name(), RoleReason::KindName),
                (None, Some(name)) if piece.object.is_some() => leave_out(RoleReason::FalseProperty(name.into())),
                (None, _) => leave_out(RoleReason::Unknown),
            };
        };
        if let Some(name) = false_property
            && (word == SOLID || (word == PLATFORM && reason.is_by_layer()))
        {
            return leave_out(RoleReason::FalseProperty(name.into()));
        }
        match word {
            MOVING => leave_out(RoleReason::MovingWithoutPath),
            // A later step makes it one-way, if the map has other solid ground.
            PLATFORM => RoleDecision { is_called_platform: true, ..self.assign(piece, SOLID, reason) },
            _ => self.assign(piece, word, reason),
        }
    }

    /// Returns the decision that gives `piece` the role called `role_name`, or leaves it out if the game has no such
    /// role.
    fn assign<'m>(&self, piece: &'m Piece, role_name: &str, reason: RoleReason) -> RoleDecision<'m> {
        match self.roles_by_name.get(role_name) {
            Some(role) => RoleDecision::new(piece, role.clone(), reason),
            None => RoleDecision::new(piece, LEFT_OUT, RoleReason::Unknown),
        }
    }

    /// Corrects the role that was `found` in the words of `piece` by two rules about its layer, and returns the one
    /// that holds.
    ///
    /// In a layer with a name such as `Background` or `Moving`, the layer's word replaces a word for terrain, or the
    /// lack of any word. And a point or a text object doesn't become ground just because its layer is named as ground.
    fn apply_layer_rules(&self, piece: &Piece, found: Option<WordMatch>) -> Option<WordMatch> {
        if let Some(layer_word) = &self.non_terrain_word {
            let is_terrain = |word| word == PLATFORM || matches!(self.roles_by_name.get(word), Some(Role::Tile(_)));
            if found.as_ref().is_none_or(|found| is_terrain(found.word) && !self.survives_decor_layer(piece, found)) {
                return Some(layer_word.clone());
            }
        }
        found.filter(|found| !is_marker_in_ground_layer(piece, found))
    }

    /// Returns whether `piece` stays the terrain that was `found` in its words, although its layer is named as
    /// decoration.
    ///
    /// A tile stays if a property makes it spikes, a ladder or the like. A property that only says solid isn't enough,
    /// because a tileset flags its solid tiles wherever they are painted. A named value of an LDtk IntGrid layer stays
    /// if that layer is only named as the foreground.
    fn survives_decor_layer(&self, piece: &Piece, found: &WordMatch) -> bool {
        if self.non_terrain_word.as_ref().is_none_or(|layer_word| layer_word.word != DECOR) {
            return false;
        }
        match found.reason {
            RoleReason::Property(_) => piece.object.is_none() && ![SOLID, PLATFORM].contains(&found.word),
            RoleReason::Class => piece.int_grid.is_some() && is_foreground_name(self.layer.name()),
            _ => false,
        }
    }

    /// Returns whether `piece`, whose class is the name of `kind`, is of that kind whatever its other names, its
    /// properties and its layer suggest.
    fn class_overrides_words(&self, piece: &Piece, kind: &Kind) -> bool {
        // A kind with no tile is a thing, such as a coin, and not terrain. An object whose class names one is always
        // that.
        if kind.tile().is_none() && piece.object.is_some() {
            return true;
        }
        if self.is_backdrop {
            return false;
        }
        let property_word = word_of_properties(&piece.properties).map(|found| found.word).filter(|&word| word != DECOR);
        match kind.tile() {
            // A painted tile, such as a crate, unless a property says that it is something else.
            None => ambiguous_names::is_ambiguous_kind(kind.name()) && property_word.is_none(),
            // Ground such as ice, unless a property says that it isn't solid.
            Some(Tile::Solid) => {
                property_word.is_none_or(|word| word == SOLID) && find_false_solid_property(&piece.properties).is_none()
            }
            // Other terrain, such as water.
            Some(_) => true,
        }
    }

    /// Returns the first role that a known word suggests for `piece`, such as `spikes` for `lava`, and where the word
    /// was.
    ///
    /// It looks in the piece's class, its tile's class, its name, its properties and its layer, in that order. With no
    /// such word, a piece that has collision shapes, is called a ramp or is an LDtk IntGrid value is solid.
    fn first_word_match(&self, piece: &Piece) -> Option<WordMatch> {
        let names = [
            (&piece.class, RoleReason::Class),
            (&piece.tile_class, RoleReason::TileClass),
            (&piece.name, RoleReason::Name),
        ];
        for (name, reason) in names {
            if let Some(word) = role_word([name.as_str()]) {
                return Some(WordMatch { word, reason });
            }
        }
        if let Some(found) = word_of_properties(&piece.properties).or_else(|| self.layer_word.clone()) {
            return Some(found);
        }
        let reason = if piece.has_collision_shapes() {
            RoleReason::CollisionShapes
        } else if find_ramp_name(piece, self.layer).is_some() {
            RoleReason::RampWord
        } else if piece.int_grid.is_some() {
            RoleReason::IntGridDefault
        } else {
            return None;
        };
        Some(WordMatch { word: SOLID, reason })
    }
}

/// Returns whether `piece` is a point or a text object that was taken for ground only because of its layer.
///
/// Such an object just marks a place, and shouldn't be solid. `found` is the guess, with where it came from.
fn is_marker_in_ground_layer(piece: &Piece, found: &WordMatch) -> bool {
    let is_marker = piece.tile.is_none() && piece.object.as_ref().is_some_and(|object| object.is_point_or_text());
    is_marker && found.reason.is_by_layer() && [SOLID, PLATFORM, "oneway"].contains(&found.word)
}

/// Returns the kind whose name is the class of `piece`. Letter case matters only for the ready kinds.
///
/// A `platform` counts only if it moves or waits for something. Otherwise that class is just a word for ground.
pub fn kind_named_by_class<'k>(piece: &Piece, kinds: &'k Kinds) -> Option<&'k Kind> {
    let kind = kinds.placeable().find(|kind| kind.is_named_by(&piece.class))?;
    if kind.name() == PLATFORM && !parameters::is_meant_to_move(piece) && !parameters::waits_for_trigger(piece) {
        return None;
    }
    Some(kind)
}

/// Returns the role that a layer or a group suggests for its contents, such as `solid` for a layer named `Walls`.
///
/// Its name is tried first, then its class, and then its properties.
fn word_of_label(label: &LayerLabel) -> Option<&'static str> {
    role_word([label.name.as_str()])
        .or_else(|| role_word([label.class.as_str()]))
        .or_else(|| word_of_properties(&label.properties).map(|found| found.word))
}

/// Returns whether the name, the class or a true property of a layer or a group says that it is only a picture.
fn is_backdrop_label(label: &LayerLabel) -> bool {
    is_backdrop_name(&label.name)
        || is_backdrop_name(&label.class)
        || label.properties.iter().any(|property| property.is_true() && is_backdrop_name(&property.name))
}

/// Returns the role that the names of the true `properties` suggest, such as `spikes` for `deadly = true`, and which
/// property suggests it. Of several roles, the earliest in the vocabulary wins.
fn word_of_properties(properties: &[Property]) -> Option<WordMatch> {
    // An empty `spikes` is a flag that is set, but an empty `deathSound` is just a value that was left out.
    let is_set_flag =
        |property: &&Property| property.is_true() && (!property.is_blank() || has_only_role_words(&property.name));
    let mut names = properties.iter().filter(is_set_flag).map(|property| property.name.as_str());
    let word = role_word(names.clone())?;
    let name = names.find(|&name| role_word([name]) == Some(word))?;
    Some(WordMatch { word, reason: RoleReason::Property(name.into()) })
}

/// Returns the name of a property that is false and has a word for solid, such as `collides = false`.
fn find_false_solid_property(properties: &[Property]) -> Option<&str> {
    let mut names = properties.iter().filter(|property| property.is_false()).map(|property| property.name.as_str());
    names.find(|&name| role_word([name]) == Some(SOLID))
}

/// Returns the class, name, true property or layer name that calls `piece` a slope or a ramp, if any does.
pub fn find_ramp_name<'a>(piece: &'a Piece, layer: &'a MapLayer) -> Option<&'a str> {
    let own_names = [piece.class.as_str(), piece.tile_class.as_str(), piece.name.as_str()];
    let true_properties = piece.properties.iter().filter(|property| property.is_true());
    let mut names = own_names.into_iter().chain(true_properties.map(|property| property.name.as_str()));
    if let Some(name) = names.find(|name| is_ramp_name(name)) {
        return Some(name);
    }
    // Not every tile in a layer named `Ground and slopes` is a slope.
    let layer_applies = piece.object.is_some() || role_word([layer.name()]).is_none();
    (layer_applies && is_ramp_name(layer.name())).then_some(layer.name())
}
