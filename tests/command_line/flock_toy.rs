//! The flock toy, played through its inputs, and `boxhop flock`.

use std::process::{Command, Output};

use boxhop::engine::{Drawable, Effect, Input, Key, Medium, Model, Viewport};
use boxhop::glam::{Vec2, vec2};
use boxhop::screens::FlockToy;

/// Gives the toy `inputs`, and then runs it for `ticks` frames of one tick each. It must not quit.
fn after(mut toy: FlockToy, inputs: &[Input], ticks: u32) -> FlockToy {
    for &input in inputs {
        toy = toy.handle(input);
    }
    for _ in 0..ticks {
        assert_eq!(toy.take_effects(), []);
        toy = toy.step(1.0 / 60.0);
    }
    toy
}

/// Creates a toy that fills `viewport`, with `count` boids or the default number.
fn toy_in(viewport: Viewport, count: Option<usize>) -> FlockToy {
    FlockToy::new(count, None, None).handle(Input::Resized(viewport))
}

/// Creates a toy of 500 boids in a window.
fn toy() -> FlockToy {
    toy_in(Viewport::WINDOW, Some(500))
}

/// Returns the mean position of the toy's boids.
fn middle(toy: &FlockToy) -> Vec2 {
    toy.flock().boids().map(|boid| boid.position).sum::<Vec2>() / toy.flock().len() as f32
}

#[test]
fn the_flock_follows_the_mouse_and_then_the_arrow_keys() {
    let mouse = vec2(480.0, 170.0);
    let toy = after(toy(), &[Input::MouseMoved(mouse)], 600);
    assert!(middle(&toy).distance(mouse) < 90.0, "{}", middle(&toy));
    let toy = after(after(toy, &[Input::Press(Key::Left)], 80), &[Input::Release(Key::Left)], 600);
    assert!(middle(&toy).distance(vec2(160.0, 170.0)) < 90.0, "{}", middle(&toy));
}

#[test]
fn where_keys_have_no_releases_each_press_nudges_the_leader() {
    let tap = [Input::Press(Key::Right), Input::Release(Key::Right)];
    let toy =
        after(toy().handle(Input::ReportsKeyReleases(false)), &tap.repeat(3), 10).handle(Input::Press(Key::Space));
    assert_eq!(toy.flock().obstacles[0].centre, vec2(368.0, 180.0));
}

#[test]
fn a_click_places_an_obstacle_and_another_takes_it_away() {
    let click = [Input::MouseMoved(vec2(50.0, 60.0)), Input::Press(Key::Mouse)];
    let toy = after(toy(), &click, 1);
    assert_eq!(Vec::from_iter(toy.flock().obstacles.iter().map(|obstacle| obstacle.centre)), [vec2(50.0, 60.0)]);
    assert_eq!(after(toy, &click, 1).flock().obstacles, []);
}

#[test]
fn digit_keys_change_the_flocks_weights_within_limits() {
    let presses: Vec<Input> = "2 3333333 66666666666666".chars().map(|digit| Input::Press(Key::Char(digit))).collect();
    let rules = after(toy(), &presses, 1).flock().rules;
    assert_eq!([rules.separation, rules.cohesion, rules.alignment], [1.25, 0.0, 4.0]);
}

#[test]
fn a_huge_flock_takes_only_one_step_in_a_frame_however_many_ticks_are_due() {
    let toy = (0..5).fold(toy_in(Viewport::WINDOW, Some(200_000)), |toy, _| toy.step(1.0 / 60.0));
    assert_eq!(toy.ticks(), 1);
    assert_eq!(after(toy, &[], 1).ticks(), 2);
}

#[test]
fn escape_quits_the_flock_toy() {
    assert_eq!(toy().take_effects(), []);
    assert_eq!(toy().handle(Input::Press(Key::Escape)).take_effects(), [Effect::Quit]);
}

#[test]
fn with_glyphs_each_boid_is_one_character_even_on_a_screen_of_zero_size() {
    for size in [vec2(640.0, 384.0), Vec2::ZERO] {
        let viewport = Viewport { size, medium: Medium::Glyphs };
        let toy = after(toy_in(viewport, None), &[], 30);
        assert!(middle(&toy).is_finite());
        let is_boid = |shape: &&Drawable| matches!(shape, Drawable::Text(text) if "<>^v/\\".contains(&text.text));
        assert_eq!(toy.view(viewport, 0.0).shapes.iter().filter(is_boid).count(), toy.flock().len());
    }
}

/// Runs `boxhop flock` with the space-separated `flags`.
fn command(flags: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_boxhop")).arg("flock").args(flags.split(' ')).output().unwrap()
}

#[test]
fn headless_reports_the_same_flock_on_any_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let output = command(&format!("--headless --json --boids 30000 --ticks 5 --threads {threads}"));
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()
    });
    assert_eq!([&one["boids"], &one["ticks"]], [30_000, 5]);
    assert!((19.0..22.0).contains(&one["neighbours"].as_f64().unwrap()));
    assert!(one["millis_per_tick"].as_f64().unwrap() > 0.0);
    assert_eq!(one["checksum"].as_str().unwrap(), three["checksum"]);
}

#[test]
fn the_flock_command_rejects_counts_that_are_out_of_range() {
    for (flag, cause) in [
        ("--boids 1000001", "the limit is 1,000,000"),
        ("--boids 99999999999999999999999", "the limit is 1,000,000"),
        ("--boids 0", "from 1 to"),
        ("--boids 10,000", "only digits"),
        ("--ticks 0", "--ticks"),
        ("--threads 0", "--threads"),
    ] {
        let output = command(&format!("--json {flag}"));
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{flag}");
    }
}
