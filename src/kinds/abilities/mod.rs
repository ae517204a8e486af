//! The built-in abilities, with one file for each.

mod air_jump;
mod attack;
mod climb;
mod dash;
mod health;
mod wall_jump;

use crate::rules::{Ability, Moves};
pub use attack::{SHOT, SWORD};
pub use climb::CLIMB;

pub const DROP_THROUGH: &str = "drop_through";

/// Returns the built-in abilities, in the order in which they act. Because of this order, a dash takes the player off a
/// ladder, and a wall jump is tried before an air jump is used up.
pub fn all() -> [Ability; 8] {
    [
        climb::ability(),
        dash::ability(),
        wall_jump::ability(),
        air_jump::ability(),
        drop_through(),
        health::ability(),
        attack::sword(),
        attack::shot(),
    ]
}

/// Returns the ability to drop through one-way ground. It has no closures, because that is a part of the player's jump.
fn drop_through() -> Ability {
    Ability::new(DROP_THROUGH, &[], |_| Ok(Moves::new().posts_no_mail().only_if(|_| false)))
        .group("jumping")
        .help(DROP_THROUGH, "Whether Down and jump drops through a one-way ledge.")
}
