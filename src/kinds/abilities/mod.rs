//! The built-in abilities, with one file for each.

mod air_jump;
mod climb;
mod dash;
mod wall_jump;

use crate::rules::Ability;
pub use climb::CLIMB;

/// Returns the built-in abilities, in the order in which they act. Because of this order, a dash takes the player off a
/// ladder, and a wall jump is tried before an air jump is used up.
pub fn all() -> [Ability; 4] {
    [climb::ability(), dash::ability(), wall_jump::ability(), air_jump::ability()]
}
