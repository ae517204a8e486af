//! The one whom the player moves. He runs and jumps; he knows of tiles, solids and mail, and of no other kind. All else
//! that he can do is an ability.

mod collide;
mod moves;
mod picture;
#[cfg(test)]
mod tests;

use glam::IVec2;

use crate::engine::Event;
use crate::rules::{Aid, Axis, Cue, Entity, Guy, Horizon, Kind, Mode, Part, Placement, Scene, TILE, When};

/// The guy one tick later: mail, input, gravity, then collision with terrain, solids and the level's edges. His
/// abilities act in between.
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
/// In a loop that makes a new [`Scene`] for each tick, once an ability has a number to remember: the scene holds those.
#[inline]
pub fn update_guy(guy: Entity, scene: &mut Scene) -> Entity {
    if scene.is_standalone {
        return scene.update_standalone(guy, update_guy);
    }
    let has_passed_the_goal = guy.mode == Mode::DEAD && scene.mail.win && scene.guy_left_a_trail();
    if !guy.is_playing() && !has_passed_the_goal {
        return guy;
    }
    let guy = &mut Guy::new(guy, scene);
    if guy.scene.mail.win {
        return finish(guy, Mode::WON);
    }
    if guy.scene.mail.hurt && !guy.try_survive_hurt() || collide::ride(guy).is_none() {
        return finish(guy, Mode::DEAD);
    }

    moves::take_stock(guy);
    guy.run_hooks(When::Start);
    if !guy.run_takeover() {
        moves::run(guy);
        moves::fall(guy);
        guy.run_hooks(When::Move);
    }
    moves::jump(guy);
    moves::obey_mail(guy);

    let fall_speed = guy.velocity.y;
    let lifted = collide::until_caught(guy, Axis::X, collide::move_across);
    let landing = collide::until_caught(guy, Axis::Y, |guy| collide::move_down(guy, lifted));
    guy.run_hooks(When::Moved);
    moves::settle(guy, fall_speed, landing);

    if collide::is_killed(guy) { finish(guy, Mode::DEAD) } else { **guy }
}

fn finish(guy: &mut Guy, mode: Mode) -> Entity {
    guy.enter(mode);
    Entity { velocity: IVec2::ZERO, ..**guy }
}

/// The guy's kind with other rules, usually a wrapper round [`update_guy`]. Since such a guy may reach anywhere,
/// `check` never calls his levels unbeatable; an [`Ability`](crate::rules::Ability) can keep its proofs.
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
    Kind::new(Kind::GUY, &[], move |place| Ok(part(place, update.clone())))
}

pub(super) fn kind() -> Kind {
    Kind::new(Kind::GUY, &[], |place| {
        let (tuning, half_a_second) = (place.tuning, place.ticks(0.5));
        let horizon = move |guy: &Entity| match guy.mode {
            Mode::STAND | Mode::RUN | Mode::FALL | Mode::BOUNCE => Horizon::Until(0),
            Mode::LAND | Mode::JUMP | Mode::THROWN | Mode::DEAD | Mode::WON => Horizon::Until(half_a_second),
            _ => Horizon::Forever,
        };
        Ok(part(place, update_guy)
            .aid(Aid::Nothing)
            .harmless()
            .meets_only_the_guy()
            .mode_horizon(horizon)
            .stamp_horizon(Horizon::Until(tuning.coyote.max(tuning.jump_buffer) + 1)))
    })
}

fn part(place: &Placement, update: impl Fn(Entity, &mut Scene) -> Entity + Send + Sync + 'static) -> Part {
    let has_fallen = |guy: &Entity| guy.velocity.y > 0 && guy.mode != super::abilities::CLIMB;
    Part::new(Entity { mode: Mode::STAND, ..place.guy }, update, picture::draw)
        .cue_on(Mode::JUMP, Cue::Jump)
        .cue_on(Mode::DEAD, Cue::Death)
        .cue_on(Mode::WON, Cue::Win)
        .cue(Event::new(move |before, after: &Entity| (after.grounded && has_fallen(before)).then_some(Cue::Land)))
        .glow(|_| 4 * TILE)
        .points(Mode::WON, 1000)
}
