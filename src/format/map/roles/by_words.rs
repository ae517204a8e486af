//! Guesses at a piece by its class, its name, its properties and its layer.

use std::collections::BTreeMap;

use super::decision::{NOTHING, RoleDecision, RoleReason};
use super::{namesakes, parameters};
use crate::format::legend::Role;
use crate::format::map::model::{LayerLabel, MapLayer, Piece, Property, ShapeLabel};
use crate::format::map::words::{
    DECOR, MOVING, PLATFORM, SOLID, is_backdrop_name, is_foreground_name, is_ramp_name, is_wholly_known, role_word,
};
use crate::rules::{Kind, Kinds, Tile};

/// Guesses at the pieces of one layer.
pub struct Guesser<'a, 'k> {
    layer: &'a MapLayer,
    roles: &'k BTreeMap<&'k str, Role>,
    kinds: &'k Kinds,
    /// What the nearest heading that means anything means.
    by_layer: Option<(&'static str, RoleReason<'a>)>,
    /// Set if the layer or one of its groups is decor or moving, so that nothing in it is terrain.
    backdrop: Option<(&'static str, RoleReason<'a>)>,
    /// Whether that is for more than being named after water.
    is_picture: bool,
    veto: Option<&'a str>,
}

impl<'a, 'k> Guesser<'a, 'k> {
    pub fn new(layer: &'a MapLayer, roles: &'k BTreeMap<&'k str, Role>, kinds: &'k Kinds) -> Self {
        let of_heading = |heading: &LayerLabel| {
            let named = role_word([heading.name.as_str()]).or_else(|| role_word([heading.class.as_str()]));
            named.or_else(|| by_property(&heading.properties).map(|(word, _)| word))
        };
        let is_picture = |heading: &LayerLabel| {
            let properties = heading.properties.iter().filter(|it| it.is_true()).map(|it| &it.name);
            [&heading.name, &heading.class].into_iter().chain(properties).any(|name| is_backdrop_name(name))
        };
        let headings = layer.labels.iter().enumerate();
        let meanings: Vec<_> =
            headings.filter_map(|(out, it)| Some((of_heading(it)?, RoleReason::Layer(out)))).collect();
        Self {
            layer,
            roles,
            kinds,
            by_layer: meanings.first().copied(),
            backdrop: meanings.iter().find(|(word, _)| [DECOR, MOVING].contains(word)).copied(),
            is_picture: layer.labels.iter().any(|heading| is_picture(heading)),
            veto: veto(&layer.labels[0].properties),
        }
    }

    /// `kind` is the one that its class names.
    pub fn guess(&self, piece: &'a Piece, kind: Option<&Kind>) -> RoleDecision<'a> {
        let of_whole = self.guess_whole(piece, kind);
        let is_thing =
            matches!(of_whole.role, Role::Start | Role::Thing { .. }) && kind.is_none_or(|it| it.tile().is_none());
        if is_thing || self.layer.has_parallax {
            return of_whole;
        }
        let Some(word) = piece.shape_label.as_deref().and_then(|label| self.shape_meaning(label)) else {
            return of_whole;
        };
        match self.roles.get(word) {
            Some(role) => RoleDecision::new(piece, role.clone(), RoleReason::ShapeLabel),
            None => of_whole,
        }
    }

    /// The role that a collision shape's own words give it.
    fn shape_meaning(&self, label: &ShapeLabel) -> Option<&'static str> {
        const TERRAIN: [&str; 5] = ["spikes", "ladder", "oneway", DECOR, SOLID];
        const THINGS: [&str; 4] = ["spring", "coin", "checkpoint", "goal"];
        if self.backdrop.is_some() {
            // As for a tile in such a layer, only a property counts.
            let word = by_property(&label.properties)?.0;
            return ["spikes", "ladder", "oneway"].contains(&word).then_some(word);
        }
        let by_class = role_word([label.class.as_str()]).filter(|word| TERRAIN.contains(word) || THINGS.contains(word));
        let by_name = role_word([label.name.as_str()]).filter(|word| TERRAIN.contains(word));
        let by_flag = by_property(&label.properties).map(|(word, _)| word).filter(|word| TERRAIN.contains(word));
        let by_kind = self.kinds.placeable().find(|kind| kind.name().eq_ignore_ascii_case(label.class.trim()));
        let by_kind = by_kind.filter(|kind| kind.tile().is_some() || THINGS.contains(&kind.name())).map(Kind::name);
        let words = [by_kind, by_class, by_name, by_flag];
        if let Some(word) = words.into_iter().flatten().find(|&word| word != SOLID) {
            Some(word)
        } else if veto(&label.properties).is_some() {
            Some("empty")
        } else {
            // A lone `hitbox` is just the shape of whatever the tile is, which may be spikes.
            (words.contains(&Some(SOLID)) && label.has_others).then_some(SOLID)
        }
    }

    /// The guess by all but the words of its collision shapes.
    fn guess_whole(&self, piece: &'a Piece, kind: Option<&Kind>) -> RoleDecision<'a> {
        let as_role = |name: &str, reason| {
            let (role, reason) =
                self.roles.get(name).map_or((NOTHING, RoleReason::Unknown), |role| (role.clone(), reason));
            RoleDecision::new(piece, role, reason)
        };
        if self.layer.has_parallax {
            return as_role("empty", RoleReason::Parallax);
        }
        if let Some(kind) = kind.filter(|kind| self.class_decides(piece, kind)) {
            return as_role(kind.name(), RoleReason::KindName);
        }
        let found = self.first_meaning(piece);
        if let Some((MOVING | PLATFORM, reason)) = found.filter(|_| parameters::has_clear_path(piece)) {
            return as_role("platform", reason);
        }
        let is_terrain = |word| word == PLATFORM || matches!(self.roles.get(word), Some(Role::Tile(_)));
        let found =
            found.filter(|&it| !is_terrain(it.0) || self.beats_the_layer(piece, it)).or(self.backdrop).or(found);
        // A point or a caption in a layer of ground is no wall.
        let is_a_mark = piece.tile.is_none() && piece.object.as_ref().is_some_and(|object| object.is_point_or_text());
        let found =
            found.filter(|found| !(is_a_mark && matches!(found, (SOLID | PLATFORM | "oneway", RoleReason::Layer(_)))));
        let veto = veto(&piece.properties).or(self.veto);
        match (found, veto) {
            (None, Some(name)) if kind.is_none() && piece.object.is_some() => {
                as_role("empty", RoleReason::FalseProperty(name))
            }
            (None, _) => {
                kind.map_or(as_role("empty", RoleReason::Unknown), |kind| as_role(kind.name(), RoleReason::KindName))
            }
            (Some((MOVING, _)), _) => as_role("empty", RoleReason::MovingWithoutPath),
            (Some((SOLID, _) | (PLATFORM, RoleReason::Layer(_))), Some(name)) => {
                as_role("empty", RoleReason::FalseProperty(name))
            }
            (Some((PLATFORM, reason)), _) => RoleDecision { is_platform: true, ..as_role(SOLID, reason) },
            (Some((word, reason)), _) => as_role(word, reason),
        }
    }

    /// Whether a piece's own word for terrain holds in a layer that is called a picture. A tileset flags its solid
    /// tiles wherever they are used, so that alone says little.
    fn beats_the_layer(&self, piece: &Piece, (word, reason): (&str, RoleReason)) -> bool {
        match (self.backdrop, reason) {
            (Some((DECOR, _)), RoleReason::Property(_)) => piece.object.is_none() && ![SOLID, PLATFORM].contains(&word),
            (Some((DECOR, _)), RoleReason::Class) => piece.int_grid.is_some() && is_foreground_name(self.layer.name()),
            _ => false,
        }
    }

    /// Whether a piece is of the `kind` that its class names, whatever its layer's words.
    fn class_decides(&self, piece: &Piece, kind: &Kind) -> bool {
        let own_word = by_property(&piece.properties).map(|(word, _)| word).filter(|&word| word != DECOR);
        match kind.tile() {
            None if piece.object.is_some() => true,
            _ if self.is_picture => false,
            None => namesakes::is_kind(kind.name()) && own_word.is_none(),
            Some(Tile::Solid) => own_word.is_none_or(|word| word == SOLID) && veto(&piece.properties).is_none(),
            Some(_) => true,
        }
    }

    fn first_meaning(&self, piece: &'a Piece) -> Option<(&'static str, RoleReason<'a>)> {
        let names = [
            (&piece.class, RoleReason::Class),
            (&piece.tile_class, RoleReason::TileClass),
            (&piece.name, RoleReason::Name),
        ];
        (names.into_iter().find_map(|(name, reason)| Some((role_word([name.as_str()])?, reason))))
            .or_else(|| by_property(&piece.properties).map(|(word, name)| (word, RoleReason::Property(name))))
            .or(self.by_layer)
            .or(piece.has_collision_shapes().then_some((SOLID, RoleReason::CollisionShapes)))
            .or_else(|| ramp_word(piece, self.layer).map(|_| (SOLID, RoleReason::RampWord)))
            .or(piece.int_grid.map(|_| (SOLID, RoleReason::IntGridDefault)))
    }
}

/// The kind whose name is the piece's class. A `platform` that neither moves nor waits is only a word.
pub fn named_kind<'k>(piece: &Piece, kinds: &'k Kinds) -> Option<&'k Kind> {
    let kind = kinds.placeable().find(|kind| kind.name().eq_ignore_ascii_case(piece.class.trim()))?;
    (kind.name() != PLATFORM || parameters::has_path(piece) || parameters::waits(piece)).then_some(kind)
}

/// The highest meaning among the properties that are true or empty, and the property that has it.
fn by_property(properties: &[Property]) -> Option<(&'static str, &str)> {
    // An empty `spikes` is a flag, and an empty `deathSound` is only unset.
    let is_flag = |it: &&Property| it.is_true() && (!it.is_blank() || is_wholly_known(&it.name));
    let mut names = properties.iter().filter(is_flag).map(|property| property.name.as_str());
    let word = role_word(names.clone())?;
    names.find(|&name| role_word([name]) == Some(word)).map(|name| (word, name))
}

fn veto(properties: &[Property]) -> Option<&str> {
    let names = properties.iter().filter(|property| property.is_false()).map(|property| property.name.as_str());
    names.into_iter().find(|&name| role_word([name]) == Some(SOLID))
}

/// The name by which a piece says that it is a ramp. A layer of `Ground and slopes` doesn't speak for all of it.
pub fn ramp_word<'a>(piece: &'a Piece, layer: &'a MapLayer) -> Option<&'a str> {
    let properties = piece.properties.iter().filter(|it| it.is_true()).map(|it| it.name.as_str());
    let of_layer = Some(layer.name()).filter(|&name| piece.object.is_some() || role_word([name]).is_none());
    let own = [&piece.class, &piece.tile_class, &piece.name].map(String::as_str);
    own.into_iter().chain(properties).chain(of_layer).find(|name| is_ramp_name(name))
}
