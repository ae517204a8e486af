//! What a piece of a map was taken for, and why.

use super::selectors::{tile_name, value_name};
use crate::format::legend::{Role, Selector};
use crate::format::map::model::{Layer, Map, Piece, ShapeLabel};
use crate::format::map::wording::quoted;
use crate::rules::{Kinds, Parameters, Tile};

pub const NOTHING: Role = Role::Tile(Tile::Empty);

/// For each layer, a decision for each of its pieces.
pub type Decisions<'a> = Vec<Vec<Decision<'a>>>;

/// A piece, what it is, and why.
#[derive(Clone)]
pub struct Decision<'a> {
    pub piece: &'a Piece,
    pub role: Role,
    pub reason: Reason<'a>,
    /// Why it isn't of the kind that its class or a key names.
    pub lack: Option<String>,
    /// Whether it is solid only until something else turns out to be.
    pub is_platform: bool,
}

/// Of several starts or goals, those with the earliest reason count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason<'a> {
    Key(&'a Selector),
    /// Its class is a kind's name.
    Kind,
    /// By the class, the name or a property of its collision shapes.
    ShapeLabel,
    Class,
    TileClass,
    Name,
    Property(&'a str),
    /// By the heading of its layer, or of a group so many levels out.
    Layer(usize),
    Shapes,
    /// It says that it is a ramp.
    Ramp,
    IntGrid,
    /// The start or other things stand on its layer.
    Underfoot,
    /// Nothing stands on its layer, but no other is more like ground.
    Likeliest,
    /// It is a plain box over tiles.
    OverTiles,
    /// Its layer has parallax.
    Distant,
    /// It is a door that nothing opens.
    Keyless,
    /// The rest are left out. This one would be solid but for a false property.
    Vetoed(&'a str),
    /// Other tiles of its layer are flagged as solid, or another IntGrid is named as the ground.
    Unflagged,
    OtherGrid,
    /// In a layer that is taken for ground, it hangs alone in the air.
    Floating,
    Moving,
    /// A key gives it a kind that needs more than it has.
    Lacking,
    /// Another piece follows it.
    Path,
    /// Another piece is more surely the start or the goal.
    Outranked(&'static str),
    /// It is one more collision shape of a tile that is placed as a thing.
    PartOfAThing,
    /// It has no role, and the legend has said what the ground is.
    NotTheGround,
    Unknown,
}

impl<'a> Decision<'a> {
    pub fn new(piece: &'a Piece, role: Role, reason: Reason<'a>) -> Self {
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

    pub fn make_solid(&mut self, reason: Reason<'a>) {
        *self = Self::new(self.piece, Role::Tile(Tile::Solid), reason);
    }

    pub fn leave_out(&mut self, reason: Reason<'a>) {
        *self = Self::new(self.piece, NOTHING, reason);
    }
}

pub fn why(reason: Reason, layer: &Layer) -> String {
    match reason {
        Reason::Key(_) => "the legend".into(),
        Reason::Kind | Reason::Class => "the class".into(),
        Reason::TileClass if layer.pieces[0].int_grid.is_some() => "the value's group".into(),
        Reason::TileClass => "the tile's class".into(),
        Reason::ShapeLabel => "what its collision shape is called".into(),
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
        Reason::PartOfAThing => "it is only another shape of a tile that is a thing".into(),
        Reason::NotTheGround => "no known word or legend key gives a role, and the legend names the ground".into(),
        Reason::Unknown => "no known word or legend key gives a role".into(),
    }
}

/// The legend key that goes by what decided it.
pub fn key_for(map: &Map, layer: &Layer, decision: &Decision) -> String {
    let piece = decision.piece;
    if decision.reason == Reason::ShapeLabel
        && let Some(key) = piece.shape_label.as_deref().and_then(key_for_shape)
    {
        return key;
    }
    if [Reason::Shapes, Reason::Floating].contains(&decision.reason)
        && let Some(tile) = tile_name(map, piece)
    {
        return format!("tile:{tile}");
    }
    match (decision.reason, value_name(map, piece)) {
        (Reason::Property(name), _) => format!("prop:{name}"),
        (Reason::Vetoed(name), _) => format!("prop:{name}=false"),
        (Reason::Name, _) => format!("name:{}", piece.name),
        _ if !piece.class.is_empty() => format!("class:{}", piece.class),
        (_, Some(value)) => format!("intgrid:{value}"),
        (Reason::Layer(_), _) => format!("layer:{}", layer.name()),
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
        label.properties.iter().find(|property| property.is_on()).map(|property| format!("prop:{}", property.name))
    }
}
