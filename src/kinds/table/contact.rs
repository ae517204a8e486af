//! How a body and the player have met in the last tick, and what the body does to them for it.

use glam::IVec2;

use super::states::State;
use super::update::Machine;
use crate::rules::{Cue, Entity, Mail, Scene, Solidity, Stamp, units};

/// The indexes in a body's `stamps` of the last tick in which it was touched, stomped and hit.
const TOUCH_STAMP: usize = 0;
const STOMP_STAMP: usize = 1;
const HIT_STAMP: usize = 2;

/// The events of one tick that the player has caused. All but `is_stood_on` hold only in the first tick of a contact.
#[derive(Clone, Copy)]
pub struct Contact {
    pub is_touched: bool,
    pub is_stomped: bool,
    pub is_stood_on: bool,
    pub is_bumped: bool,
    pub is_hit: bool,
}

/// Finds how the player has met `entity`, and bounces or hurts them if its `state` says so.
pub fn feel_and_respond(entity: &mut Entity, state: &State, machine: &Machine, scene: &mut Scene) -> Contact {
    let guy = scene.guy();
    let body = entity.body();
    let relative_fall = guy.moved.y - entity.moved.y;
    let is_stood_on =
        entity.solidity != Solidity::None && guy.is_playing() && guy.grounded && guy.body().rests_on(body);
    let is_touching;
    let is_stomp;
    if entity.solidity == Solidity::Solid {
        // The player can only be beside a solid. Meeting it at a corner doesn't count.
        is_touching = scene.guy_touches(body.grown(IVec2::X)) || scene.guy_touches(body.grown(IVec2::Y));
        is_stomp = is_stood_on && relative_fall > 0;
    } else {
        is_touching = is_stood_on || scene.guy_meets(entity);
        is_stomp = is_touching && scene.guy_came_down_on(entity);
    }

    // A player who has just bounced off may still overlap the body on their way up.
    let is_leaving_stomp = is_touching && guy.velocity.y < 0 && scene.age(entity.stamps[STOMP_STAMP]) <= 1;
    match state.bounce.filter(|_| is_stomp) {
        Some(height) => {
            scene.post_to_guy(Mail::bounce(machine.tuning.launch_speed(units(height)), body.min.y));
            scene.cue(if state.hurts { Cue::Stomp } else { Cue::Spring });
        }
        None if is_touching && state.hurts && !is_leaving_stomp => scene.post_to_guy(Mail::HURT),
        None => {}
    }

    let is_bump = scene.guy_bumped(entity);
    let is_fixed_solid = entity.solidity == Solidity::Solid && !state.travels();
    let mut begins = |stamp: usize, holds: bool| {
        let has_begun = holds && scene.age(entity.stamps[stamp]) > 1;
        entity.stamps[stamp] = if holds { scene.now() } else { Stamp::NEVER };
        has_begun
    };
    let is_touched = machine.feels_touch && begins(TOUCH_STAMP, is_touching);
    Contact {
        is_touched,
        is_stomped: machine.feels_touch && begins(STOMP_STAMP, is_stomp || is_leaving_stomp),
        is_stood_on,
        // A fixed solid stops the player's rise at once, so its bump can't hold twice.
        is_bumped: is_bump && (is_touched || is_fixed_solid),
        is_hit: begins(HIT_STAMP, scene.mail.hurt),
    }
}
