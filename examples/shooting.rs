//! An ability with entities of its own: B fires a bolt, which kills the walkers that it hits.
//! Try `cargo run --example shooting -- play examples/shooting.txt`.

use boxhop::glam::{IVec2, ivec2};
use boxhop::rules::{Ability, Aid, Area, Cue, Horizon, Mail, Mode, Moves, Note, Number, PIXEL, Part, Reach, When};
use boxhop::{Buttons, Entity, Scene};

/// Ticks until the player can fire again.
const RELOADING: Number = Number::timer("reloading");
/// The index of the bolt that was fired last.
const LAST_BOLT: Number = Number::new("next");
/// How many bolts can be in the air at once. No entity is created during play, so all are reserved in advance.
const BOLTS: i32 = 3;
const FLY: Mode = Mode::new("fly");
const FIRE: Cue = Cue::new("fire", &[Note::reed(1400, 400, 90).loud(14)]);

/// Returns the shooting ability, which has the settings `bolt_speed` and `reload`.
pub fn shooting() -> Ability {
    Ability::new("shooting", &["bolt_speed", "reload"], |place| {
        let speed = place.speed_within("bolt_speed", 28.0, 1.0..=60.0)?;
        let reload = place.time("reload", 0.25, 0.05..=5.0)? as i32;
        let mut moves = Moves::new()
            .on(When::Start, move |guy| {
                if guy.held.has(Buttons::B) && guy.get(RELOADING) == 0 {
                    guy.set(RELOADING, reload);
                    guy.set(LAST_BOLT, (guy.get(LAST_BOLT) + 1) % BOLTS);
                    guy.cue(FIRE);
                }
            })
            .buttons(Buttons::B)
            .reach(|_| Reach::nothing())
            .draw(|guy, numbers, pen| {
                let recoil = numbers.get(RELOADING).min(6) as f32 / 30.0;
                let left = if guy.facing > 0 { 0.8 - recoil } else { recoil - 0.3 };
                pen.fill(pen.body(guy).part(left, 0.55, 0.5, 0.2), pen.palette.gold);
            });
        for index in 0..BOLTS {
            moves = moves.with(bolt(index, speed, reload, place.guy.body()));
        }
        Ok(moves)
    })
}

/// Makes the bolt with the given `index`. It rests unseen until it is fired, and then flies until it hits something or
/// is needed again.
fn bolt(index: i32, speed: i32, reload: i32, guy: Area) -> Part {
    let resting = Entity::new(Area::new(guy.min, ivec2(6, 2) * PIXEL));
    let lifetime = (BOLTS * reload - 1) as u32;
    let update = move |bolt: Entity, scene: &mut Scene| {
        let guy = scene.guy();
        let gun = scene.ability("shooting");
        let was_just_fired = gun.get(RELOADING) == reload && gun.get(LAST_BOLT) == index;
        if was_just_fired && guy.is_playing() {
            let position = guy.body().centre() - bolt.size / 2;
            let velocity = IVec2::X * guy.forward() * speed;
            return Entity { position, velocity, ..bolt.begin(FLY, scene.now()) };
        }
        if bolt.mode != FLY {
            return bolt;
        }
        let flown = scene.fly(bolt.body(), bolt.velocity);
        let swept = bolt.body().union(bolt.body().moved(flown));
        let is_enemy = |other: &&Entity| scene.kind_of(other) == "walker" && other.mode == Mode::new("walk");
        let hit: Vec<_> = scene.overlapping(swept).filter(is_enemy).map(|enemy| enemy.id).collect();
        for &enemy in &hit {
            scene.post(enemy, Mail::HURT);
        }
        let has_hit_a_wall = flown != bolt.velocity;
        if !hit.is_empty() || has_hit_a_wall || scene.age(bolt.since) >= lifetime {
            return resting;
        }
        Entity { position: bolt.position + flown, ..bolt }
    };
    let draw = |bolt: &Entity, pen: &mut boxhop::rules::Pen| {
        if bolt.mode == FLY && pen.state.age(bolt.since) > 0 {
            pen.fill(pen.body(bolt), pen.palette.gold);
        }
    };
    let horizon = move |bolt: &Entity| Horizon::Until(if bolt.mode == FLY { lifetime } else { 0 });
    Part::new(resting, update, draw).aid(Aid::Nothing).harmless().mode_horizon(horizon)
}

fn main() -> std::process::ExitCode {
    boxhop::run(boxhop::kinds::built_in().with_ability(shooting()))
}

#[cfg(test)]
mod tests {
    use boxhop::check::{Options, check, check_laws};
    use boxhop::rules::Mode;

    #[test]
    fn a_bolt_clears_a_tunnel_that_is_too_low_to_jump_in() {
        let kinds = boxhop::kinds::built_in().with_ability(super::shooting());
        let start = boxhop::start_with(&kinds, include_str!("shooting.txt")).unwrap();
        let story = boxhop::play(&start, "50,B").unwrap();
        assert_eq!(story.ticks_of("fire"), [1, 16, 31, 46]);
        assert!(story.end().of_kind("walker").any(|walker| walker.mode == Mode::DEAD));

        check_laws(start.level(), &kinds).unwrap();
        assert!(check(&start, &Options::states(100_000)).unwrap().tape().is_some());
    }
}
