//! The wording of why a piece of a map has its role.

use std::fmt;

use crate::format::map::roles::ambiguous_names::KindMismatch;
use crate::format::map::roles::decision::{LabelPart, RoleExplanation, RoleReason};
use crate::format::map::roles::parameters::PropertyError;
use crate::messages::names::quoted;

/// An explanation is a clause that begins with "because".
impl fmt::Display for RoleExplanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("because ")?;
        match &self.reason {
            RoleReason::LegendKey(_) => out.write_str("the legend says so"),
            RoleReason::KindName | RoleReason::Class => out.write_str("of the class"),
            RoleReason::ShapeLabel => out.write_str("of what the collision shape is called"),
            RoleReason::TileClass if self.is_int_grid_value => out.write_str("of the IntGrid value's group"),
            RoleReason::TileClass => out.write_str("of the tile's class"),
            RoleReason::Name => out.write_str("of the name"),
            RoleReason::Property(name) => write!(out, "of the property {}", quoted(name)),
            RoleReason::Layer { depth } => match &self.layer_label {
                Some((group, part)) if *depth > 0 => write!(out, "of the {part} of the group {}", quoted(group)),
                Some((_, part)) => write!(out, "of the layer's {part}"),
                None => out.write_str("of the layer"),
            },
            RoleReason::CollisionShapes => out.write_str("the tile has collision shapes"),
            RoleReason::RampWord => out.write_str("it is called a slope or a ramp"),
            RoleReason::IntGridDefault => out.write_str("IntGrid values are solid by default"),
            RoleReason::ThingsStandOnIt => out.write_str("the start or other things stand on this layer"),
            RoleReason::MostLikeGround => out.write_str("no layer is named as ground, and this one looks most like it"),
            RoleReason::ExitWord(_) => out.write_str("nothing is called a goal, and its name suggests a way out"),
            RoleReason::PictureOfGround => out.write_str("the layer is a picture of the collision shapes"),
            RoleReason::Sky => out.write_str("the tile fills most of the map, as a sky would"),
            RoleReason::BoxOverTiles => out.write_str("unnamed boxes that lie over tiles are usually collision boxes"),
            RoleReason::Parallax => out.write_str("the layer has parallax"),
            RoleReason::DoorWithoutKey => out.write_str("no key or switch in the map opens this door"),
            RoleReason::FalseProperty(name) => write!(out, "the property {} is false", quoted(name)),
            RoleReason::Floating => out.write_str("the tile mostly hangs alone in the air, as a coin would"),
            RoleReason::MovingWithoutPath => out.write_str("it is called moving, but has no `to` or `path`"),
            RoleReason::MissingParameters => out.write_str("it lacks a parameter that its kind in the legend needs"),
            RoleReason::UsedAsPath => out.write_str("it only shows where another object goes"),
            RoleReason::Outranked(role) => write!(out, "something else is more likely to be the {role}"),
            RoleReason::ExtraShapeOfThing => {
                out.write_str("it is a second collision shape of a tile that is already placed")
            }
            RoleReason::LegendNamesOtherGround => {
                out.write_str("no known word gives it a role, and the legend names other tiles as the ground")
            }
            RoleReason::Unknown => out.write_str("no known word or legend key gives a role"),
        }
    }
}

impl fmt::Display for LabelPart {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Name => "name",
            Self::Class => "class",
            Self::Properties => "properties",
        })
    }
}

impl fmt::Display for KindMismatch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SawWithoutPath => out.write_str("it can't be a saw: it has no `to` or `path`"),
            Self::SwitchWithoutTag => out.write_str("it can't be a switch: it has no `tag`"),
            Self::Rejected { kind, cause } => write!(out, "it can't be a {kind}: {cause}"),
        }
    }
}

impl fmt::Display for PropertyError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotText { parameter } => write!(out, "`{parameter}` must be text"),
            Self::MissingObject { parameter } => {
                write!(out, "`{parameter}` refers to an object that isn't in this level")
            }
            Self::MixedValues { parameter } => {
                write!(out, "`{parameter}` mixes text with points or objects; use one or the other")
            }
        }
    }
}
