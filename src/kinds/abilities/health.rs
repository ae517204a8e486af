//! Health: the player survives a number of hits, each with a knock-back and a moment of safety.

use glam::{IVec2, ivec2};

use crate::rules::{Ability, Burst, Cue, Given, Guy, Hue, Moves, Note, Number, Problem, Reach, TILE, When};

/// A death clears every number, and so gives all the hearts back.
const HEARTS_LOST: Number = Number::new("lost");
/// Ticks for which the player can't be hurt again.
const SAFE: Number = Number::timer("safe");
const SAFE_SECONDS: f64 = 1.0;
/// The sideways speed of a knock-back, in tiles a second. It rises by one tile.
const KNOCK_BACK_SPEED: f64 = 8.0;
const OUCH: Cue = Cue::new("ouch", &[Note::reed(330, 140, 160)]).with(Burst::sparks(Hue::Danger, 10, 24)).jolt(60);

/// Returns the `health` ability, which the player has if the tuning gives them more than one heart.
pub fn ability() -> Ability {
    Ability::new("health", &["health"], |place| {
        let hearts = read_hearts(place)?;
        let safe_ticks = place.ticks(SAFE_SECONDS) as i32;
        let knock_back = ivec2(place.per_tick(KNOCK_BACK_SPEED), place.tuning.launch_speed(TILE));
        Ok(Moves::new()
            .posts_no_mail()
            .on(When::Hurt, move |guy| take_a_hit(guy, hearts as i32, safe_ticks, knock_back))
            .reach(move |_| Reach::nothing().survives_harm(hearts - 1, knock_back))
            .style(|_, numbers, figure| {
                if numbers.get(SAFE) % 8 >= 4 {
                    figure.color = figure.palette.danger;
                }
            })
            .draw(move |_, numbers, pen| {
                pen.meter("health", hearts.saturating_sub(numbers.get(HEARTS_LOST) as u32), hearts, pen.palette.danger)
            }))
    })
    .on_if(|given| Ok(read_hearts(given)? > 1))
    .group("combat")
    .help("health", "How many hits kill the player. Pits and crushing always do.")
}

fn read_hearts(given: &Given) -> Result<u32, Problem> {
    given.count("health", 1, 1..=20)
}

/// Takes one heart and knocks the player back, unless they were hurt very recently. Losing the last heart kills.
fn take_a_hit(guy: &mut Guy, hearts: i32, safe_ticks: i32, knock_back: IVec2) {
    if guy.get(SAFE) > 0 {
        return guy.survive();
    }
    guy.add(HEARTS_LOST, 1);
    if guy.get(HEARTS_LOST) < hearts {
        guy.survive();
        guy.set(SAFE, safe_ticks);
        guy.push(knock_back * ivec2(-guy.forward(), -1));
        guy.cue(OUCH);
    }
}
