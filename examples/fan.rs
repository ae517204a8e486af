//! A fan that blows the player upward for one second in every two. docs/guide/rust.md explains this program.

use boxhop::prelude::*;

fn fan() -> Kind {
    Kind::new("fan", &["height"], |place| {
        // This runs once, when the level is loaded. It turns tiles and seconds into units and ticks.
        let height = place.length("height", 8.0, 1.0..=30.0)?;
        let speed = place.tuning.launch_speed(height);
        let second = place.ticks(1.0);

        // This runs in every tick. It returns the fan's next value, and affects the player by mail.
        let update = move |fan: Entity, scene: &mut Scene| {
            let blowing = scene.age(fan.since) % (2 * second) >= second;
            if blowing && scene.guy_touches(fan.body()) {
                scene.post_to_guy(Mail::bounce(speed, fan.position.y));
            }
            fan
        };
        let draw = |fan: &Entity, pen: &mut Pen| {
            let blowing = pen.age(fan.since) % 2.0 >= 1.0;
            pen.fill(pen.body(fan), pen.palette.accent.faded(if blowing { 1.0 } else { 0.4 }));
        };

        let fan = place.standing([1.0, 0.25]);
        Ok(Part::new(fan, update, draw)
            .range(Range::Within(fan.body()))
            .aid(Aid::Lift(height))
            .mode_horizon(move |_| Horizon::Repeats(2 * second)))
    })
}

fn kinds() -> Kinds {
    boxhop::kinds::built_in().with(fan())
}

fn main() -> std::process::ExitCode {
    boxhop::run(kinds())
}

#[cfg(test)]
mod tests {
    use boxhop::check::{Options, check, check_laws};
    use boxhop::{Buttons, GameState, Scene, step_with};

    fn start() -> GameState {
        let level = "+++\nlegend.F = 'fan'\n+++\n..G\n..#\n..#\n..#\n..#\n..#\n@F#\n###";
        boxhop::start_with(&super::kinds(), level).unwrap()
    }

    #[test]
    fn the_fan_starts_blowing_after_one_second() {
        let blows_after = |ticks| {
            let mut state = start();
            for _ in 0..ticks {
                state = step_with(&state, Buttons::RIGHT);
            }
            // Run the fan's update by itself, and see what it posts.
            let mut scene = Scene::new(&state, Buttons::NONE);
            scene.update(*state.of_kind("fan").next().unwrap());
            scene.posted_to_guy().bounce.is_some()
        };
        assert!(!blows_after(58));
        assert!(blows_after(59));
    }

    #[test]
    fn the_fan_keeps_its_declarations_and_makes_the_level_beatable() {
        check_laws(start().level(), &super::kinds()).unwrap();
        assert!(check(&start(), &Options::default()).unwrap().tape().is_some());
    }
}
