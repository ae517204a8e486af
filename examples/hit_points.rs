//! An ability that survives harm, and a kind that sends it a number: hearts, knock-back, and a heart to pick up.
//! Try `cargo run --example hit_points -- play examples/hit_points.txt`.

use boxhop::glam::{IVec2, ivec2};
use boxhop::rules::{
    Ability, Aid, Burst, Cue, Guy, Hue, Kind, Kinds, Mail, Mode, Moves, Note, Number, Part, Reach, TILE, When,
};
use boxhop::{Entity, Scene};

/// How many hearts the player has lost. A death clears every number, and so gives them all back.
pub const LOST: Number = Number::new("lost");
/// Ticks for which the player can't be hurt again.
const SAFE: Number = Number::timer("safe");
/// Sent by mail: how many hearts to give back.
const HEAL: Number = Number::new("heal");
const OUCH: Cue = Cue::new("ouch", &[Note::reed(330, 140, 160)]).with(Burst::sparks(Hue::Danger, 10, 24)).jolt(60);

/// Returns the hit points ability, which has one setting: `hearts`.
pub fn hit_points() -> Ability {
    Ability::new("hit_points", &["hearts"], |place| {
        let hearts = place.count("hearts", 3, 1..=20)?;
        let safe_ticks = place.ticks(1.0) as i32;
        let knock = ivec2(place.per_tick(8.0), place.tuning.launch_speed(TILE));
        Ok(Moves::new()
            .on(When::Hurt, move |guy| take_a_hit(guy, hearts as i32, safe_ticks, knock))
            .on(When::Start, heal)
            .reach(move |_| Reach::nothing().survives_harm(hearts - 1, knock))
            .style(|_, numbers, figure| {
                if numbers.get(SAFE) % 8 >= 4 {
                    figure.color = figure.palette.danger;
                }
            })
            .draw(move |_, numbers, pen| {
                pen.meter("hearts", hearts - numbers.get(LOST) as u32, hearts, pen.palette.danger)
            }))
    })
}

/// Gives back the hearts that were sent by mail in this tick.
fn heal(guy: &mut Guy) {
    let healed = guy.scene.mail.numbers.get(HEAL);
    guy.set(LOST, (guy.get(LOST) - healed).max(0));
}

/// Takes one heart and knocks the player back, unless they were hurt very recently. Losing the last heart kills.
fn take_a_hit(guy: &mut Guy, hearts: i32, safe_ticks: i32, knock: IVec2) {
    if guy.get(SAFE) > 0 {
        return guy.survive();
    }
    guy.add(LOST, 1);
    if guy.get(LOST) < hearts {
        guy.survive();
        guy.set(SAFE, safe_ticks);
        guy.push(knock * ivec2(-guy.forward(), -1));
        guy.cue(OUCH);
    }
}

/// Returns a kind of pick-up that gives back one heart, if the player has lost any.
pub fn heart() -> Kind {
    Kind::new("heart", &[], |place| {
        let update = |heart: Entity, scene: &mut Scene| {
            if heart.mode == Mode::TAKEN || scene.ability("hit_points").get(LOST) == 0 {
                return heart;
            }
            scene.post_to_guy(Mail::number(HEAL, 1));
            heart.begin(Mode::TAKEN, scene.now())
        };
        let draw = |heart: &Entity, pen: &mut boxhop::rules::Pen| {
            if heart.mode == Mode::TAKEN {
                return;
            }
            let pieces = [
                (0.1, 0.1, 0.3, 0.2),
                (0.6, 0.1, 0.3, 0.2),
                (0.0, 0.25, 1.0, 0.35),
                (0.2, 0.6, 0.6, 0.2),
                (0.4, 0.8, 0.2, 0.2),
            ];
            for (x, y, width, height) in pieces {
                pen.fill(pen.body(heart).part(x, y, width, height), pen.palette.gold);
            }
        };
        // An extra heart allows one more knock-back in the air, so for proofs it counts as a refill.
        Ok(Part::new(place.floating([0.75, 0.75]), update, draw)
            .asleep()
            .aid(Aid::Refill)
            .cue_on(Mode::TAKEN, Cue::Key))
    })
}

fn kinds() -> Kinds {
    boxhop::kinds::built_in().with_ability(hit_points()).with(heart())
}

fn main() -> std::process::ExitCode {
    boxhop::run(kinds())
}

#[cfg(test)]
mod tests {
    use boxhop::GameState;
    use boxhop::check::{Options, check, check_laws};

    fn start(level: &str) -> GameState {
        boxhop::start_with(&super::kinds(), level).unwrap()
    }

    #[test]
    fn the_third_hit_kills_and_a_heart_allows_one_more() {
        let hits = |row| {
            let story =
                boxhop::play(&start(&format!("+++\nlegend.h = 'heart'\n+++\n#####\n{row}\n#####")), "300,R").unwrap();
            story.ticks_of("ouch").into_iter().filter(|&tick| tick < story.ticks_of("death")[0]).count()
        };
        assert_eq!([hits("@..^^"), hits("@.h^^")], [2, 3]);
    }

    #[test]
    fn hit_points_keep_their_declarations_and_get_the_player_through_spikes() {
        let start = start(include_str!("hit_points.txt"));
        check_laws(start.level(), &super::kinds()).unwrap();
        assert!(check(&start, &Options::states(200_000)).unwrap().tape().is_some());
    }
}
