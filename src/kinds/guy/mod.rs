//! The guy: the character that the player moves.
//!
//! The guy's own code covers only running and jumping, and knows only about tiles, solids and mail. Every other move is an
//! ability, and no other kind is named here.

mod collide;
mod moves;
mod picture;
#[cfg(test)]
mod tests;

use glam::IVec2;

use super::abilities::CLIMB;
use crate::engine::Event;
use crate::rules::{Aid, Axis, Cue, Entity, Guy, Horizon, Kind, Mode, Part, Placement, Problem, Scene, TILE, When};

/// Returns the player's entity as it is one tick later.
///
/// The tick reads mail, lets solids carry the player, sets their velocity from the buttons and gravity, and then moves them
/// until terrain, solids or the level's edges stop them. Abilities act between these steps.
///
/// ```
/// use boxhop::{Buttons, Scene, update_guy};
///
/// let state = boxhop::start("....\n@...\n####")?;
/// let guy = update_guy(*state.guy(), &mut Scene::new(&state, Buttons::RIGHT | Buttons::JUMP));
/// assert!(guy.velocity.x > 0 && guy.velocity.y < 0);
/// # Ok::<(), boxhop::Problem>(())
/// ```
///
/// # Panics
/// If a test calls it in a loop with a new [`Scene`] for each tick, while an ability has a number to remember. The scene
/// holds those numbers, so they would be lost.
#[inline]
pub fn update_guy(guy: Entity, scene: &mut Scene) -> Entity {
    // A test has made this scene outside a real tick. The scene sets its clock, and then calls this function again.
    if scene.is_standalone {
        return scene.update_standalone(guy, update_guy);
    }
    // A fast player can pass through the goal and die later in the same tick. The goal's mail only arrives now, and counts.
    let passed_goal_before_dying = guy.mode == Mode::DEAD && scene.mail.win && scene.guy_left_a_trail();
    if !guy.is_playing() && !passed_goal_before_dying {
        return guy;
    }
    let guy = &mut Guy::new(guy, scene);
    if guy.scene.mail.win {
        return stop_playing(guy, Mode::WON);
    }
    if guy.scene.mail.hurt && !guy.try_survive_hurt() {
        return stop_playing(guy, Mode::DEAD);
    }
    if collide::apply_outside_movement(guy).is_err() {
        return stop_playing(guy, Mode::DEAD);
    }

    moves::sense_ground_and_input(guy);
    guy.run_hooks(When::Start);
    if !guy.run_takeover() {
        moves::run(guy);
        moves::fall(guy);
        guy.run_hooks(When::Move);
    }
    moves::jump(guy);
    moves::apply_bounce_and_push(guy);

    let fall_speed = guy.velocity.y;
    let slope_lift = collide::move_until_caught(guy, Axis::X, collide::move_horizontally);
    let landing = collide::move_until_caught(guy, Axis::Y, |guy| collide::move_vertically(guy, slope_lift));
    guy.run_hooks(When::Moved);
    moves::update_ground_and_mode(guy, fall_speed, landing);

    if collide::check_for_death(guy) { stop_playing(guy, Mode::DEAD) } else { **guy }
}

/// Returns the player's entity at rest in `mode`, which is [`Mode::WON`] or [`Mode::DEAD`].
fn stop_playing(guy: &mut Guy, mode: Mode) -> Entity {
    guy.enter(mode);
    Entity { velocity: IVec2::ZERO, ..**guy }
}

/// Returns a kind for the player that is stepped by your own `update`, which is usually a wrapper round [`update_guy`].
///
/// `check` can't know where such a player may go, so it never calls their levels unbeatable. To keep proofs, write an
/// [`Ability`](crate::rules::Ability) instead.
///
/// ```
/// use boxhop::{Entity, Scene, kinds, update_guy};
///
/// fn shielded(guy: Entity, scene: &mut Scene) -> Entity {
///     scene.mail.hurt = false;
///     update_guy(guy, scene)
/// }
/// let kinds = kinds::built_in().with(kinds::guy(shielded));
/// ```
pub fn guy(update: impl Fn(Entity, &mut Scene) -> Entity + Clone + Send + Sync + 'static) -> Kind {
    Kind::new(Kind::GUY, &[], move |place| Ok(undeclared_part(place, update.clone())))
}

/// Returns the built-in kind for the player.
pub(super) fn kind() -> Kind {
    Kind::new(Kind::GUY, &[], build_guy)
}

/// Builds the built-in player's `Part`: the update and the drawing, with the promises that let `check` prove a level
/// impossible and merge similar states.
fn build_guy(place: &Placement) -> Result<Part, Problem> {
    let half_a_second = place.ticks(0.5);
    // A horizon says after how many ticks a timer stops mattering, so that the search can treat older ones as equal.
    // This one is for the time that the player has spent in their mode, such as jumping or landing.
    let mode_horizon = move |guy: &Entity| match guy.mode {
        Mode::STAND | Mode::RUN | Mode::FALL | Mode::BOUNCE => Horizon::Until(0),
        Mode::LAND | Mode::JUMP | Mode::THROWN | Mode::DEAD | Mode::WON => Horizon::Until(half_a_second),
        _ => Horizon::Forever,
    };
    // The player also remembers when they last stood on ground and last pressed jump, to allow a late or early jump.
    let longest_stamp_timer = place.tuning.coyote.max(place.tuning.jump_buffer);
    Ok(undeclared_part(place, update_guy)
        .aid(Aid::Nothing)
        .harmless()
        .meets_only_the_guy()
        .mode_horizon(mode_horizon)
        .stamp_horizon(Horizon::Until(longest_stamp_timer + 1)))
}

/// Builds a player who is stepped by `update`, with the usual picture and sounds. It makes no promises to `check` about
/// what the player can do, so by itself it allows no proof that a level is impossible.
fn undeclared_part(place: &Placement, update: impl Fn(Entity, &mut Scene) -> Entity + Send + Sync + 'static) -> Part {
    Part::new(Entity { mode: Mode::STAND, ..place.guy }, update, picture::draw_guy)
        .cue_on(Mode::JUMP, Cue::Jump)
        .cue_on(Mode::DEAD, Cue::Death)
        .cue_on(Mode::WON, Cue::Win)
        .cue(Event::new(landing_cue))
        .glow(|_| 4 * TILE)
        .points(Mode::WON, 1000)
}

/// Returns the landing sound if the player was falling `before` a tick and is on the ground `after` it. Climbing down a
/// ladder to the ground doesn't count.
fn landing_cue(before: &Entity, after: &Entity) -> Option<Cue> {
    let was_falling = before.velocity.y > 0 && before.mode != CLIMB;
    (was_falling && after.grounded).then_some(Cue::Land)
}
