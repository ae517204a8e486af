//! The role that a piece of a map was given, and the reason for it.

use super::ambiguous_names::KindMismatch;
use crate::format::legend::{Role, Selector};
use crate::format::map::model::{MapLayer, Piece};
use crate::format::map::words::{ExitWord, role_word};
use crate::rules::{Kinds, Parameters, Tile};

/// The role of a piece that is left out of the level.
pub const LEFT_OUT: Role = Role::Tile(Tile::Empty);

/// For each layer of a map, one decision for each of its pieces, in the map's order.
pub type RoleDecisions<'a> = Vec<Vec<RoleDecision<'a>>>;

/// A piece of a map, its role, and why it has that role.
#[derive(Clone)]
pub struct RoleDecision<'a> {
    pub piece: &'a Piece,
    pub role: Role,
    pub reason: RoleReason,
    /// Why the piece isn't of the kind that its class or a legend key names.
    pub mismatch: Option<KindMismatch>,
    /// Whether it is ground only through the word `platform`. It becomes one-way if the map has other solid ground.
    pub is_called_platform: bool,
}

/// Why a piece has its role, or why it is left out.
///
/// The order matters: an earlier reason is stronger evidence. Of several starts or goals, the strongest are kept.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RoleReason {
    /// This key of the legend selects it.
    LegendKey(Selector),
    /// Its class is the name of a kind.
    KindName,
    /// The class, the name or a property of its collision shapes has a known word.
    ShapeLabel,
    /// Its class has a known word.
    Class,
    /// Its tile's class, or its IntGrid value's group, has a known word.
    TileClass,
    /// Its name has a known word.
    Name,
    /// The property with this name is true, and the name has a known word.
    Property(String),
    /// Its layer (at depth 0), or a group that holds the layer (from depth 1 outward), has a known word.
    Layer { depth: usize },
    /// The map has no other goal, and it has this sort of word.
    ExitWord(ExitWord),
    /// Its tile has collision shapes.
    CollisionShapes,
    /// It is called a slope or a ramp.
    RampWord,
    /// It is an IntGrid value, and those are solid by default.
    IntGridDefault,
    /// The start or other things stand on its layer.
    ThingsStandOnIt,
    /// Nothing stands on its layer, but the map has no other ground, and no layer looks more like it.
    MostLikeGround,
    /// Its layer is named as ground, but lies on a layer of collision shapes.
    PictureOfGround,
    /// It is an unnamed box that lies over tiles, as a collision box does.
    BoxOverTiles,
    /// Its layer has parallax.
    Parallax,
    /// It is a door that nothing in the map opens.
    DoorWithoutKey,

    // The remaining reasons all leave a piece out.
    /// It would be solid, but the property with this name, such as `collides`, is false.
    FalseProperty(String),
    /// Its layer was guessed to be ground, but this tile mostly hangs alone in the air.
    Floating,
    /// It is most of a layer that fills the map.
    Sky,
    /// It is called moving, but has no path.
    MovingWithoutPath,
    /// The legend gives it a kind that needs parameters which it lacks.
    MissingParameters,
    /// It only marks the path or the destination of another piece.
    UsedAsPath,
    /// Another piece has a stronger reason to have this role, which is the start or the goal.
    Outranked(&'static str),
    /// It is a further collision shape of a tile that is already placed as a thing.
    ExtraShapeOfThing,
    /// It has no known word, and the legend has already said what the ground is.
    LegendNamesOtherGround,
    /// Nothing suggests a role for it.
    Unknown,
}

impl RoleReason {
    /// Returns whether the role comes from the legend or from a word, rather than from a default or the map's layout.
    pub fn is_explicit(&self) -> bool {
        // The variants are declared with all such reasons first.
        *self < Self::CollisionShapes
    }

    /// Returns whether the role comes from the piece's layer, or from a group that holds the layer.
    pub fn is_by_layer(&self) -> bool {
        matches!(self, Self::Layer { .. })
    }
}

/// A reason for a role, with the facts from the map that are needed to put it into words.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoleExplanation {
    pub reason: RoleReason,
    pub is_int_grid_value: bool,
    /// If the reason is a layer or a group: its name, and which part of it has the known word.
    pub layer_label: Option<(String, LabelPart)>,
}

/// One of the three parts of a layer or a group in which boxhop looks for known words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelPart {
    Name,
    Class,
    Properties,
}

impl<'a> RoleDecision<'a> {
    /// Creates the decision that gives `piece` this `role`, for this `reason`.
    pub fn new(piece: &'a Piece, role: Role, reason: RoleReason) -> Self {
        Self { piece, role, reason, mismatch: None, is_called_platform: false }
    }

    /// Returns the tile that the piece fills its cells with, or `None` if it is placed as a thing or as the start.
    pub fn tile(&self, kinds: &Kinds) -> Option<Tile> {
        match self.role {
            Role::Tile(tile) => Some(tile),
            Role::Slope(slope) => Some(slope.tile()),
            Role::Start => None,
            Role::Thing { kind, .. } => kinds.get(kind)?.tile(),
        }
    }

    /// Returns whether the piece is terrain that the player can stand on.
    pub fn is_ground(&self, kinds: &Kinds) -> bool {
        self.tile(kinds).is_some_and(|tile| tile >= Tile::OneWay)
    }

    /// Returns whether the piece is ground because the legend says so, rather than by a guess.
    pub fn is_ground_from_legend(&self, kinds: &Kinds) -> bool {
        self.is_from_legend() && self.is_ground(kinds)
    }

    /// Returns whether the piece's role is plain `solid`, as opposed to a slope, ice or any other ground.
    pub fn is_plain_solid(&self) -> bool {
        matches!(self.role, Role::Tile(Tile::Solid))
    }

    /// Returns whether the piece has no part in the level.
    pub fn is_left_out(&self) -> bool {
        matches!(self.role, Role::Tile(Tile::Empty))
    }

    /// Returns whether a key of the legend gave the piece its role.
    pub fn is_from_legend(&self) -> bool {
        matches!(self.reason, RoleReason::LegendKey(_))
    }

    /// Returns the parameters that the legend gives the piece. There are none if its role was guessed.
    pub fn legend_parameters(&self) -> &Parameters {
        static NONE: Parameters = Parameters::new();
        if let Role::Thing { parameters, .. } = &self.role { parameters } else { &NONE }
    }

    /// Replaces this decision with one that makes the piece solid, for `reason`.
    pub fn make_solid(&mut self, reason: RoleReason) {
        *self = Self::new(self.piece, Role::Tile(Tile::Solid), reason);
    }

    /// Replaces this decision with one that leaves the piece out of the level, for `reason`.
    pub fn leave_out(&mut self, reason: RoleReason) {
        *self = Self::new(self.piece, LEFT_OUT, reason);
    }

    /// Returns the reason for this decision in a form that can be shown. `layer` is the layer that holds the piece.
    pub fn explain(&self, layer: &MapLayer) -> RoleExplanation {
        let mut layer_label = None;
        if let RoleReason::Layer { depth } = self.reason {
            let label = &layer.labels[depth];
            let part = if role_word([label.name.as_str()]).is_some() {
                LabelPart::Name
            } else if role_word([label.class.as_str()]).is_some() {
                LabelPart::Class
            } else {
                LabelPart::Properties
            };
            layer_label = Some((label.name.clone(), part));
        }
        RoleExplanation { reason: self.reason.clone(), is_int_grid_value: self.piece.int_grid.is_some(), layer_label }
    }
}
