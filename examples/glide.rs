//! An ability in one file: while A is held, the player falls slowly under a canopy.
//! Try `cargo run --example glide -- play examples/glide.txt`.

use boxhop::prelude::*;

/// 1 while the canopy is open.
pub const OPEN: Number = Number::new("open");
const UNFOLD: Cue = Cue::new("unfold", &[Note::hiss(900, 2600, 160)]).with(Burst::dust(4, 10));

/// Returns the glide ability, which has one setting: `glide_speed`.
pub fn glide() -> Ability {
    Ability::new("glide", &["glide_speed"], |place| {
        let speed = place.speed_within("glide_speed", 2.5, 0.5..=20.0)?;
        Ok(Moves::new()
            .on(When::Move, move |guy| fall_slowly(guy, speed))
            .buttons(Buttons::A)
            .reach(move |_| Reach::nothing().falls_at(speed))
            .draw(|guy, numbers, pen| {
                if numbers.get(OPEN) == 1 && guy.velocity.y > 0 {
                    let body = pen.body(guy);
                    pen.fill(body.part(-0.2, -0.75, 1.4, 0.2), pen.palette.gold);
                    pen.fill(body.part(-0.5, -0.55, 2.0, 0.2), pen.palette.gold);
                    pen.fill(body.part(0.45, -0.35, 0.1, 0.35), pen.palette.guy);
                }
            }))
    })
}

/// Limits the player's fall to `speed` while A is held, and plays a sound as the canopy opens.
fn fall_slowly(guy: &mut Guy, speed: i32) {
    let is_open = guy.held.has(Buttons::A) && !guy.grounded && guy.velocity.y > 0;
    if is_open && guy.get(OPEN) == 0 {
        guy.cue(UNFOLD);
    }
    guy.set(OPEN, is_open.into());
    if is_open {
        guy.velocity.y = guy.velocity.y.min(speed);
    }
}

fn main() -> std::process::ExitCode {
    boxhop::run(boxhop::kinds::built_in().with_ability(glide()))
}

#[cfg(test)]
mod tests {
    use boxhop::check::{Options, Verdict, check, check_laws};
    use boxhop::rules::Kinds;
    use boxhop::{Buttons, GameState, Scene, update_guy};

    fn kinds() -> Kinds {
        boxhop::kinds::built_in().with_ability(super::glide())
    }

    /// Starts a level with a gap that is too wide to jump.
    fn chasm(tuning: &str) -> GameState {
        let sky = ".\n".repeat(4);
        let gap = ".".repeat(14);
        let level = format!("+++\n[tuning]\n{tuning}\n+++\n{sky}@..{gap}G\n###{gap}#");
        boxhop::start_with(&kinds(), &level).unwrap()
    }

    #[test]
    fn the_canopy_opens_once_and_slows_the_fall() {
        let story = boxhop::play(&chasm(""), "40,J,A").unwrap();
        assert_eq!(story.count("unfold"), 1);
        assert_eq!(story.ability("glide").get(super::OPEN), 1);

        let speed_with = |buttons| update_guy(*story.end().guy(), &mut Scene::new(story.end(), buttons)).velocity.y;
        assert!(speed_with(Buttons::A) < speed_with(Buttons::NONE));
    }

    #[test]
    fn the_glide_keeps_its_declarations_and_is_needed_to_cross_the_chasm() {
        check_laws(chasm("").level(), &kinds()).unwrap();
        let verdict = |tuning| check(&chasm(tuning), &Options::states(100_000)).unwrap().verdict;
        assert!(matches!(verdict(""), Verdict::Beatable(_)));
        assert_eq!(verdict("glide = false"), Verdict::Unbeatable);
    }
}
