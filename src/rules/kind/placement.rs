//! What a kind or an ability is told when a level is built: where it is, its parameters, and the level round it.

use std::fmt;
use std::ops::Deref;

use crate::rules::settings::even_size;
use crate::rules::{Area, Entity, Given, Kinds, Power, Terrain, Thing, Tuning};

/// One thing that is being placed in a level, as its kind's closure sees it.
///
/// It dereferences to [`Given`], whose methods read the thing's parameters. An ability's closure gets the player's placement,
/// where those methods read the level's tuning settings.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub(in crate::rules) area: Area,
    pub(in crate::rules) given: &'a Given<'a>,
    pub(in crate::rules) things: &'a [Thing],
    pub(in crate::rules) kinds: &'a Kinds,
    /// The tags that things whose kinds are tables can set and clear.
    pub(in crate::rules) switched_tags: &'a [String],
    /// The level's tiles.
    pub terrain: &'a Terrain,
    /// The level's tuning.
    pub tuning: &'a Tuning,
    /// The player's entity as the level begins.
    pub guy: Entity,
}

impl Placement<'_> {
    /// Returns where the thing was placed: its cell in a text level, or its box in a map.
    pub fn area(&self) -> Area {
        self.area
    }

    /// Makes an entity of `size` tiles that stands on the bottom of the thing's area, or on a slope in it. The entity faces
    /// the player's start.
    pub fn standing(&self, size: [f64; 2]) -> Entity {
        self.entity(self.terrain.lifted_out_of_slopes(self.area.standing(even_size(size))))
    }

    /// Makes an entity of `size` tiles in the middle of the thing's area. The entity faces the player's start.
    pub fn floating(&self, size: [f64; 2]) -> Entity {
        let size = even_size(size);
        self.entity(Area::new(self.area.centre() - size / 2, size))
    }

    /// Makes an entity that fills `body` and faces the player's start. If it is directly above or below the start, it faces
    /// the way that the player does.
    pub fn entity(&self, body: Area) -> Entity {
        let toward_guy = (self.guy.body().centre().x - body.centre().x).signum() as i8;
        Entity { facing: if toward_guy == 0 { self.guy.facing } else { toward_guy }, ..Entity::new(body) }
    }

    /// Returns every thing in the level, including the one that is being placed.
    pub fn things(&self) -> &[Thing] {
        self.things
    }

    /// Returns the kinds that the level is built with.
    pub(crate) fn kinds(&self) -> &Kinds {
        self.kinds
    }

    /// Returns whether a thing whose kind is a table, such as a lever, can set and clear `tag`.
    pub fn is_tag_switched(&self, tag: &str) -> bool {
        self.switched_tags.iter().any(|switched| switched == tag)
    }

    /// Returns the `Power` with which a pick-up gives the player the ability called `name`, in any letter case. Returns
    /// `None` if the program has no such ability.
    pub fn ability(&self, name: &str) -> Option<Power> {
        let index = self.kinds.abilities().iter().position(|ability| ability.name.eq_ignore_ascii_case(name))?;
        Some(Power { abilities: 1_u64.checked_shl(index as u32)?, ..Power::default() })
    }
}

impl<'a> Deref for Placement<'a> {
    type Target = Given<'a>;

    fn deref(&self) -> &Given<'a> {
        self.given
    }
}

impl fmt::Debug for Placement<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Placement").field("area", &self.area).field("given", self.given).finish_non_exhaustive()
    }
}
