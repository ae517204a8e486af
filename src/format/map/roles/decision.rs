//! What a piece of a map was taken for, and why.

use super::selectors::{tile_name, value_name};
use crate::format::legend::{Role, Selector};
use crate::format::map::model::{EditorMap, MapLayer, Piece, ShapeLabel};
use crate::format::map::wording::quoted;
use crate::rules::{Kinds, Parameters, Tile};

pub const NOTHING: Role = Role::Tile(Tile::Empty);

/// For each layer, a decision for each of its pieces.
pub type RoleDecisions<'a> = Vec<Vec<RoleDecision<'a>>>;

/// A piece, what it is, and why.
#[derive(Clone)]
pub struct RoleDecision<'a> {
    pub piece: &'a Piece,
    pub role: Role,
    pub reason: RoleReason<'a>,
    /// Why it isn't of the kind that its class or a key names.
    pub lack: Option<String>,
    /// Whether it is solid only until something else turns out to be.
    pub is_platform: bool,
}

/// Of several starts or goals, those with the earliest reason count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RoleReason<'a> {
    LegendKey(&'a Selector),
    /// Its class is a kind's name.
    KindName,
    /// By the class, the name or a property of its collision shapes.
    ShapeLabel,
    Class,
    TileClass,
    Name,
    Property(&'a str),
    /// By the heading of its layer, or of a group so many levels out.
    Layer(usize),
    CollisionShapes,
    /// It says that it is a ramp.
    RampWord,
    IntGridDefault,
    /// The start or other things stand on its layer.
    ThingsStandOnIt,
    /// Nothing stands on its layer, but no other is more like ground.
    MostLikeGround,
    /// It is a plain box over tiles.
    BoxOverTiles,
    /// Its layer has parallax.
    Parallax,
    /// It is a door that nothing opens.
    DoorWithoutKey,
    /// The rest are left out. This one would be solid but for a false property.
    FalseProperty(&'a str),
    /// Other tiles of its layer are flagged as solid, or another IntGrid is named as the ground.
    NotFlaggedSolid,
    OtherIntGridIsGround,
    /// In a layer that is taken for ground, it hangs alone in the air.
    Floating,
    MovingWithoutPath,
    /// A key gives it a kind that needs more than it has.
    MissingParameters,
    /// Another piece follows it.
    UsedAsPath,
    /// Another piece is more surely the start or the goal.
    Outranked(&'static str),
    /// It is one more collision shape of a tile that is placed as a thing.
    ExtraShapeOfThing,
    /// It has no role, and the legend has said what the ground is.
    LegendNamesOtherGround,
    Unknown,
}

impl<'a> RoleDecision<'a> {
    pub fn new(piece: &'a Piece, role: Role, reason: RoleReason<'a>) -> Self {
        Self { piece, role, reason, lack: None, is_platform: false }
    }

    /// What its cells are, unless it is placed as a thing or the start.
    pub fn tile(&self, kinds: &Kinds) -> Option<Tile> {
        match self.role {
            Role::Tile(tile) => Some(tile),
            Role::Slope(slope) => Some(slope.tile()),
            Role::Start => None,
            Role::Thing { kind, .. } => kinds.get(kind)?.tile(),
        }
    }

    /// Whether it can be stood on.
    pub fn is_ground(&self, kinds: &Kinds) -> bool {
        self.tile(kinds) >= Some(Tile::OneWay)
    }

    pub fn given_by_legend(&self) -> &Parameters {
        static NONE: Parameters = Parameters::new();
        if let Role::Thing { parameters, .. } = &self.role { parameters } else { &NONE }
    }

    pub fn make_solid(&mut self, reason: RoleReason<'a>) {
        *self = Self::new(self.piece, Role::Tile(Tile::Solid), reason);
    }

    pub fn leave_out(&mut self, reason: RoleReason<'a>) {
        *self = Self::new(self.piece, NOTHING, reason);
    }
}

pub fn why(reason: RoleReason, layer: &MapLayer) -> String {
    match reason {
        RoleReason::LegendKey(_) => "the legend".into(),
        RoleReason::KindName | RoleReason::Class => "the class".into(),
        RoleReason::TileClass if layer.pieces[0].int_grid.is_some() => "the value's group".into(),
        RoleReason::TileClass => "the tile's class".into(),
        RoleReason::ShapeLabel => "what its collision shape is called".into(),
        RoleReason::Name => "the name".into(),
        RoleReason::Property(name) => format!("the property {}", quoted(name)),
        RoleReason::Layer(0) => "the layer".into(),
        RoleReason::Layer(out) => format!("the group {}", quoted(&layer.labels[out].name)),
        RoleReason::CollisionShapes => "the tile's collision shapes".into(),
        RoleReason::RampWord => "the word for it".into(),
        RoleReason::IntGridDefault => "default for an IntGrid".into(),
        RoleReason::ThingsStandOnIt => "what stands on it, where words name too little ground".into(),
        RoleReason::MostLikeGround => "being the layer most like ground, where words name none".into(),
        RoleReason::BoxOverTiles => "lying over the tiles that are drawn".into(),
        RoleReason::Parallax => "its layer has parallax".into(),
        RoleReason::DoorWithoutKey => "being a door that nothing here opens".into(),
        RoleReason::NotFlaggedSolid => "other tiles of the layer are flagged as solid, and these aren't".into(),
        RoleReason::Floating => "it mostly hangs alone in the air, as a coin would".into(),
        RoleReason::OtherIntGridIsGround => "another IntGrid is named as the ground".into(),
        RoleReason::FalseProperty(name) => format!("{} is false", quoted(name)),
        RoleReason::MovingWithoutPath => "moving, but with no `to` or `path`".into(),
        RoleReason::MissingParameters => "it lacks what its kind in the legend needs".into(),
        RoleReason::UsedAsPath => "it only shows where another object goes".into(),
        RoleReason::Outranked(role) => format!("something else is more surely the {role}"),
        RoleReason::ExtraShapeOfThing => "it is only another shape of a tile that is a thing".into(),
        RoleReason::LegendNamesOtherGround => {
            "no known word or legend key gives a role, and the legend names the ground".into()
        }
        RoleReason::Unknown => "no known word or legend key gives a role".into(),
    }
}

/// The legend key that goes by what decided it.
pub fn key_for(map: &EditorMap, layer: &MapLayer, decision: &RoleDecision) -> String {
    let piece = decision.piece;
    if decision.reason == RoleReason::ShapeLabel
        && let Some(key) = piece.shape_label.as_deref().and_then(key_for_shape)
    {
        return key;
    }
    if [RoleReason::CollisionShapes, RoleReason::Floating].contains(&decision.reason)
        && let Some(tile) = tile_name(map, piece)
    {
        return format!("tile:{tile}");
    }
    match (decision.reason, value_name(map, piece)) {
        (RoleReason::Property(name), _) => format!("prop:{name}"),
        (RoleReason::FalseProperty(name), _) => format!("prop:{name}=false"),
        (RoleReason::Name, _) => format!("name:{}", piece.name),
        _ if !piece.class.is_empty() => format!("class:{}", piece.class),
        (_, Some(value)) => format!("intgrid:{value}"),
        (RoleReason::Layer(_), _) => format!("layer:{}", layer.name()),
        _ if !piece.name.is_empty() => format!("name:{}", piece.name),
        _ => format!("layer:{}", layer.name()),
    }
}

/// The legend key that selects the collision shapes with this `label`.
pub fn key_for_shape(label: &ShapeLabel) -> Option<String> {
    if !label.class.is_empty() {
        Some(format!("class:{}", label.class))
    } else if !label.name.is_empty() {
        Some(format!("name:{}", label.name))
    } else {
        label.properties.iter().find(|property| property.is_true()).map(|property| format!("prop:{}", property.name))
    }
}
