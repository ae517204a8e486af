//! The game as a pure function: [`step`] takes a [`GameState`] to the next one.
//!
//! Nothing that `step` reaches reads a clock, a device, a file, a float or a global. Floats appear only while a
//! level is built ([`Placement`]) and when it is drawn ([`Pen`]).
//!
//! | to learn about | start at |
//! | --- | --- |
//! | what never changes during a run | [`Level`], [`Terrain`], [`Part`] |
//! | what does | [`GameState`], [`Entity`] |
//! | what an entity's update can see and do | [`Scene`], [`Mail`] |
//! | adding a kind of entity, or a move | [`Kind`], [`Ability`] |
//! | drawing and sound | [`Pen`], [`Cue`] |

mod ability;
mod input;
mod kind;
mod level;
mod message;
mod part;
mod presentation;
mod problem;
mod scene;
mod settings;
mod state;
mod step;
mod terrain;
mod tick;
mod units;

pub use ability::number::{MailNumbers, Number};
pub use ability::power::Power;
pub use ability::{Ability, Figure, Guy, Moves, Numbers, Reach, When};
pub(crate) use ability::{AbilityInstance, AbilityMemory, AirMove, Moveset};
pub use input::{Buttons, Control, ControlEvent, Controls};
pub use kind::instantiate::InstantiateError;
pub use kind::material::Material;
pub use kind::placement::Placement;
pub use kind::{Kind, Kinds};
pub use level::Level;
pub(crate) use level::build::{StartError, StartNote};
pub use level::spec::{Assumption, Doubt, LevelSpec, MAX_ENTITIES, NamedAid, Topic};
pub(crate) use level::spec::{LevelFull, RoomsLeftOut};
pub(crate) use level::start::can_stand_in;
pub(crate) use level::start::nearest_free;
pub use level::thing::{Parameter, Parameters, Thing, Value};
pub use message::{Detail, Message};
pub use part::{Aid, FlockLook, Horizon, Part, Phase, Plate, Range};
pub(crate) use part::{StateFacts, Wake};
pub use presentation::art::Art;
pub(crate) use presentation::art::{
    AnimatedTile, ArtLayer, EntityKey, EntitySprites, Parallax, PlacedTile, RoomArt, TileFrame,
};
pub(crate) use presentation::cue::Waveform;
pub use presentation::cue::{Burst, Cue, Hue, Note};
pub use presentation::look::{Look, Palette, SpriteSheet};
pub(crate) use presentation::pen::Badge;
pub use presentation::pen::{Pen, Speech};
pub(crate) use presentation::view::{LOOK_AHEAD, area_in_view, largest_room_size, zoom_in_window};
pub use problem::{FilePosition, Problem, SourceText};
pub(crate) use problem::{UnknownName, unknown_name, unknown_name_meaning};
pub(crate) use scene::{Gait, MovePath};
pub use scene::{Ride, Scene};
pub use settings::{
    Given, Grip, MAX_AIR_MOVES, ParameterError, ParameterInfo, Requirement, Tuning, TuningError, TuningSpec, Unit,
    UnusedSettings, ValueType,
};
pub(crate) use state::with_all_solids_active;
pub use state::{Bounce, Entity, GameState, Id, LastUpdate, Mail, Mode, Solidity, Stamp, Status, TrialStart};
pub use step::{RULES_VERSION, process_input, step, step_with};
pub(crate) use step::{state_after, states_along, step_into, step_solids, step_with_observer};
pub(crate) use terrain::TerrainError;
pub use terrain::shapes::{MAX_SHAPES, Shape};
pub(crate) use terrain::shapes::{MAX_STEP_HEIGHT, SEAM_TOLERANCE, max_slope_drop};
pub use terrain::{MAX_CELLS, MAX_ROOMS, MAX_SIDE, Passing, Room, Terrain, Tile};
pub use tick::RESPAWN_TICKS;
pub use units::{Area, Axis, PIXEL, TICKS_PER_SECOND, TILE, approach, cell_of, pixels, tiles, to_grid_line, units};
