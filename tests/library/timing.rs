//! The game loop on a simulated clock, and how key presses between ticks become the buttons of a tick.

use std::io;
use std::time::Duration;

use boxhop::engine::{Color, Drawable, Effect, Frontend, GameLoop, Input, Key, Model, Picture, Viewport};
use boxhop::format::LevelName;
use boxhop::format::saves::Preferences;
use boxhop::rules::{Control, ControlEvent};
use boxhop::screens::App;
use boxhop::{Buttons, process_input, step};

/// Gives the milliseconds that it takes to draw a frame, by the frame's number from 1.
type DrawingTime = fn(usize) -> u64;

/// Drawing times that vary from 1 to 45 ms.
const UNEVEN: DrawingTime = |frame| [1, 30, 2, 2, 45, 9][frame % 6];

/// A picture that was drawn, and when.
struct Frame {
    seconds: f64,
    picture: Picture,
}

/// A frontend with a simulated clock, which sends each of its inputs at a set time.
struct ScriptedFrontend {
    now: Duration,
    refresh_rate: u32,
    /// Each input that is still to be sent, with its time in seconds.
    inputs: Vec<(f64, Input)>,
    drawing_time: DrawingTime,
    frames: Vec<Frame>,
}

impl ScriptedFrontend {
    /// Makes a frontend whose clock is at zero. Each of `inputs` comes with the time in seconds at which to send it.
    fn new(refresh_rate: u32, drawing_time: DrawingTime, inputs: &[(f64, Input)]) -> Self {
        Self { now: Duration::ZERO, refresh_rate, inputs: inputs.into(), drawing_time, frames: Vec::new() }
    }
}

impl Frontend for ScriptedFrontend {
    fn poll(&mut self) -> Vec<Input> {
        let now = self.now.as_secs_f64();
        self.inputs.extract_if(.., |(time, _)| *time <= now).map(|(_, input)| input).collect()
    }

    fn viewport(&self) -> Viewport {
        Viewport::WINDOW
    }

    fn draw(&mut self, picture: &Picture) -> io::Result<()> {
        self.frames.push(Frame { seconds: self.now.as_secs_f64(), picture: picture.clone() });
        self.now += Duration::from_millis((self.drawing_time)(self.frames.len()));
        Ok(())
    }

    fn refresh_rate(&self) -> u32 {
        self.refresh_rate
    }
}

/// Runs `model` on a simulated clock until it ends, and returns the last model and every frame that was drawn.
fn run<M: Model>(model: M, refresh_rate: u32, drawing_time: DrawingTime, inputs: &[(f64, Input)]) -> (M, Vec<Frame>) {
    let mut frontend = ScriptedFrontend::new(refresh_rate, drawing_time, inputs);
    let mut game = GameLoop::new(model, frontend.now).frame(frontend.now, &mut frontend).unwrap();
    while !game.is_over() {
        // A real sleep always ends a little late.
        frontend.now = frontend.now.max(game.schedule_next_frame(frontend.now)) + Duration::from_micros(700);
        game = game.frame(frontend.now, &mut frontend).unwrap();
    }
    let (model, _) = game.finish();
    (model, frontend.frames)
}

/// A model that only counts its ticks.
struct TickCounter {
    ticks: u32,
    ticks_per_second: u32,
}

impl TickCounter {
    fn new(ticks_per_second: u32) -> Self {
        Self { ticks: 0, ticks_per_second }
    }
}

impl Model for TickCounter {
    fn handle(self, _: Input) -> Self {
        self
    }

    fn step(self, delta_time: f32) -> Self {
        assert_eq!(delta_time, 1.0 / self.ticks_per_second as f32);
        Self { ticks: self.ticks + 1, ..self }
    }

    fn view(&self, _: Viewport, _: f32) -> Picture {
        Picture::default()
    }

    fn ticks_per_second(&self) -> u32 {
        self.ticks_per_second
    }
}

/// Returns the whole game, playing the text level `level`.
fn app(level: &str) -> App {
    App::for_level(Preferences::default(), LevelName::new("test"), boxhop::start(level).unwrap().level().clone(), None)
}

#[test]
fn frames_follow_the_displays_rate_and_ticks_follow_the_models_own() {
    for (cap, tick_rate) in [(1, 60), (30, 60), (60, 60), (144, 60), (60, 7), (30, 240)] {
        let (counter, frames) = run(TickCounter::new(tick_rate), cap, |_| 2, &[(10.0, Input::Close)]);
        assert!(frames.len().abs_diff(10 * cap as usize) <= 1, "{} frames at {cap}", frames.len());
        assert!(counter.ticks.abs_diff(10 * tick_rate) <= tick_rate / cap + 1, "{} ticks at {cap}", counter.ticks);
    }
}

#[test]
fn a_host_can_pace_the_frames_itself_even_if_its_first_timestamp_is_before_the_start() {
    let mut frontend = ScriptedFrontend::new(60, |_| 0, &[]);
    let mut game = GameLoop::new(TickCounter::new(60), Duration::from_millis(3));
    for frame in 0..=250 {
        game = game.frame(Duration::from_millis(8 * frame), &mut frontend).unwrap();
    }
    let (counter, _) = game.finish();
    assert_eq!(counter.ticks, 120);
    assert_eq!(frontend.frames.len(), 251);
}

#[test]
fn a_display_whose_rate_is_reported_rounded_down_misses_no_frame() {
    for (reported, frames_a_second) in [(59, 60), (74, 75), (119, 120), (143, 144), (239, 240), (50, 50), (165, 165)] {
        let (_, frames) = run(TickCounter::new(60), reported, |_| 1, &[(10.0, Input::Close)]);
        assert!(frames.len().abs_diff(10 * frames_a_second) <= 1, "{} frames at {reported}", frames.len());
    }
}

#[test]
fn after_a_stall_play_goes_on_with_no_burst_of_ticks_or_frames() {
    let stall_once: DrawingTime = |frame| if frame == 60 { 5000 } else { 2 };
    let (counter, frames) = run(TickCounter::new(60), 60, stall_once, &[(7.0, Input::Close)]);
    assert!(counter.ticks.abs_diff(120) <= 2, "{} ticks", counter.ticks);
    assert!(frames.len().abs_diff(120) <= 2, "{} frames", frames.len());
}

#[test]
fn the_same_keys_give_the_same_run_at_any_frame_rate() {
    let inputs = [(0.0, Input::Press(Key::Right)), (0.0, Input::Press(Key::Space)), (3.0, Input::Close)];
    let mut replays = Vec::new();
    for (rate, drawing_time) in [(30, UNEVEN), (60, |_| 1), (144, |_| 1), (0, UNEVEN)] {
        let (app, _) = run(app("....\n....\n@..e....o...^\n#############"), rate, drawing_time, &inputs);
        let mut recording = app.recording().unwrap();
        recording.tape.truncate(170);
        replays.push(recording.replay());
    }
    assert!(replays.iter().all(|replay| replay == &replays[0] && replay.tape.ticks() == 170));
}

/// Returns the x coordinate of the player in `picture`, which is its white rectangle that is 12 units wide.
fn player_x(picture: &Picture) -> Option<f32> {
    picture.shapes.iter().find_map(|shape| match shape {
        Drawable::Rect(rect, Color::WHITE) if (rect.size().x - 12.0).abs() < 0.1 => Some(rect.min.x),
        _ => None,
    })
}

#[test]
fn the_player_and_the_camera_move_smoothly_at_any_frame_rate() {
    let level = format!("{0}\n{0}\n@\n{1}", ".\n".repeat(12), "#".repeat(200));
    let inputs = [(0.0, Input::Press(Key::Right)), (6.0, Input::Close)];
    let cases: [(u32, DrawingTime); 3] = [(144, |_| 1), (50, |_| 1), (0, UNEVEN)];
    for (rate, drawing_time) in cases {
        let (_, frames) = run(app(&level), rate, drawing_time, &inputs);
        // Once the camera has caught up, the running player should stay still on the screen. Any judder is a fault.
        let late_frames = frames.iter().filter(|frame| frame.seconds > 5.0);
        let positions: Vec<f32> = late_frames.map(|frame| player_x(&frame.picture).unwrap()).collect();
        assert!(positions.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= 0.51), "{rate}: {positions:?}");
    }
}

#[test]
fn a_key_press_shows_in_the_next_frame_that_has_a_tick() {
    let (_, still) = run(app("@...\n####"), 60, |_| 1, &[(1.0, Input::Close)]);
    let (_, pressed) = run(app("@...\n####"), 60, |_| 1, &[(0.51, Input::Press(Key::Right)), (1.0, Input::Close)]);
    let (first_difference, _) = still.iter().zip(&pressed).find(|(one, other)| one.picture != other.picture).unwrap();
    assert!(first_difference.seconds < 0.51 + 1.0 / 60.0);
}

#[test]
fn a_model_can_limit_the_frame_rate_and_end_the_loop() {
    /// Asks for 10 frames a second, and quits after one second.
    struct SlowQuitter {
        ticks: u32,
    }

    impl Model for SlowQuitter {
        fn handle(self, _: Input) -> Self {
            self
        }

        fn step(self, _: f32) -> Self {
            Self { ticks: self.ticks + 1 }
        }

        fn view(&self, _: Viewport, _: f32) -> Picture {
            Picture::default()
        }

        fn take_effects(&mut self) -> Vec<Effect> {
            match self.ticks {
                0 => vec![Effect::FrameCap(Some(10))],
                60.. => vec![Effect::Quit],
                _ => Vec::new(),
            }
        }
    }

    let (_, frames) = run(SlowQuitter { ticks: 0 }, 60, |_| 1, &[]);
    assert_eq!(frames.len(), 10);
}

/// Plays the text level `level` with one list of events before each tick, and returns the buttons that each tick saw.
fn buttons(level: &str, events_by_tick: &[&[ControlEvent]]) -> Vec<String> {
    let mut state = boxhop::start(level).unwrap();
    let mut buttons = Vec::new();
    for events in events_by_tick {
        for &event in *events {
            state = process_input(state, event);
        }
        state = step(&state);
        buttons.push(state.buttons().to_string());
    }
    buttons
}

const PRESS: ControlEvent = ControlEvent::Press(Control::Buttons(Buttons::JUMP));
const RELEASE: ControlEvent = ControlEvent::Release(Control::Buttons(Buttons::JUMP));
const UP: ControlEvent = ControlEvent::Press(Control::JumpOrClimb);

#[test]
fn a_key_pressed_and_released_between_two_ticks_is_held_for_one_tick() {
    assert_eq!(buttons("@\n#", &[&[PRESS, RELEASE], &[]]), ["J", ""]);
}

#[test]
fn a_key_released_and_pressed_again_between_two_ticks_is_a_new_press() {
    assert_eq!(buttons("@\n#", &[&[PRESS], &[RELEASE, PRESS], &[], &[]]), ["J", "", "J", "J"]);
}

#[test]
fn losing_focus_releases_every_button() {
    assert_eq!(buttons("@\n#", &[&[PRESS, UP], &[ControlEvent::ReleaseAll]]), ["J", ""]);
}

#[test]
fn the_up_key_climbs_at_a_ladder_jumps_elsewhere_and_doesnt_leap_off_the_top() {
    assert_eq!(buttons("@\n#", &[&[UP]]), ["J"]);
    let mut held: Vec<&[ControlEvent]> = vec![&[]; 40];
    held[0] = &[UP];
    held.extend([&[ControlEvent::Release(Control::JumpOrClimb)][..], &[UP]]);
    let climbed = buttons("+++\nstart = [0, 3]\n+++\n.\n.\nH\nH\n#", &held);
    assert!(climbed[..40].iter().all(|buttons| buttons == "U"));
    assert_eq!(climbed[40..], ["", "J"]);
}
