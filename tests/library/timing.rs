//! The loop on a pretend clock, and how presses between ticks become buttons.

use std::io;
use std::time::Duration;

use boxhop::engine::{Color, Drawable, Effect, Frontend, GameLoop, Input, Key, Model, Picture, Rect, Viewport};
use boxhop::format::LevelName;
use boxhop::format::saves::Preferences;
use boxhop::rules::{Control, ControlEvent};
use boxhop::screens::App;
use boxhop::{Buttons, GameState, process_input, step};

/// Sends each input at its time, and takes `cost` to draw each frame.
struct Script {
    now: Duration,
    rate: u32,
    inputs: Vec<(f64, Input)>,
    cost: fn(usize) -> u64,
    frames: Vec<(f64, Picture)>,
}

impl Frontend for Script {
    fn poll(&mut self) -> Vec<Input> {
        let now = self.now.as_secs_f64();
        self.inputs.extract_if(.., |(time, _)| *time <= now).map(|(_, input)| input).collect()
    }

    fn viewport(&self) -> Viewport {
        Viewport::WINDOW
    }

    fn draw(&mut self, picture: &Picture) -> io::Result<()> {
        self.frames.push((self.now.as_secs_f64(), picture.clone()));
        self.now += Duration::from_millis((self.cost)(self.frames.len()));
        Ok(())
    }

    fn refresh_rate(&self) -> u32 {
        self.rate
    }
}

fn run<M: Model>(model: M, rate: u32, cost: fn(usize) -> u64, inputs: &[(f64, Input)]) -> (M, Vec<(f64, Picture)>) {
    let mut script = Script { now: Duration::ZERO, rate, inputs: inputs.into(), cost, frames: Vec::new() };
    let mut game = GameLoop::new(model, script.now).frame(script.now, &mut script).unwrap();
    while !game.is_over() {
        // Like a real sleep, it is always a little late.
        script.now = script.now.max(game.schedule_next_frame(script.now)) + Duration::from_micros(700);
        game = game.frame(script.now, &mut script).unwrap();
    }
    (game.finish().0, script.frames)
}

/// Counts its ticks, at a rate of its own.
struct Counter(u32, u32);

impl Model for Counter {
    fn handle(self, _: Input) -> Self {
        self
    }

    fn step(self, delta_time: f32) -> Self {
        assert_eq!(delta_time, 1.0 / self.1 as f32);
        Self(self.0 + 1, self.1)
    }

    fn view(&self, _: Viewport, _: f32) -> Picture {
        Picture::default()
    }

    fn ticks_per_second(&self) -> u32 {
        self.1
    }
}

const UNEVEN: fn(usize) -> u64 = |frame| [1, 30, 2, 2, 45, 9][frame % 6];

fn app(level: &str) -> App {
    App::for_level(Preferences::default(), LevelName::new("test"), boxhop::start(level).unwrap().level().clone(), None)
}

#[test]
fn frames_keep_to_the_cap_and_ticks_to_their_own_rate() {
    for (cap, tick_rate) in [(1, 60), (30, 60), (60, 60), (144, 60), (60, 7), (30, 240)] {
        let (Counter(ticks, _), frames) = run(Counter(0, tick_rate), cap, |_| 2, &[(10.0, Input::Close)]);
        assert!(frames.len().abs_diff(10 * cap as usize) <= 1, "{} frames at {cap}", frames.len());
        assert!(ticks.abs_diff(10 * tick_rate) <= tick_rate / cap + 1, "{ticks} ticks at {cap}");
    }
}

#[test]
fn a_host_can_set_the_pace_itself_with_a_first_frame_that_is_stamped_early() {
    let mut script = Script { now: Duration::ZERO, rate: 60, inputs: Vec::new(), cost: |_| 0, frames: Vec::new() };
    let game = GameLoop::new(Counter(0, 60), Duration::from_millis(3));
    let game = (0..=250).fold(game, |game, frame| game.frame(Duration::from_millis(8 * frame), &mut script).unwrap());
    assert_eq!((game.finish().0.0, script.frames.len()), (120, 251));
}

#[test]
fn a_display_whose_rate_is_rounded_down_misses_no_frame() {
    for (reported, frames_a_second) in [(59, 60), (74, 75), (119, 120), (143, 144), (239, 240), (50, 50), (165, 165)] {
        let frames = run(Counter(0, 60), reported, |_| 1, &[(10.0, Input::Close)]).1.len();
        assert!(frames.abs_diff(10 * frames_a_second) <= 1, "{frames} frames at {reported}");
    }
}

#[test]
fn after_a_stall_play_goes_on_with_no_burst_of_ticks_or_frames() {
    let (Counter(ticks, _), frames) =
        run(Counter(0, 60), 60, |frame| if frame == 60 { 5000 } else { 2 }, &[(7.0, Input::Close)]);
    assert!(ticks.abs_diff(120) <= 2 && frames.len().abs_diff(120) <= 2, "{ticks} {}", frames.len());
}

#[test]
fn any_frame_rate_gives_the_same_states_tick_for_tick() {
    let inputs = [(0.0, Input::Press(Key::Right)), (0.0, Input::Press(Key::Space)), (3.0, Input::Close)];
    let runs = [(30, UNEVEN), (60, |_| 1), (144, |_| 1), (0, UNEVEN)].map(|(rate, cost)| {
        let mut recording =
            run(app("....\n....\n@..e....o...^\n#############"), rate, cost, &inputs).0.recording().unwrap();
        recording.tape.truncate(170);
        recording.replay()
    });
    assert!(runs.iter().all(|run| run == &runs[0] && run.tape.ticks() == 170));
}

#[test]
fn at_any_frame_rate_the_guy_and_the_camera_move_smoothly() {
    let level = format!("{0}\n{0}\n@\n{1}", ".\n".repeat(12), "#".repeat(200));
    for (rate, cost) in [(144, (|_| 1) as fn(usize) -> u64), (50, |_| 1), (0, UNEVEN)] {
        let (_, frames) = run(app(&level), rate, cost, &[(0.0, Input::Press(Key::Right)), (6.0, Input::Close)]);
        let guy = |picture: &Picture| {
            let is_guy = |rect: &Rect, color: &Color| *color == Color::WHITE && (rect.size().x - 12.0).abs() < 0.1;
            picture.shapes.iter().find_map(|shape| {
                if let Drawable::Rect(rect, color) = shape { is_guy(rect, color).then_some(rect.min.x) } else { None }
            })
        };
        // Once the camera has caught up, he should stand still on the screen: any judder is a fault.
        let places: Vec<f32> =
            frames.iter().filter(|(time, _)| *time > 5.0).map(|(_, picture)| guy(picture).unwrap()).collect();
        assert!(places.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= 0.51), "{rate}: {places:?}");
    }
}

#[test]
fn a_key_shows_in_the_next_frame_that_has_a_tick() {
    let still = run(app("@...\n####"), 60, |_| 1, &[(1.0, Input::Close)]).1;
    let pressed = run(app("@...\n####"), 60, |_| 1, &[(0.51, Input::Press(Key::Right)), (1.0, Input::Close)]).1;
    let first_difference = still.iter().zip(&pressed).find(|(one, other)| one.1 != other.1).unwrap().0.0;
    assert!(first_difference < 0.51 + 1.0 / 60.0);
}

#[test]
fn a_model_can_quit_and_change_the_cap() {
    struct Asks(u32);
    impl Model for Asks {
        fn handle(self, _: Input) -> Self {
            self
        }
        fn step(self, _: f32) -> Self {
            Self(self.0 + 1)
        }
        fn view(&self, _: Viewport, _: f32) -> Picture {
            Picture::default()
        }
        fn take_effects(&mut self) -> Vec<Effect> {
            [(self.0 == 0).then_some(Effect::FrameCap(Some(10))), (self.0 >= 60).then_some(Effect::Quit)]
                .into_iter()
                .flatten()
                .collect()
        }
    }
    assert_eq!(run(Asks(0), 60, |_| 1, &[]).1.len(), 10);
}

/// The buttons of each tick, when each group of events comes before one.
fn buttons(level: &str, groups: &[&[ControlEvent]]) -> Vec<String> {
    let tick = |state: &mut GameState, events: &&[ControlEvent]| {
        *state = step(&events.iter().copied().fold(state.clone(), process_input));
        Some(state.buttons().to_string())
    };
    groups.iter().scan(boxhop::start(level).unwrap(), tick).collect()
}

const PRESS: ControlEvent = ControlEvent::Press(Control::Buttons(Buttons::JUMP));
const RELEASE: ControlEvent = ControlEvent::Release(Control::Buttons(Buttons::JUMP));
const UP: ControlEvent = ControlEvent::Press(Control::JumpOrClimb);

#[test]
fn a_key_pressed_and_released_between_two_ticks_counts_for_one() {
    assert_eq!(buttons("@\n#", &[&[PRESS, RELEASE], &[]]), ["J", ""]);
}

#[test]
fn a_key_released_and_pressed_again_between_two_ticks_is_a_new_press() {
    assert_eq!(buttons("@\n#", &[&[PRESS], &[RELEASE, PRESS], &[], &[]]), ["J", "", "J", "J"]);
}

#[test]
fn losing_focus_releases_everything() {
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
