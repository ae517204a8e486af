//! The manual's jump, with the numbers from `boxhop moves`, moves as boxhop's player does.

use boxhop::Buttons;
use boxhop::format::Replay;
use boxhop::rules::tiles;

use super::blocks;
use super::pseudocode::{Program, Variables};
use crate::common::{self, Home};

const TILE_PIXELS: f64 = 24.0;
/// A held jump, a tap, a turn in the air, a stop, and a press just before landing.
const INPUTS: &str = "5 50,R 70,R,J 40,R 3,R,J 60,R 10,L,J 12,R,J 60,L 50 1,J 8 6,J 70,R 30,R,J 8,R 60,R,J 60";

fn moves_as_json(level: &str, options: &str) -> serde_json::Value {
    let home = Home::new();
    home.write("level.txt", level);
    home.run(format!("moves level.txt --json {options}").trim_end()).ok().json().remove(0)
}

#[test]
fn the_pseudocode_follows_the_player_to_a_sixteenth_of_a_tile() {
    let code = blocks("docs/guide/other-engines.md", "pseudocode").remove(0);
    assert!(code.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).count() <= 30);
    let program = Program::parse(&code);
    let odd =
        "[tuning]\nrun_up = 0.4\nstop_time = 0.2\nair_control = 0.3\nhang = 0.2\nfall_gravity = 1.7\njump_cut = 1";
    for tuning in blocks("docs/reference/moves.md", "toml").iter().map(String::as_str).chain(["", odd]) {
        let level = common::text(tuning, &format!("{} {}@ {}", ". ".repeat(15), ".".repeat(30), "#".repeat(150)));
        let mut variables = Variables::new();
        for (name, value) in moves_as_json(&level, &format!("--tile {TILE_PIXELS}")).as_object().unwrap() {
            variables.insert(name.clone(), value.as_f64().unwrap_or_default());
        }
        variables.extend(["x", "y", "speed_x", "speed_y", "jumping", "jump_held"].map(|name| (name.into(), 0.0)));
        variables.extend(["steps_since_ground", "steps_since_press"].map(|name| (name.into(), 1000.0)));

        let start = boxhop::start(&level).unwrap();
        let mut state = start.clone();
        let mut highest = 0.0_f64;
        for buttons in INPUTS.replace(' ', "\n").parse::<Replay>().unwrap().tape.inputs() {
            let is_held = |button: Buttons| f64::from(buttons.has(button));
            let from_engine = [
                ("on_ground", f64::from(variables["y"] == 0.0 && variables["speed_y"] >= 0.0)),
                ("direction", is_held(Buttons::RIGHT) - is_held(Buttons::LEFT)),
                ("jump_pressed", is_held(Buttons::JUMP) * (1.0 - variables["jump_held"])),
                ("jump_held", is_held(Buttons::JUMP)),
            ];
            variables.extend(from_engine.map(|(name, value)| (name.into(), value)));
            program.run(&mut variables);
            if variables["y"] > 0.0 {
                variables.extend([("y".into(), 0.0), ("speed_y".into(), 0.0)]);
            }

            state = boxhop::step_with(&state, buttons);
            let moved = state.guy().position - start.guy().position;
            for (name, real) in [("x", tiles(moved.x)), ("y", tiles(moved.y))] {
                let imitated = variables[name] / TILE_PIXELS;
                assert!(
                    (imitated - real).abs() <= 1.0 / 16.0,
                    "{tuning}\n{name} at tick {}: {imitated}, not {real}",
                    state.tick()
                );
            }
            highest = highest.max(-tiles(moved.y));
        }
        assert!(highest > 3.0, "{tuning}");
    }
}

#[test]
fn moves_gives_the_gap_and_the_ledge_that_the_manual_quotes() {
    for (tuning, figures) in super::moves::quoted_distances() {
        let moves = moves_as_json(&common::text(&tuning, "@.G ###"), "");
        assert_eq!(
            [moves["widest_gap"].to_string(), moves["highest_ledge"].to_string()],
            [&*figures[1], &*figures[3]],
            "{tuning}"
        );
        assert_eq!(moves["run_speed"], 180.0);
    }
}
