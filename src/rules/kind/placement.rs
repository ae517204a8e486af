//! What a kind is given when a level places it: where, and with what parameters.

use std::ops::Deref;

use crate::rules::settings::given::even;
use crate::rules::{Ability, Area, Entity, Given, Power, Terrain, Thing, Tuning};

/// One thing being placed. It reads its parameters, or an ability's settings, with the methods of [`Given`].
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub(in crate::rules) area: Area,
    pub(in crate::rules) given: &'a Given<'a>,
    pub(in crate::rules) things: &'a [Thing],
    pub(in crate::rules) abilities: &'a [Ability],
    /// The level's tiles.
    pub terrain: &'a Terrain,
    /// The level's tuning.
    pub tuning: &'a Tuning,
    /// The guy as he starts.
    pub guy: Entity,
}

impl Placement<'_> {
    /// Its cell in a text level, or its box in a map.
    pub fn area(&self) -> Area {
        self.area
    }

    /// An entity of `size` tiles that stands on the bottom of the area, or on a slope in it, facing the guy.
    pub fn standing(&self, size: [f64; 2]) -> Entity {
        self.entity(self.terrain.lifted_out_of_slopes(self.area().standing(even(size))))
    }

    /// An entity of `size` tiles in the middle of the area, facing the guy.
    pub fn floating(&self, size: [f64; 2]) -> Entity {
        self.entity(Area::new(self.area().centre() - even(size) / 2, even(size)))
    }

    /// An entity that fills `body`, facing the guy.
    pub fn entity(&self, body: Area) -> Entity {
        let toward = (self.guy.body().centre().x - body.centre().x).signum() as i8;
        Entity { facing: if toward == 0 { self.guy.facing } else { toward }, ..Entity::new(body) }
    }

    /// Every thing in the level, this one among them.
    pub fn things(&self) -> &[Thing] {
        self.things
    }

    /// The power that gives him the ability called `name`, if there is one.
    pub fn ability(&self, name: &str) -> Option<Power> {
        let index = self.abilities.iter().position(|ability| ability.name.eq_ignore_ascii_case(name))?;
        Some(Power { abilities: 1_u64.checked_shl(index as u32)?, ..Power::default() })
    }
}

impl<'a> Deref for Placement<'a> {
    type Target = Given<'a>;

    fn deref(&self) -> &Given<'a> {
        self.given
    }
}
