//! The two attacks, both on button A: a sword, which hits all that is just in front of the player, and a shot.

use glam::{IVec2, ivec2};

use crate::rules::{
    Ability, Aid, Area, Axis, Buttons, Cue, Entity, Given, Guy, Horizon, Mode, Moves, Note, Number, Numbers, PIXEL,
    Part, Passing, Pen, Placement, Problem, Reach, Scene, TILE, Value, When,
};

pub const SWORD: &str = "sword";
pub const SHOT: &str = "shot";
const SETTING: &str = "attack";

/// Ticks until the player can attack again.
const RECOVERING: Number = Number::timer("recovering");
const RECOVERY_SECONDS: f64 = 0.3;
/// For how long a swing of the sword can hit.
const SWING_SECONDS: f64 = 0.1;
const SWORD_LENGTH: i32 = 5 * TILE / 4;
const SWING: Cue = Cue::new("swing", &[Note::hiss(5000, 1200, 110).loud(20)]);

/// Which of the two shots was fired last. No entity is created during play, so both are reserved in advance.
const LAST_SHOT: Number = Number::new("last shot");
/// In tiles a second. A shot is over before it is needed again, by when it has flown about 12 tiles.
const SHOT_SPEED: f64 = 21.0;
const FLY: Mode = Mode::new("fly");
const FIRE: Cue = Cue::new("fire", &[Note::reed(1400, 400, 90).loud(14)]);

pub fn sword() -> Ability {
    Ability::new(SWORD, &[SETTING], |place| {
        let recovery = place.ticks(RECOVERY_SECONDS) as i32;
        let swing_ends_at = recovery - place.ticks(SWING_SECONDS) as i32;
        let swing = move |guy: &mut Guy| {
            begin_attack(guy, recovery, SWING);
            if guy.get(RECOVERING) > swing_ends_at {
                let blade = blade_of(guy.forward(), guy.scene);
                guy.scene.attack(blade);
            }
        };
        let draw = move |guy: &Entity, numbers: Numbers, pen: &mut Pen| {
            let progress = (recovery - numbers.get(RECOVERING)) as f32 / (recovery - swing_ends_at) as f32;
            draw_swing(guy, progress, pen)
        };
        Ok(moves_if_used(SWORD, place, || {
            Moves::new().on(When::Moved, swing).draw(draw).attacks_within(SWORD_LENGTH + 1)
        }))
    })
    .on_if(|given| is_chosen(SWORD, given))
    .group("combat")
    .help(SETTING, "What button A does: nothing, swing a sword, or shoot.")
}

pub fn shot() -> Ability {
    Ability::new(SHOT, &[SETTING], |place| {
        let recovery = place.ticks(RECOVERY_SECONDS) as i32;
        let fire = move |guy: &mut Guy| {
            if begin_attack(guy, recovery, FIRE) {
                guy.set(LAST_SHOT, 1 - guy.get(LAST_SHOT));
            }
        };
        let with_shots = || {
            let moves =
                Moves::new().on(When::Start, fire).attacks_within(2 * recovery * place.per_tick(SHOT_SPEED) + 1);
            moves.with(shot_part(0, recovery, place)).with(shot_part(1, recovery, place))
        };
        Ok(moves_if_used(SHOT, place, with_shots))
    })
    .on_if(|given| is_chosen(SHOT, given))
    .group("combat")
}

fn is_chosen(attack: &str, given: &Given) -> Result<bool, Problem> {
    Ok(given.choice(SETTING, "none", &["none", SWORD, SHOT])? == attack)
}

/// Returns the moves of `attack` if the tuning or a power gives it. Otherwise they are empty, so that the level pays nothing
/// for the attack, and a proof knows that nothing can be hit.
fn moves_if_used(attack: &str, place: &Placement, make_moves: impl FnOnce() -> Moves) -> Moves {
    let names_attack = |value: &Value| matches!(value, Value::Text(text) if text.eq_ignore_ascii_case(attack));
    let mut parameters = place.things().iter().flat_map(|thing| thing.parameters.iter());
    let is_given =
        parameters.any(|(name, given)| [SETTING, "ability"].contains(&name.as_str()) && names_attack(&given.value));
    let is_used = is_given || is_chosen(attack, place).is_ok_and(|is_chosen| is_chosen);
    let moves = if is_used { make_moves().buttons(Buttons::A) } else { Moves::new().posts_no_mail() };
    moves.reach(|_| Reach::nothing())
}

/// Begins an attack if A is held and the player has recovered from the last. Returns whether it has.
fn begin_attack(guy: &mut Guy, recovery: i32, cue: Cue) -> bool {
    let begins = guy.held.has(Buttons::A) && guy.get(RECOVERING) == 0;
    if begins {
        guy.set(RECOVERING, recovery);
        guy.cue(cue);
    }
    begins
}

/// Returns the box that the sword hits in the direction `forward`. It reaches just into a wall, and not through it.
fn blade_of(forward: i32, scene: &Scene) -> Area {
    // Proofs cover every place where a tick can leave the player, but not one where they die on the way.
    let body = scene.guy().body();
    body.swept(Axis::X, scene.sweep(body, Axis::X, forward * SWORD_LENGTH, Passing::OneWays) + forward)
}

/// Draws the arc of a swing that is `progress` of the way through. It has faded away by twice that.
fn draw_swing(guy: &Entity, progress: f32, pen: &mut Pen) {
    if progress >= 2.0 {
        return;
    }
    let body = pen.body(guy);
    let reach = glam::vec2(f32::from(guy.facing) * (body.size().x / 2.0 + 18.0), body.size().y * 0.7);
    for index in 0..(progress * 12.0).clamp(3.0, 12.0) as u32 {
        let angle = (index as f32 / 11.0 - 0.5) * 2.4;
        let thickness = 2.0 + 3.0 * angle.cos();
        let centre = body.centre() + reach * glam::Vec2::from_angle(angle);
        let color = pen.palette.guy.faded((2.0 - progress).min(1.0));
        pen.fill(crate::engine::Rect::around(centre, glam::vec2(thickness, 3.0)), color);
    }
}

/// Builds the shot with the given `index`. It rests unseen until it is fired.
fn shot_part(index: i32, recovery: i32, place: &Placement) -> Part {
    let resting = Entity::new(Area::new(place.guy.position, (ivec2(6, 4) * PIXEL).min(place.guy.size)));
    let speed = place.per_tick(SHOT_SPEED);
    let lifetime = (2 * recovery - 1) as u32;
    let update = move |shot: Entity, scene: &mut Scene| {
        let guy = scene.guy();
        let gun = scene.ability(SHOT);
        if gun.get(RECOVERING) == recovery && gun.get(LAST_SHOT) == index && guy.is_playing() {
            let position = guy.body().centre() - shot.size / 2;
            return Entity { position, velocity: IVec2::X * guy.forward() * speed, ..shot.begin(FLY, scene.now()) };
        }
        if shot.mode != FLY {
            return shot;
        }
        let flown = scene.sweep(shot.body(), Axis::X, shot.velocity.x, Passing::OneWays);
        let has_hit_a_target = scene.attack(shot.body().swept(Axis::X, flown + shot.velocity.x.signum()));
        if has_hit_a_target || flown != shot.velocity.x || scene.age(shot.since) >= lifetime {
            return resting;
        }
        Entity { position: shot.position + IVec2::X * flown, ..shot }
    };
    let draw = |shot: &Entity, pen: &mut Pen| {
        if shot.mode == FLY && pen.state.age(shot.since) > 0 {
            pen.fill(pen.body(shot), pen.palette.gold);
        }
    };
    let horizon = move |shot: &Entity| Horizon::Until(if shot.mode == FLY { lifetime } else { 0 });
    Part::new(resting, update, draw).aid(Aid::Nothing).harmless().mode_horizon(horizon)
}
