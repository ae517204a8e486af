//! What each piece of a map is: by a legend's key, or else by its words. `rivals` and `evidence` then weigh the guesses.

use std::collections::BTreeMap;

use super::fitting::Fitter;
use super::model::{Heading, Item, Layer, Map, Piece, Property};
use super::words::{DECOR, MOVING, PLATFORM, SOLID, is_backdrop, is_foreground, is_wholly_known, meaning};
use super::{evidence, namesakes, parameters, ramps, rivals};
use crate::format::legend::{Legend, Role, Selector};
use crate::rules::{Kind, Kinds, Parameters, Tile};

const NOTHING: Role = Role::Tile(Tile::Empty);

/// A piece, what it is, and why.
pub struct Casting<'a> {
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
    Unknown,
}

/// For each layer, a casting of each of its pieces.
pub type Cast<'a> = Vec<Vec<Casting<'a>>>;

pub fn cast<'a>(map: &'a Map, legend: &'a Legend, kinds: &Kinds) -> Cast<'a> {
    cast_with(map, legend, kinds, true)
}

/// The same, but a class that [other games use too](namesakes) is only a word.
pub fn cast_without_namesakes<'a>(map: &'a Map, legend: &'a Legend, kinds: &Kinds) -> Cast<'a> {
    cast_with(map, legend, kinds, false)
}

fn cast_with<'a>(map: &'a Map, legend: &'a Legend, kinds: &Kinds, takes_namesakes: bool) -> Cast<'a> {
    let roles: BTreeMap<&str, Role> = Role::all(kinds).map(|role| (role.name(), role)).collect();
    let (mut fitter, has_plain_door) = (Fitter::new(map, kinds), namesakes::has_plain_door(map, legend));
    let cast_layer = |layer: &'a Layer| {
        let guesser = Guesser::new(layer, &roles);
        let layer_key = layer_selectors(layer).find_map(|selector| legend.get_key_value(&selector));
        let cast_piece = |piece| match selectors(piece).find_map(|it| legend.get_key_value(&it)).or(layer_key) {
            Some((key, entry)) => {
                let casting = Casting::new(piece, entry.role.clone(), Reason::Key(key));
                // A mistake in a legend's own parameters is an error.
                let kind = kinds.get(entry.role.name()).filter(|_| casting.given_by_legend().is_empty());
                match kind.and_then(|kind| namesakes::lack(piece, kind, true, &mut fitter)) {
                    None => casting,
                    lack => Casting { lack, ..Casting::new(piece, NOTHING, Reason::Lacking) },
                }
            }
            None => {
                let is_namesake = |kind: &Kind| {
                    namesakes::is_kind(kind.name()) || (kind.name() == PLATFORM && !parameters::has_path(piece))
                };
                let kind = named_kind(piece, kinds).filter(|kind| takes_namesakes || !is_namesake(kind));
                let is_wanted = |kind: &Kind| kind.name() == "switch" && has_plain_door;
                let lack = kind.and_then(|kind| namesakes::lack(piece, kind, is_wanted(kind), &mut fitter));
                let guess = guesser.guess(piece, kind.filter(|_| lack.is_none()));
                Casting { lack, ..guess }
            }
        };
        layer.pieces.iter().map(cast_piece).collect()
    };
    let mut cast: Cast = map.layers.iter().map(cast_layer).collect();
    rivals::set_paths_aside(&mut cast, kinds);
    rivals::leave_unflagged_tiles(&mut cast);
    rivals::leave_other_int_grids(&mut cast);
    rivals::open_keyless_doors(&mut cast, kinds);
    rivals::leave_others_spawns(&mut cast);
    rivals::keep_surest(&mut cast, "start");
    rivals::keep_surest(&mut cast, "goal");
    evidence::find_ground(map, &mut cast, kinds);
    rivals::keep_the_lone_start(map, &mut cast);
    rivals::settle_platforms(&mut cast);
    cast
}

/// Every key that would select `piece` itself, from the strongest. They all beat [`layer_selectors`].
pub fn selectors(piece: &Piece) -> impl Iterator<Item = Selector> {
    let named = |name: &str| Some(Selector::fold(name)).filter(|name| !name.is_empty());
    let numbers = piece.tile.map(Selector::Tile).into_iter().chain(piece.int_grid.map(Selector::IntGrid));
    let names = named(&piece.class).map(Selector::Class).into_iter().chain(named(&piece.name).map(Selector::Name));
    let object = piece.object.as_ref().and_then(|object| named(&object.id)).map(Selector::Object);
    object.into_iter().chain(numbers).chain(names).chain(property_selectors(&piece.properties))
}

/// Every key that would select all of `layer`, from the strongest.
pub fn layer_selectors(layer: &Layer) -> impl Iterator<Item = Selector> {
    let of_heading = |heading: &Heading| {
        let class = Some(Selector::fold(&heading.class)).filter(|class| !class.is_empty()).map(Selector::Layer);
        [Selector::Layer(Selector::fold(&heading.name))].into_iter().chain(class)
    };
    let properties = layer.headings.iter().flat_map(|heading| property_selectors(&heading.properties));
    properties.chain(layer.headings.iter().flat_map(move |heading| of_heading(heading)))
}

pub fn property_selectors(properties: &[Property]) -> impl Iterator<Item = Selector> {
    let with_values = properties.iter().flat_map(|property| {
        property.items.iter().filter_map(|item| match item {
            Item::Text(value) => Some(Selector::property_value(&property.name, value)),
            _ => None,
        })
    });
    let set = properties.iter().filter(|property| !property.items.is_empty() && !property.is_off());
    with_values.chain(set.map(|property| Selector::Property(Selector::fold(&property.name))))
}

/// Guesses at the pieces of one layer.
struct Guesser<'a, 'k> {
    layer: &'a Layer,
    roles: &'k BTreeMap<&'k str, Role>,
    /// What the nearest heading that means anything means.
    by_layer: Option<(&'static str, Reason<'a>)>,
    /// Set if the layer or one of its groups is decor or moving, so that nothing in it is terrain.
    backdrop: Option<(&'static str, Reason<'a>)>,
    /// Whether that is for more than being named after water.
    is_picture: bool,
    veto: Option<&'a str>,
}

impl<'a, 'k> Guesser<'a, 'k> {
    fn new(layer: &'a Layer, roles: &'k BTreeMap<&'k str, Role>) -> Self {
        let of_heading = |heading: &Heading| {
            let named = meaning([heading.name.as_str()]).or_else(|| meaning([heading.class.as_str()]));
            named.or_else(|| by_property(&heading.properties).map(|(word, _)| word))
        };
        let is_picture = |heading: &Heading| {
            let properties = heading.properties.iter().filter(|it| it.is_on()).map(|it| &it.name);
            [&heading.name, &heading.class].into_iter().chain(properties).any(|name| is_backdrop(name))
        };
        let headings = layer.headings.iter().enumerate();
        let meanings: Vec<_> = headings.filter_map(|(out, it)| Some((of_heading(it)?, Reason::Layer(out)))).collect();
        Self {
            layer,
            roles,
            by_layer: meanings.first().copied(),
            backdrop: meanings.iter().find(|(word, _)| [DECOR, MOVING].contains(word)).copied(),
            is_picture: layer.headings.iter().any(|heading| is_picture(heading)),
            veto: veto(&layer.headings[0].properties),
        }
    }

    /// `kind` is the one that its class names.
    fn guess(&self, piece: &'a Piece, kind: Option<&Kind>) -> Casting<'a> {
        let as_role = |name: &str, reason| {
            let (role, reason) = self.roles.get(name).map_or((NOTHING, Reason::Unknown), |role| (role.clone(), reason));
            Casting::new(piece, role, reason)
        };
        if self.layer.has_parallax {
            return as_role("empty", Reason::Distant);
        }
        if let Some(kind) = kind.filter(|kind| self.class_decides(piece, kind)) {
            return as_role(kind.name(), Reason::Kind);
        }
        let found = self.first_meaning(piece);
        if let Some((MOVING | PLATFORM, reason)) = found.filter(|_| parameters::has_clear_path(piece)) {
            return as_role("platform", reason);
        }
        let is_terrain = |word| word == PLATFORM || matches!(self.roles.get(word), Some(Role::Tile(_)));
        let found =
            found.filter(|&it| !is_terrain(it.0) || self.beats_the_layer(piece, it)).or(self.backdrop).or(found);
        let veto = veto(&piece.properties).or(self.veto);
        match (found, veto) {
            (None, Some(name)) if kind.is_none() && piece.object.is_some() => as_role("empty", Reason::Vetoed(name)),
            (None, _) => kind.map_or(as_role("empty", Reason::Unknown), |kind| as_role(kind.name(), Reason::Kind)),
            (Some((MOVING, _)), _) => as_role("empty", Reason::Moving),
            (Some((SOLID, _) | (PLATFORM, Reason::Layer(_))), Some(name)) => as_role("empty", Reason::Vetoed(name)),
            (Some((PLATFORM, reason)), _) => Casting { is_platform: true, ..as_role(SOLID, reason) },
            (Some((word, reason)), _) => as_role(word, reason),
        }
    }

    /// Whether a piece's own word for terrain holds in a layer that is called a picture. A tileset flags its solid
    /// tiles wherever they are used, so that alone says little.
    fn beats_the_layer(&self, piece: &Piece, (word, reason): (&str, Reason)) -> bool {
        match (self.backdrop, reason) {
            (Some((DECOR, _)), Reason::Property(_)) => piece.object.is_none() && ![SOLID, PLATFORM].contains(&word),
            (Some((DECOR, _)), Reason::Class) => piece.int_grid.is_some() && is_foreground(self.layer.name()),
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

    fn first_meaning(&self, piece: &'a Piece) -> Option<(&'static str, Reason<'a>)> {
        let names =
            [(&piece.class, Reason::Class), (&piece.tile_class, Reason::TileClass), (&piece.name, Reason::Name)];
        (names.into_iter().find_map(|(name, reason)| Some((meaning([name.as_str()])?, reason))))
            .or_else(|| by_property(&piece.properties).map(|(word, name)| (word, Reason::Property(name))))
            .or(self.by_layer)
            .or(piece.collides.then_some((SOLID, Reason::Shapes)))
            .or_else(|| ramps::word(piece, self.layer).map(|_| (SOLID, Reason::Ramp)))
            .or(piece.int_grid.map(|_| (SOLID, Reason::IntGrid)))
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
    let is_flag = |it: &&Property| it.is_on() && (!it.is_blank() || is_wholly_known(&it.name));
    let mut names = properties.iter().filter(is_flag).map(|property| property.name.as_str());
    let word = meaning(names.clone())?;
    names.find(|&name| meaning([name]) == Some(word)).map(|name| (word, name))
}

fn veto(properties: &[Property]) -> Option<&str> {
    let names = properties.iter().filter(|property| property.is_off()).map(|property| property.name.as_str());
    names.into_iter().find(|&name| meaning([name]) == Some(SOLID))
}

impl<'a> Casting<'a> {
    fn new(piece: &'a Piece, role: Role, reason: Reason<'a>) -> Self {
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
